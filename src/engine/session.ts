import { CallbackManager } from "@langchain/core/callbacks/manager";
import { awaitAllCallbacks } from "@langchain/core/callbacks/promises";
import { InputError } from "../errors.js";
import type { RunContext } from "../graphs/open-context.js";
import { leaveOut } from "../graphs/leave-out.js";
import { maskedContext } from "../graphs/mask/masked-context.js";
import { openGateway, teamContext } from "../graphs/open-context.js";
import type { TeamSpec } from "../graphs/team.js";
import { isPrebuilt } from "../graphs/team-source.js";
import { refuseTrainedDays } from "../graphs/tuned-models.js";
import { refuseOneSymbolReaders, tradingOrder } from "../graphs/per-symbol.js";
import { asksModel } from "../nodes/agent.js";
import { viewAt } from "../tools/data/view-at.js";
import type { Market } from "../tools/data/market.js";
import { abortCheck } from "./abort-check.js";
import { openMarket } from "./open-market.js";
import { type AccountPlan, planAccounts } from "./plan-accounts.js";
import { ProgressMeter } from "./progress-meter.js";
import type { RunOptions } from "./run-options.js";

/** What every use case starts from: a team with its models, its data and accounts, and the gateway. */
export interface Session {
  readonly team: TeamSpec;
  /** Whether all of the team's code is this package's own. */
  readonly isPrebuilt: boolean;
  readonly options: RunOptions;
  readonly market: Market;
  /** The symbols that are traded, across all accounts. */
  readonly symbols: readonly string[];
  readonly accounts: readonly AccountPlan[];
  readonly context: RunContext;
  readonly progress: ProgressMeter;
  /** Whether anything listens: the run's `callbacks`, or LangSmith. */
  readonly traced: boolean;
  /** Throws once the run's `signal` is aborted. */
  readonly checkAborted?: ReturnType<typeof abortCheck>;
  /** What the reader of the result should know. A use case may add to it. */
  readonly notices: string[];
}

/**
 * Checks all input before any paid call, does the work, and stores what is in flight however it
 * ends. `validate` holds the use case's own checks, since a team's preparation may already pay.
 */
export function withSession<Result>(
  team: TeamSpec,
  options: RunOptions,
  work: (session: Session) => Promise<Result>,
  validate?: (unprepared: Session) => void,
): Promise<Result> {
  return withSessions(
    [{ team, options }],
    ([session]) => work(session!),
    ([session]) => validate?.(session!),
  );
}

/** The same for several teams, which share the first one's data, store and limits. */
export async function withSessions<Result>(
  runs: readonly { team: TeamSpec; options: RunOptions }[],
  work: (sessions: Session[]) => Promise<Result>,
  validate: (unprepared: Session[]) => void,
): Promise<Result> {
  if (!runs.every(({ team }) => Array.isArray(team?.agents))) {
    throw new InputError("That is not a team. Pass what defineTeam returns, such as hivemind().");
  }
  const { options: shared } = runs[0]!;
  const { signal, callbacks } = shared;
  signal?.throwIfAborted();
  const teams = runs.map(({ team }) => team);
  const { market, symbols, from } = await openMarket(teams, shared);
  const planned = runs.map(({ team, options }) => ({
    spec: leaveOut(team, options.without),
    isPrebuilt: isPrebuilt(team),
    options,
    ...planAccounts(team, market, tradingOrder(team, symbols), { ...options, from }),
  }));

  const progress: ProgressMeter = new ProgressMeter(() => gateway.usage(), shared.onProgress);
  const { gateway, store, close } = openGateway({ ...shared, onUsage: () => progress.tell() });
  try {
    const sessions = planned.map(({ spec, isPrebuilt, options, accounts, notices }): Session => {
      const { team, context } = teamContext(spec, options, gateway, store);
      const timelines = accounts.map(({ timeline }) => timeline);
      refuseTrainedDays(
        team.agents.map(({ model }) => model),
        timelines,
      );
      const traded = Object.freeze(timelines.flatMap(({ symbols }) => symbols));
      const time = timelines[0]!.knownAt[0]!;
      refuseOneSymbolReaders(team, viewAt(market, { time, symbol: traded[0]!, symbols: traded }));
      return {
        team,
        isPrebuilt,
        options,
        market,
        symbols: traded,
        accounts,
        context: options.mask ? maskedContext(context, traded) : context,
        progress,
        traced: CallbackManager.configure(callbacks) !== undefined,
        checkAborted: signal && abortCheck(signal),
        notices,
      };
    });
    validate(sessions);
    // The graph would load it synchronously, which Node cannot do while it imports LangChain.
    if (sessions.some(({ team, traced }) => traced || team.agents.some(asksModel))) {
      await import("@langchain/langgraph");
    }
    return await work(await Promise.all(sessions.map(prepared)));
  } catch (error) {
    gateway.stop(error);
    throw error;
  } finally {
    await gateway.settled();
    close();
    // LangChain calls handlers in the background.
    if (callbacks) await awaitAllCallbacks();
  }
}

async function prepared(session: Session): Promise<Session> {
  const { team, options, symbols, accounts, context } = session;
  const market =
    (await team.prepare?.(session.market, {
      gateway: context.gateway,
      services: context.services,
      // Preparation reads the raw records, which a mask could not hide.
      model: options.mask ? undefined : options.model,
      rebalance: options.rebalance,
      symbols,
      from: Math.min(...accounts.map(({ timeline }) => timeline.knownAt[0]!)),
      to: Math.max(...accounts.map(({ timeline }) => timeline.knownAt.at(-1)!)),
    })) ?? session.market;
  return { ...session, market, notices: [...market.notices, ...session.notices] };
}
