import type { Judgement } from "../shapley/index.js";
import { silentAgents } from "./packed-record.js";
import type { AccountPlay } from "./team-advice.js";

export interface TeamJudgement extends Judgement {
  /** Players to which the data gave nothing to read. They are left out of `droppable`. */
  readonly silent: readonly string[];
}

/** A player that never spoke has no influence on this data, which says nothing of its worth. */
export function withSilent(judgement: Judgement, plays: readonly AccountPlay[]): TeamJudgement {
  const silent = judgement.agents
    .map(({ name }) => name)
    .filter((name) => plays.every((play) => neverAnswered(name, play)));
  const droppable = judgement.droppable.filter((name) => !silent.includes(name));
  return { ...judgement, droppable, silent };
}

function neverAnswered(player: string, { backtester, record }: AccountPlay) {
  const silent = silentAgents(record);
  return backtester.team.agents.every(
    (agent) => agent.player !== player || silent.includes(agent.name),
  );
}
