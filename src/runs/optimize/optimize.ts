import { InputError } from "../../errors.js";
import type { TeamSpec } from "../../graphs/team.js";
import { refuseTrainedDays } from "../../graphs/tuned-models.js";
import { asksModel } from "../../nodes/agent.js";
import { intervalSettings } from "../../shapley/options.js";
import { parseOptions } from "../../parse-options.js";
import type { AccountPlan } from "../../engine/plan-accounts.js";
import { ProgressMeter } from "../../engine/progress-meter.js";
import { planCoalitions } from "../../engine/team-game.js";
import { runAccounts } from "../run-accounts.js";
import { type Session, withSession } from "../../engine/session.js";
import { onQueue } from "../on-queue.js";
import { AccountRunner } from "../parallel/account-runner.js";
import { obstacleIn } from "../parallel/choose-carrier.js";
import { optimizationNotices } from "./optimization-notices.js";
import { optimizationSections } from "./optimization-sections.js";
import { gainOf } from "./adopted-edits.js";
import { optimizeAccounts } from "./optimize-accounts.js";
import { earlierStart, spanOf, type Start } from "./earlier-run.js";
import {
  type Method,
  type OptimizeOptions,
  optimizeOptions,
  settingsSchema,
} from "./optimize-options.js";
import type { OptimizeResult } from "./optimize-result.js";

const DRY_RUN_NOTICE =
  "Which edits are tried depends on real answers, so their cost is a rough guess.";

/** Trades a team through past data while finding its weakest agent and improving its prompt. */
export async function optimize(
  team: TeamSpec,
  options: OptimizeOptions = {},
): Promise<OptimizeResult> {
  parseOptions("optimize", optimizeOptions, options);
  const { policy = "default", prompts = policy, reflectorModel, approve, replicates = 1 } = options;
  const settings = parseOptions("optimize", settingsSchema, options);
  // The paper scores every agent on the next period alone.
  if (policy === "paper") settings.horizon ??= 1;
  const pooled = policy !== "paper" && !options.perSymbol;
  if (![policy, "learned", "static"].includes(prompts)) {
    throw new InputError(
      `The ${policy} policy starts from its own earlier lessons, or from none with --prompts static; not from ${JSON.stringify(prompts)}.`,
    );
  }
  if (approve && replicates > 1) {
    throw new InputError(
      "Edits that a person picks cannot be replicated. Drop --approve or --replicates.",
    );
  }

  let method: Method;
  /** The accounts of each loop, and the earlier run that it goes on from. */
  const groups: { accounts: readonly AccountPlan[]; earlier?: Start }[] = [];
  const inherits = prompts !== "static";
  function validate(session: Session) {
    if (reflectorModel) {
      session.context.gateway.check(reflectorModel);
      refuseTrainedDays(
        [reflectorModel],
        session.accounts.map(({ timeline }) => timeline),
      );
    }
    const isFree = !session.team.agents.some(asksModel);
    const { attribution = isFree || options.callsPerDay !== undefined } = options;
    const coalitions = attribution || policy === "paper" ? planCoalitions(session, options) : [];
    const isDeferred = isFree && attribution && policy !== "paper" && !obstacleIn(session);
    method = { policy, settings, coalitions, isDeferred, options };
    for (const accounts of pooled ? [session.accounts] : session.accounts.map((each) => [each])) {
      const earlier = inherits ? earlierStart(session, accounts, method) : undefined;
      groups.push({ accounts, earlier });
    }
  }

  async function work(session: Session): Promise<OptimizeResult> {
    // A coalition's decisions are so much quicker than the loop's that they would spoil its count.
    const progress = new ProgressMeter(() => session.context.gateway.usage());
    const runner = new AccountRunner({ ...session, progress }, team, options);
    if (options.queue && !method.isDeferred && !session.team.agents.some(asksModel)) {
      options.log?.("Workers have nothing to do in this run, so it is played here.");
    }
    const loopsOf = (replicate?: number) =>
      Promise.all(
        groups.map(({ accounts, earlier }) => {
          // Only the first replicate's answers to the earlier days are stored.
          const start = (!replicate && earlier) || { accounts, inherits };
          return optimizeAccounts(session, accounts, replicate, method, start, runner);
        }),
      );
    const all = await Promise.all(
      Array.from({ length: replicates }, (_, index) => loopsOf(index || undefined)),
    ).finally(() => runner.close());
    const run = await runAccounts(
      "optimize",
      session,
      async ({ name }, replicate = 0) =>
        all[replicate]!.flatMap(({ results }) => results).find(({ symbol }) => symbol === name)!,
    );
    if (run.dryRun) return { ...run, notices: [...run.notices, DRY_RUN_NOTICE] };

    const loops = all[0]!.toSorted((a, b) =>
      a.results[0]!.symbol < b.results[0]!.symbol ? -1 : 1,
    );
    const optimizations = loops.map(({ optimization }) => optimization);
    const trials = optimizations.flatMap(({ versions }) => versions).flatMap((each) => each.trials);
    const learned = {
      policy,
      pooled: loops.length === 1,
      written: optimizations.flatMap(({ cycles }) => cycles).filter(({ version }) => version)
        .length,
      onTrial: trials.filter((each) => each.stage === "shadow" && each.outcome === "running")
        .length,
      adopted: optimizations.flatMap(({ adopted }) => adopted),
      gain: gainOf(
        loops.flatMap(({ againstStatic }) => againstStatic),
        intervalSettings(options),
      ),
    };
    const earlier = groups.flatMap((group) => group.earlier ?? []);
    return {
      ...run,
      learned,
      notices: [...run.notices, ...optimizationNotices(team, run, settings, earlier)],
      sections: [...optimizationSections(loops), ...run.sections],
    };
  }

  // A replay needs the earlier days prepared too.
  const prepare: TeamSpec["prepare"] = async (market, context) => {
    const firsts = groups.flatMap(({ earlier }) => (earlier ? spanOf(earlier.accounts).first : []));
    const from = Math.min(context.from, ...firsts);
    return team.prepare!(market, { ...context, from });
  };
  // The loop gives its backtesters their versions itself.
  const declared = { ...options, prompts: "static" } as const;
  return onQueue(declared, (settled) =>
    withSession(team?.prepare ? { ...team, prepare } : team, settled, work, validate),
  );
}
