import type { AccountRecord } from "../nodes/account-record.js";
import { asksModel } from "../nodes/agent.js";
import { type Coalition, type GameOptions, planGame, type Sample } from "../shapley/index.js";
import type { PilotGame } from "../shapley/fit/pilot-game.js";
import { sharedCopies } from "../tools/math/shared-copies.js";
import type { WeightChanges } from "../tools/trading/trade-log.js";
import { DAY, startOfDay, wallOf } from "../tools/data/zoned-time.js";
import { Backtester, type CoalitionAccount } from "./backtester.js";
import { fieldsIn, playPilot } from "./play-pilot.js";
import { periodReturns, periodWeights } from "./positions.js";
import type { Session } from "./session.js";
import { sharpeScore } from "./sharpe-score.js";

/** A team's wiring, and what each agent's run costs in calls. */
export function teamCalls(session: Session, callsWithTools = 1) {
  const { dag, stateful, team, account } = new Backtester(session, session.accounts[0]!);
  const { agents } = team;
  // With rules alone, a budget still counts the agents that a model would stand behind.
  const paid = [agents.filter(asksModel), agents.filter((agent) => agent.prompt), agents]
    .find((some) => some.length > 0)!
    .map(({ name }) => name);
  const calls = agents.map(({ name, perSymbol, tools }) => {
    const questions = perSymbol ? account.timeline.symbols.length : 1;
    return [name, questions * (tools ? callsWithTools : 1)] as const;
  });
  return { dag, stateful, paid, callsPerRun: Object.fromEntries(calls) };
}

/** The coalitions to play. They follow from the wiring alone, so one plan serves every account. */
export function planCoalitions(
  session: Session,
  { seed, maxExactRuns, callsPerDay }: GameOptions & { callsPerDay?: number },
): Coalition[] {
  return planGame(teamCalls(session), { seed, maxExactRuns, callsPerStep: callsPerDay }).coalitions;
}

/** All that attribution needs of a coalition's finished account. It is plain data. */
export interface CoalitionOutcome extends Pick<CoalitionAccount, "failed"> {
  readonly payoffs: Float64Array;
  readonly weightChanges: WeightChanges;
}

/**
 * Each coalition trades an account of its own, which is let go afterwards, and the whole team's is
 * `live`. Given a `pilot`, the others decide at those steps alone.
 */
export async function coalitionOutcomes(
  backtester: Backtester,
  live: CoalitionAccount,
  coalitions: readonly Coalition[],
  pilot?: readonly number[],
): Promise<CoalitionOutcome[]> {
  const accounts = coalitions.map((each) =>
    each === live.coalition ? live : backtester.coalitionAccount(each),
  );
  await (pilot ? playPilot(backtester, live, accounts, pilot) : backtester.play(accounts));
  const payoffs = sharedCopies(accounts.map((each) => backtester.payoffs(each)));
  const changes = sharedCopies(accounts.map(({ simulation }) => simulation.weightChanges));
  return accounts.map(({ failed }, at) => ({
    payoffs: payoffs[at]!,
    weightChanges: changes[at]!,
    failed,
  }));
}

/** A played account as a game. */
export function teamGame(
  backtester: Backtester,
  { record, outcomes: accounts }: { record: AccountRecord; outcomes: readonly CoalitionOutcome[] },
  coalitions: readonly Coalition[],
  pilot?: readonly number[],
): PilotGame & { failedDecisions: number } {
  const { dag, rules, account } = backtester;
  const steps = backtester.steps.length;
  const { symbols } = account.timeline;
  return {
    dag,
    coalitions,
    score: sharpeScore(account.timeline.periodsPerYear),
    zeroMeansIdle: true,
    payoffs: accounts.map(({ payoffs }) => payoffs),
    ...periodFacts(backtester, accounts),
    steps,
    outcomes: periodReturns(account.timeline, rules),
    positionsOf: (index) => periodWeights(account.timeline, rules, accounts[index]!.weightChanges),
    starts: backtester.steps.map((bar) => bar + rules.latency),
    pilot: pilot ?? [...backtester.steps.keys()],
    fieldsOf: (name, holding, step) =>
      fieldsIn(record.decisions[step]!.turns[name]!.answer, symbols[holding]!, symbols),
    tradingCost: rules.fee + rules.slippage + rules.spread / 2,
    failedDecisions: accounts.reduce((count, { failed }) => count + failed.length, 0),
  };
}

/** The date of each period of these accounts, and the periods that follow from failed decisions. */
export function periodFacts(
  { session, account, steps, rules }: Backtester,
  accounts: readonly Pick<CoalitionAccount, "failed">[],
): Pick<Sample, "dates" | "failed"> {
  const { time, zone, length } = account.timeline;
  // Daily bars of one date have different stamps on different exchanges.
  const daily = session.accounts.some(({ timeline }) => timeline.interval >= DAY);
  return {
    dates: time.subarray(1).map((stamp) => (daily ? startOfDay(wallOf(stamp, zone)) : stamp)),
    failed: accounts.map(({ failed }) => {
      if (failed.length === 0) return undefined;
      const [bars, flags] = [new Set(failed), new Uint8Array(length - 1)];
      steps.forEach((bar, step) => {
        const next = steps[step + 1] ?? length;
        if (bars.has(bar)) flags.fill(1, bar + rules.latency, next + rules.latency);
      });
      return flags;
    }),
  };
}
