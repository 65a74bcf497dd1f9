import type { Command } from "commander";
import { countFlag, numberFlag } from "../parse-flags.js";
import { addParallelFlags } from "../queue-flag.js";
import { addRunFlags, type RunFlags } from "../run-flags.js";

export function addAttributeCommand(program: Command): void {
  addParallelFlags(addRunFlags(program.command("attribute")))
    .description("backtest a team, and find what each agent contributed")
    .option("--total-calls <n>", "plan the whole study within this many model calls", countFlag)
    .option("--calls-per-day <n>", "estimate within this budget (default: exact)", countFlag)
    .option("--cheaper-model <provider:name>", "also try this model in each agent's place")
    .option(
      "--effect <sharpe>",
      "say what seeing this timing value takes (default: 0.2)",
      numberFlag,
    )
    .action(async (team: string, flags: RunFlags) => {
      const { runTeam } = await import("../run-team.js");
      const { attribute } = await import("../../runs/attribute.js");
      const { NoTeamError } = await import("../../runs/load-team.js");
      await runTeam(team, flags, attribute).catch(async (error: unknown) => {
        if (!(error instanceof NoTeamError)) throw error;
        await (await import("../attribute-graph.js")).attributeModule(error, flags);
      });
    });
}
