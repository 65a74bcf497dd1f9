import type { Command } from "commander";
import { InputError, TradegraphError } from "../../errors.js";
import type { Proposal } from "../../runs/optimize/optimize-options.js";
import { countFlag, numberFlag } from "../parse-flags.js";
import { addParallelFlags } from "../queue-flag.js";
import { addRunFlags, type RunFlags } from "../run-flags.js";

export function addOptimizeCommand(program: Command): void {
  addParallelFlags(addRunFlags(program.command("optimize")))
    .description("improve the prompts of a team over a backtest, or of a graph's module")
    .option("--per-symbol", "learn separate prompts for each symbol")
    .option("--attribution", "also play the coalitions, for Shapley values")
    .option("--no-attribution", "play no coalition, even where that costs no call")
    .option("--calls-per-day <n>", "estimate Shapley values within this budget", countFlag)
    .option("--reflector-model <provider:name>", "writes the lessons (default: the agent's model)")
    .option("--approve", "ask before an edit comes into force")
    .option("--cycle-days <n>", "trading days between cycles (default: 5)", countFlag)
    .option(
      "--horizon <n>",
      "decisions over which a call is scored (default: the agent's)",
      countFlag,
    )
    .option("--max-lessons <n>", "for each agent (default: 5)", countFlag)
    .option("--threshold <value>", "paper: edit below this Shapley value (default: 0)", numberFlag)
    .option("--min-evidence <n>", "the fewest decisions to judge on (default: 15)", countFlag)
    .option("--max-trial <n>", "the most decisions that a trial lasts (default: 250)", countFlag)
    .action(async (team: string, flags: RunFlags & { approve?: boolean }) => {
      if (flags.approve && !process.stdin.isTTY) {
        throw new InputError(
          "--approve asks in a terminal. Elsewhere, pass `approve` to optimize().",
        );
      }
      const { runTeam } = await import("../run-team.js");
      const { optimize } = await import("../../runs/optimize/optimize.js");
      const { NoTeamError } = await import("../../runs/load-team.js");
      await runTeam(team, flags, (loaded, { approve, ...options }) =>
        // A progress bar would draw over the question.
        optimize(loaded, {
          ...options,
          policy: flags.policy,
          ...(approve && { approve: inTurn(ask), onProgress: undefined }),
        }),
      ).catch(async (error: unknown) => {
        if (!(error instanceof NoTeamError)) throw error;
        await (await import("../optimize-graph.js")).optimizeModule(error, flags);
      });
    });
}

/** Accounts run side by side, and a person answers one question at a time. */
function inTurn(question: typeof ask): typeof ask {
  let last = Promise.resolve(true);
  return (proposal) => (last = last.then(() => question(proposal)));
}

async function ask({ account, time, version, parent }: Proposal): Promise<boolean> {
  const { confirm, isCancel } = await import("@clack/prompts");
  const { editText } = await import("../../report/terminal/prompts-text.js");
  const { patchBetween } = await import("../../runs/prompts-history.js");
  console.error(`\n${editText({ after: version, patch: patchBetween(parent, version) })}`);
  const message = `Adopt this for ${version.agent} on ${account}, from ${time.slice(0, 10)}?`;
  const answer = await confirm({ message, output: process.stderr });
  if (isCancel(answer)) throw new TradegraphError("Stopped. Run it again to go on from this edit.");
  return answer;
}
