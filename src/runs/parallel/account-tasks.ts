import { Backtester } from "../../engine/backtester.js";
import { sharpeScore } from "../../engine/sharpe-score.js";
import { coalitionOutcomes, teamGame } from "../../engine/team-game.js";
import type { Agent } from "../../nodes/agent.js";
import { withLessons } from "../../nodes/with-lessons.js";
import type { Lesson } from "../../prompts/store/lesson.js";
import {
  attributePayoffs,
  type Coalition,
  judgeAgents,
  slicePeriods,
} from "../../shapley/index.js";
import type { IntervalSettings } from "../../shapley/options.js";
import { recordAccount } from "../record-account.js";

interface Game {
  readonly coalitions: readonly Coalition[];
  readonly intervals: IntervalSettings;
}

/** A player's lessons from one instant on. */
interface Edit {
  readonly player: string;
  readonly from: number;
  readonly lessons: readonly Lesson[];
}

/**
 * What a run may ask of one account, wherever that is played. A task's terms are JSON, and what it
 * gives is plain data, but for a `record`.
 */
export const accountTasks = {
  async backtest(backtester: Backtester, _terms: Partial<Game>) {
    const live = backtester.liveAccount();
    await backtester.play([live]);
    return { record: await recordAccount(backtester, live) };
  },

  /** An account with a `pilot` is not judged, since one fit serves all accounts. */
  async attribute(
    backtester: Backtester,
    { coalitions, intervals, pilot }: Game & { pilot?: readonly number[] },
  ) {
    const live = backtester.liveAccount();
    const outcomes = await coalitionOutcomes(backtester, live, coalitions, pilot);
    const played = { outcomes, record: await recordAccount(backtester, live) };
    const attribution = pilot
      ? undefined
      : judgeAgents([teamGame(backtester, played, coalitions)], intervals);
    return { ...played, attribution };
  },

  /** Shapley values of a team of rules under the edits that an optimisation made, oldest first. */
  async attributeEdited(
    { session, account }: Backtester,
    { coalitions, intervals, edits }: Game & { edits: readonly Edit[] },
  ) {
    const revise = (agent: Agent, time: number) =>
      withLessons(
        agent,
        edits.findLast(({ player, from }) => player === agent.player && from <= time)?.lessons,
      );
    const backtester = new Backtester(session, account, { revise });
    const accounts = coalitions.map((each) => backtester.coalitionAccount(each));
    await backtester.play(accounts);
    const game = {
      dag: backtester.dag,
      score: sharpeScore(account.timeline.periodsPerYear),
      coalitions,
      payoffs: accounts.map((each) => backtester.payoffs(each)),
    };
    return { attribution: attributePayoffs(slicePeriods(game, backtester.steps[0]!), intervals) };
  },
};

export type TaskName = keyof typeof accountTasks;
export type Terms<Name extends TaskName> = Parameters<(typeof accountTasks)[Name]>[1];
export type Played<Name extends TaskName> = Awaited<ReturnType<(typeof accountTasks)[Name]>>;

export const runTask = <Name extends TaskName>(
  name: Name,
  backtester: Backtester,
  terms: Terms<Name>,
) => accountTasks[name](backtester, terms as never) as Promise<Played<Name>>;
