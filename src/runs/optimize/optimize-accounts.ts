import { Backtester } from "../../engine/backtester.js";
import type { AccountPlan } from "../../engine/plan-accounts.js";
import type { Session } from "../../engine/session.js";
import { fingerprint } from "../../fingerprint.js";
import { inherit } from "../../prompts/optimizer/inherit.js";
import { runLoop } from "../../prompts/optimizer/loop.js";
import { Optimizer } from "../../prompts/optimizer/optimizer.js";
import { policies } from "../../prompts/optimizer/policies.js";
import { VersionLog } from "../../prompts/optimizer/version-log.js";
import { lineageAt, type PromptStore } from "../../prompts/store/prompt-store.js";
import { PromptStoreCheckpointer } from "../../prompts/store/prompt-store-checkpointer.js";
import type { PromptChange, Scope } from "../../prompts/store/prompt-version.js";
import { attributePayoffs } from "../../shapley/index.js";
import { type IntervalSettings, intervalSettings } from "../../shapley/options.js";
import { countUpTo } from "../../tools/data/count-up-to.js";
import { sum } from "../../tools/math/statistics.js";
import { measure } from "../../tools/metrics/index.js";
import { accountResult } from "../account-result.js";
import type { AccountRunner } from "../parallel/account-runner.js";
import { withStatic } from "../static-baseline.js";
import type { AccountEnv } from "./account-env.js";
import { adoptedEdits, pairsOf } from "./adopted-edits.js";
import { cycleRounds } from "./calendar.js";
import { nameOf, recordRun, scopesFor, spanOf, type Start } from "./earlier-run.js";
import { type EnvOptions, OptimizationEnv } from "./optimization-env.js";
import type { Method } from "./optimize-options.js";
import type { Optimization, OptimizedAccount } from "./optimize-result.js";
import { defaultReflector } from "./reflectors.js";

/** Runs one loop, which gives each agent one prompt for all of these accounts. */
export async function optimizeAccounts(
  session: Session,
  accounts: readonly AccountPlan[],
  replicate: number | undefined,
  method: Method,
  start: Start,
  runner: AccountRunner,
) {
  const { policy, settings, coalitions, isDeferred, options } = method;
  const { store } = session.context.services;
  const checkpointer = new PromptStoreCheckpointer(store);
  const { prompts } = checkpointer;
  const scopes = scopesFor(session, accounts, method);
  const log = new VersionLog(scopes);
  const replays = start.accounts !== accounts;
  const inStep = isDeferred ? [] : coalitions;
  const plan = { log, coalitions: inStep, replicate, horizon: settings.horizon };
  const loop = new OptimizationEnv(session, start.accounts, {
    ...plan,
    coalitions: replays && policy !== "paper" ? [] : inStep,
    playsControls: policy !== "paper",
    playsStatic: !replays,
  });
  const decisionsOf = (account: AccountPlan) => new Backtester(session, account).steps.length;
  if (isDeferred) session.progress.expect(sum(accounts.map(decisionsOf)));
  const reflector = options.reflector ?? defaultReflector(loop, method);
  const optimizer = new Optimizer(loop, log, { ...settings, policy: policies[policy], reflector });
  // A run's own changes all come after its first decision, so running it again inherits the same.
  const histories = start.inherits ? [...scopes.values()].map((each) => prompts.history(each)) : [];
  inherit(optimizer, histories);
  const { first, last } = spanOf(start.accounts);
  if (start.inherits && learnedElsewhere(prompts, [...scopes.values()][0], first)) {
    session.notices.push(
      "The store has edits that were learned on another set of these symbols, and this run did not begin with them. To go on from those of single symbols, add --per-symbol.",
    );
  }

  // Placeholder answers teach nothing, and the first replicate alone is the run.
  const keeps = !options.dryRun && !replicate;
  const from = spanOf(accounts).first;
  const setting = fingerprint([[...scopes.values()], first, settings]).slice(0, 12);
  const account = nameOf(accounts);
  const thread = `optimize:${session.team.name}:${account}:${setting}`;
  const { approve } = options;
  await runLoop(optimizer, {
    runNode: "trade",
    cycles: cycleRounds(loop.rounds, settings.cycleDays),
    thread,
    checkpointer: keeps ? checkpointer : undefined,
    approval: approve && { from, ask: (edit) => approve({ account, ...edit }) },
  });
  if (keeps) {
    store.transaction(() => {
      log.save(prompts, first, last);
      recordRun(session, start, method);
    });
  }

  const shown = replays ? await tradeAgain(session, accounts, plan) : loop;
  const optimization: Optimization = {
    policy,
    cycles: optimizer.cycles.filter(({ time }) => Date.parse(time) >= from),
    versions: log.versions,
    changes: shown.options.log.changes,
    adopted: adoptedEdits(optimizer, { loop, shown }, intervalSettings(options)),
    thread,
  };
  const intervals = intervalSettings(options);
  const edits = optimization.changes.map(({ agent, version, effectiveAt }) => ({
    player: agent,
    from: Date.parse(effectiveAt),
    lessons: log.version(version).lessons,
  }));
  async function attributionOf(env: AccountEnv) {
    if (!isDeferred) return inStep.length > 0 ? attributeInStep(env, intervals) : undefined;
    const backtester = new Backtester(runner.session, env.account);
    const played = await runner.run("attributeEdited", backtester, {
      coalitions,
      intervals,
      edits,
    });
    session.progress.advance(backtester.steps.length);
    return played.attribution;
  }
  const attributions = await Promise.all(shown.accounts.map(attributionOf));
  return {
    optimization,
    results: await Promise.all(
      shown.accounts.map((each, at) =>
        resultOf(each, { attribution: attributions[at], optimization }),
      ),
    ),
    againstStatic: pairsOf(shown, [shown.live, shown.baseline]),
  };
}

