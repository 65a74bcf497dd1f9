import { Backtester } from "../engine/backtester.js";
import { type CoalitionOutcome, periodFacts, teamCalls } from "../engine/team-game.js";
import { costOf } from "../models/providers/known-models.js";
import type { Spending, Usage } from "../models/limits/usage-meter.js";
import { type ModelChoice, priceOf } from "../models/model-choice.js";
import type { AccountRecord } from "../nodes/account-record.js";
import { type Agent, asksModel } from "../nodes/agent.js";
import { messagesFor, type Reading } from "../nodes/messages-for.js";
import {
  advise,
  type IntervalOptions,
  type PlayedGame,
  pairedDifference,
  type PositionGame,
  type Sample,
  verdictOn,
} from "../shapley/index.js";
import { viewAt } from "../tools/data/view-at.js";
import { mean, sum } from "../tools/math/statistics.js";
import type { TeamAdvice } from "./run-result.js";

/** One account, played by every coalition. */
export interface AccountPlay {
  readonly backtester: Backtester;
  readonly record: AccountRecord;
  readonly outcomes: readonly CoalitionOutcome[];
  readonly game: PlayedGame;
}

interface AccountCosts {
  /** What each agent that asks a model costs the real team for one decision. */
  readonly spending: ReadonlyMap<Agent, Spending>;
  /** How many times each agent runs for one decision. */
  readonly runs: Readonly<Record<string, number>>;
  /** For each player, the team's payoffs as it is and with the cheaper model in that place. */
  readonly trials: ReadonlyMap<string, Sample>;
}

export async function measureCosts(
  play: AccountPlay,
  usage: Usage,
  cheaperModel?: ModelChoice,
): Promise<AccountCosts> {
  const { backtester, outcomes, game } = play;
  const asking = backtester.team.agents.filter(asksModel);
  async function tryCheaper(player: string, model: ModelChoice) {
    const revise = (agent: Agent) => (agent.player === player ? { ...agent, model } : agent);
    const trial = new Backtester(backtester.session, backtester.account, { revise });
    const account = trial.coalitionAccount();
    await trial.play([account]);
    const live = outcomes[game.coalitions.indexOf(account.coalition)]!;
    const payoffs = [live.payoffs, trial.payoffs(account)];
    return [
      player,
      { score: game.score, payoffs, ...periodFacts(trial, [live, account]) },
    ] as const;
  }
  const players = [...new Set(asking.map(({ player }) => player))];
  const trials = cheaperModel ? players.map((player) => tryCheaper(player, cheaperModel)) : [];
  return {
    spending: new Map(asking.map((agent) => [agent, spendingOf(agent, play, usage)])),
    runs: teamCalls(backtester.session).callsPerRun,
    trials: new Map(await Promise.all(trials)),
  };
}

interface AdviceOptions {
  readonly intervals: IntervalOptions;
  readonly cheaperModel: ModelChoice | undefined;
  /** Players that had nothing to read, so that the run cannot price their removal. */
  readonly silent: readonly string[];
}

/** What the team could do without, or with a cheaper model, and what that would save. */
export function teamAdvice(
  games: readonly PositionGame[],
  accounts: readonly AccountCosts[],
  { intervals, cheaperModel, silent }: AdviceOptions,
): TeamAdvice {
  const asking = [...accounts[0]!.spending.keys()];
  const average = (agent: Agent, figure: (spent: Spending) => number) =>
    mean(accounts.map(({ spending }) => figure(spending.get(agent)!)));
  const dollars = sum(asking.map((agent) => average(agent, ({ cost }) => cost ?? NaN)));
  const unit = asking.length === 0 ? "runs" : dollars > 0 ? "usd" : "tokens";
  const amount = (spent: Spending) =>
    unit === "usd" ? spent.cost! : spent.inputTokens + spent.outputTokens;
  const costs = Object.fromEntries([
    ...Object.entries(accounts[0]!.runs).map(
      ([name, runs]) => [name, unit === "runs" ? runs : 0] as const,
    ),
    ...asking.map((agent) => [agent.name, average(agent, amount)] as const),
  ]);
  const compared = advise(games, { ...intervals, costs });
  const removals = compared.removals.filter(({ name }) => !silent.includes(name));
  // A fit leaves out what prose would change, which is all that some removals do.
  const advice = games[0]!.played
    ? { ...compared, removals: [], smallestTeam: null }
    : { ...compared, removals };

  const price = cheaperModel ? priceOf(cheaperModel) : null;
  const cheaper = [...accounts[0]!.trials.keys()].map((name) => {
    const samples = accounts.map(({ trials }) => trials.get(name)!);
    const change = pairedDifference(samples, intervals);
    const savings = asking
      .filter(({ player }) => player === name)
      .map((agent) => average(agent, (spent) => amount(spent) - (costOf(spent, price) ?? 0)));
    const saving = unit === "usd" && price ? sum(savings) : null;
    return { name, change, saving, verdict: verdictOn(change, advice.tolerance) };
  });
  return { ...advice, unit, costs, cheaper };
}

/** An agent's mean answer, times the share of real decisions at which its question was a new one. */
function spendingOf(agent: Agent, { backtester, record }: AccountPlay, usage: Usage): Spending {
  const { decisions } = record;
  const { market, symbols } = backtester.session;
  const split = new Set(
    backtester.team.agents.flatMap((each) => (each.perSymbol ? each.name : [])),
  );
  const questions = new Set<string>();
  for (const { bar, turns } of decisions) {
    const turn = turns[agent.name]!;
    if (turn.answer.status !== "answered") continue;
    const { view, context } = backtester.stepAt(bar);
    const reports = agent.reads.map((name) => [name, turns[name]!.answer.output] as const);
    const reading = { ...turn, reports: Object.fromEntries(reports) };
    if (!agent.perSymbol) {
      questions.add(messagesFor(agent, reading, view, context.handoff).user);
      continue;
    }
    for (const symbol of Object.keys(turn.answer.output as object)) {
      const own = (value: unknown) => (value as Record<string, unknown> | undefined)?.[symbol];
      const read = reports.map(([name, output]) => [name, split.has(name) ? own(output) : output]);
      const part = {
        reports: Object.fromEntries(read),
        market: own(turn.market),
        account: own(turn.account),
        memory: own(reading.memory) as Reading["memory"],
      };
      const side = viewAt(market, { time: view.time, symbol, symbols });
      questions.add(messagesFor(agent, part, side, context.handoff).user);
    }
  }
  const answers = usage.agents[agent.name]?.answers;
  if (!answers?.count) return { inputTokens: 0, outputTokens: 0, cost: 0 };
  const share = questions.size / decisions.length / answers.count;
  return {
    inputTokens: answers.inputTokens * share,
    outputTokens: answers.outputTokens * share,
    cost: answers.cost === null ? null : answers.cost * share,
  };
}
