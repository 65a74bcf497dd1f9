import { z } from "zod";
import { type Session, withSession } from "../engine/session.js";
import { planCoalitions } from "../engine/team-game.js";
import { InputError } from "../errors.js";
import type { TeamSpec } from "../graphs/team.js";
import { refuseTrainedDays } from "../graphs/tuned-models.js";
import type { ModelChoice } from "../models/model-choice.js";
import { asksModel } from "../nodes/agent.js";
import { opaque, parseOptions } from "../parse-options.js";
import type { FitSummary } from "../shapley/fit/fit-games.js";
import {
  type GameOptions,
  type Judgement,
  judgeAgents,
  type PositionGame,
} from "../shapley/index.js";
import { gameOptions, intervalSettings } from "../shapley/options.js";
import { typicalPlay } from "../shapley/typical-play.js";
import { sum } from "../tools/math/statistics.js";
import { type BacktestOptions, backtestOptions } from "./backtest.js";
import { onQueue } from "./on-queue.js";
import { AccountRunner } from "./parallel/account-runner.js";
import { playStudy } from "./play-study.js";
import type { AccountResult, RunResult, TeamAdvice } from "./run-result.js";
import { type TeamJudgement, withSilent } from "./silent-players.js";
import { failureNotices, fitNotices, planNotice } from "./study-notices.js";
import { planStudy, type Study, type StudyPlan } from "./study-plan.js";
import { type StudyPower, studyPower } from "./study-power.js";
import { measureCosts, teamAdvice } from "./team-advice.js";

export interface AttributeOptions extends BacktestOptions, Omit<GameOptions, "callsPerStep"> {
  /** Estimates within this many distinct calls for each decision. Default: exact attribution. */
  callsPerDay?: number;
  /** Plans the whole study within this many model calls, and chooses the days and symbols for it. */
  totalCalls?: number;
  /** Also tries this model in each agent's place, one agent at a time. */
  cheaperModel?: ModelChoice;
  /** The timing value, in Sharpe ratio, that `power` plans to see. Default 0.2. */
  effect?: number;
}

const { callsPerStep, ...sharedOptions } = gameOptions.shape;
export const attributeOptions = backtestOptions.extend({
  ...sharedOptions,
  callsPerDay: callsPerStep,
  totalCalls: z.int().min(1).optional(),
  cheaperModel: opaque<ModelChoice>(),
  effect: z.number().positive().default(0.2),
});

export interface AttributedAccount extends AccountResult {
  readonly attribution: TeamJudgement;
  readonly advice: TeamAdvice;
}

/** All accounts and replicates together. */
export interface OverallAttribution extends Omit<TeamJudgement, "history"> {
  /** Of all coalitions. Verdicts and advice leave out the periods that follow from them. */
  readonly failedDecisions: number;
  readonly advice: TeamAdvice;
  /** What dropping all of `droppable` saves on each decision, in the unit of `advice`. */
  readonly droppableSaving: number;
  /** Where the plan's method is "fitted". */
  readonly fit?: FitSummary;
}

export interface AttributeResult extends RunResult<AttributedAccount> {
  /** Absent from a dry run. */
  readonly overall?: OverallAttribution;
  readonly power: StudyPower;
  /** With `totalCalls`. */
  readonly plan?: StudyPlan;
}

/** Backtests a team and each viable part of it, and shares its Sharpe ratio among the agents. */
export async function attribute(
  team: TeamSpec,
  options: AttributeOptions = {},
): Promise<AttributeResult> {
  const { cheaperModel, totalCalls, effect } = parseOptions("attribute", attributeOptions, options);
  const intervals = intervalSettings(options);
  const studyOf = (session: Session, spent?: number): Study =>
    totalCalls === undefined
      ? { coalitions: planCoalitions(session, options), accounts: session.accounts }
      : planStudy(session, { ...options, totalCalls }, spent);
  let study: Study;

  function vet(session: Session) {
    const timelines = session.accounts.map(({ timeline }) => timeline);
    if (cheaperModel) {
      if (!session.team.agents.some(asksModel)) {
        throw new InputError("A cheaper model needs one to compare with. Name that with --model.");
      }
      session.context.gateway.check(cheaperModel);
      refuseTrainedDays([cheaperModel], timelines);
    }
    if (timelines.some(({ length }) => length < 3)) {
      throw new InputError(
        "Attribution needs at least 3 bars, for a Sharpe ratio. Widen the window.",
      );
    }
    study = studyOf(session);
  }

  async function work(named: Session): Promise<AttributeResult> {
    const spent = named.context.gateway.usage().answers.count;
    if (totalCalls !== undefined && spent > 0) study = studyOf(named, spent);
    const { plan } = study;
    const session = { ...named, accounts: study.accounts };
    if (plan) session.notices.unshift(planNotice(plan, named.accounts.length));

    const obstacle = study.pilots && "it is planned within a number of calls";
    const runner = new AccountRunner(session, team, { ...options, obstacle });
    const played = await playStudy(session, study, intervals, runner);
    const { run, plays, games, settings, summary } = played;
    const firsts = plays.filter(({ replicate }) => !replicate);
    // Agents are priced by the whole run's usage, so this waits until every account is played.
    const costs = await Promise.all(
      firsts.map((play) => measureCosts(play, run.usage, cheaperModel)),
    );
    const usage = session.context.gateway.usage();
    const powerOf = (judgement: Judgement, unread: string[] = []) =>
      studyPower(session, judgement, { usage, effect, plan, unread });
    if (run.dryRun) {
      const typical = games.map((game, at) => typicalPlay(game, intervals.seed + at));
      return { ...run, results: [], usage, plan, power: powerOf(judgeAgents(typical, intervals)) };
    }

    const adviceOn = (some: PositionGame[], own: typeof costs, { silent }: TeamJudgement) =>
      teamAdvice(some, own, { intervals, cheaperModel, silent });
    const results = run.results.map((result, at) => {
      const first = firsts[at]!;
      const attribution = withSilent(result.attribution, [first]);
      const advice = adviceOn([games[plays.indexOf(first)]!], [costs[at]!], attribution);
      return Object.assign(result, { attribution, advice });
    });
    const alone = games.length === 1 ? results[0] : undefined;
    const judgement = alone?.attribution ?? withSilent(judgeAgents(games, settings), plays);
    const advice = alone?.advice ?? adviceOn(games, costs, judgement);
    const { history: _history, ...pooled } = judgement;
    const droppableSaving = sum(
      run.team.agents
        .filter(({ player, fixed }) => !fixed && pooled.droppable.includes(player))
        .map(({ name }) => advice.costs[name]!),
    );
    const failedDecisions = sum(plays.map(({ game }) => game.failedDecisions));
    const decisions = sum(
      plays.map(({ game }) => game.steps + (study.coalitions.length - 1) * game.pilot.length),
    );
    const isOpen = (name: string) =>
      pooled.agents.some((agent) => agent.name === name && agent.verdict === "inconclusive");
    const fit = summary && { ...summary, unread: summary.unread.filter(isOpen) };
    const notices = [...failureNotices(failedDecisions, decisions), ...fitNotices(fit)];
    return {
      ...run,
      notices: [...run.notices, ...notices],
      usage,
      plan,
      overall: { ...pooled, droppableSaving, failedDecisions, advice, fit },
      power: powerOf(judgement, fit?.unread),
      results,
    };
  }

  const maxCalls = totalCalls && Math.min(totalCalls, options.maxCalls ?? Infinity);
  return onQueue(maxCalls ? { ...options, maxCalls } : options, (settled) =>
    withSession(team, settled, work, vet),
  );
}