/** Whether an edit was adopted by then on a set of symbols that overlaps this scope's. */
function learnedElsewhere(prompts: PromptStore, scope: Scope | undefined, time: number): boolean {
  if (!scope) return false;
  return prompts
    .scopes(scope.team)
    .filter(
      ({ policy, symbols }) => policy === scope.policy && String(symbols) !== String(scope.symbols),
    )
    .filter(({ symbols }) => symbols.some((symbol) => scope.symbols.includes(symbol)))
    .some((other) => lineageAt(prompts.history(other), time).length > 1);
}

function attributeInStep(env: AccountEnv, intervals: IntervalSettings) {
  if (env.failedDecisions > 0) {
    env.live.backtester.session.notices.push(
      `${env.account.name}: ${env.failedDecisions} coalition decisions failed, so the Shapley values are not exact. Trials leave out the days on which either version failed.`,
    );
  }
  return attributePayoffs(env.game(0), intervals);
}

async function resultOf(
  env: AccountEnv,
  extra: Pick<OptimizedAccount, "attribution" | "optimization">,
): Promise<OptimizedAccount> {
  const result = await accountResult(env.live.backtester, env.live.account, extra);
  const { simulation } = env.baseline.account;
  return withStatic(result, { metrics: measure(simulation), equity: simulation.equity });
}

/** Trades accounts that open later than the loop did, under the versions that the loop chose. */
async function tradeAgain(
  session: Session,
  accounts: readonly AccountPlan[],
  plan: Omit<EnvOptions, "playsControls" | "playsStatic">,
): Promise<OptimizationEnv> {
  const learned = plan.log;
  const log = new VersionLog(learned.scopes);
  const own = { ...plan, log, playsControls: false, playsStatic: true };
  const env = new OptimizationEnv(session, accounts, own);
  const times = env.rounds.map(({ knownAt }) => knownAt);
  const isEarlier = ({ effectiveAt }: PromptChange) => Date.parse(effectiveAt) < times[0]!;
  const inherited = new Map(learned.changes.filter(isEarlier).map((each) => [each.agent, each]));
  for (const change of inherited.values()) {
    const version = learned.version(change.version);
    if (version.parent) log.enforce(version, "inherited", env);
  }
  for (const change of learned.changes.filter((each) => !isEarlier(each))) {
    await env.advance(countUpTo(times, Date.parse(change.effectiveAt) - 1));
    log.enforce(learned.version(change.version), change.reason, env);
  }
  await env.advance();
  return env;
}
