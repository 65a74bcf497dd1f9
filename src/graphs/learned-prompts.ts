import { fingerprint } from "../fingerprint.js";
import { modelLabel } from "../models/model-choice.js";
import { type Agent, asksModel } from "../nodes/agent.js";
import { withLessons } from "../nodes/with-lessons.js";
import { lineageAt, type PromptHistory, type PromptStore } from "../prompts/store/prompt-store.js";
import { type PolicyName, policyNames } from "../policy.js";
import { type PromptVersion, type Scope } from "../prompts/store/prompt-version.js";
import { countUpTo } from "../tools/data/count-up-to.js";
import type { Market } from "../tools/data/market.js";
import type { Timeline } from "../tools/trading/index.js";
import type { TeamSpec } from "./team.js";

/** The team as declared, what `optimize` learned by either policy, or what it learned by one. */
export const promptChoices = ["static", "learned", ...policyNames] as const;
export type PromptChoice = (typeof promptChoices)[number];

/** A team, with its models assigned, on one account. */
interface Setting {
  readonly team: TeamSpec;
  readonly market: Market;
  readonly timeline: Timeline;
  readonly mask?: boolean;
  /** The symbols of all the run's accounts. */
  readonly symbols?: readonly string[];
}

/** A seed's name says little; a first price tells one made-up history from another. */
const syntheticLabel = (market: Market, symbol: string) =>
  market.synthetic ? `${market.source}, from ${market.prices.get(symbol)?.bars.close[0]}` : null;

/** Each player's scope, for the symbols that are learned on together. */
export function scopesOf(
  {
    team,
    market,
    timeline,
    mask = false,
  }: Omit<Setting, "timeline"> & { timeline: Pick<Timeline, "symbols" | "interval"> },
  policy: PolicyName,
): Map<string, Scope> {
  const symbols = timeline.symbols.toSorted();
  const scopeOf = (agent: Agent): Scope => ({
    team: team.name,
    symbols,
    interval: timeline.interval,
    synthetic: syntheticLabel(market, symbols[0]!),
    policy,
    agent: agent.player,
    model: asksModel(agent) ? modelLabel(agent.model) : null,
    masked: asksModel(agent) && mask,
    prompt: agent.prompt ?? null,
  });
  const players = team.agents.filter(({ fixed }) => !fixed);
  return new Map(players.map((agent) => [agent.player, scopeOf(agent)]));
}

/** The stored histories that fit an account: its own, and those of any set of accounts that had it. */
function historiesFor(prompts: PromptStore, setting: Setting, policy: PolicyName) {
  const { team, market, timeline } = setting;
  const own = scopesOf(setting, policy);
  const rest = (scope: Scope) => fingerprint({ ...scope, symbols: [], synthetic: null });
  const fits = (stored: Scope) => {
    const scope = own.get(stored.agent);
    if (!scope || rest(scope) !== rest(stored)) return false;
    const { symbols, synthetic } = stored;
    const covers =
      team.accounts === "portfolio"
        ? String(symbols) === String(scope.symbols)
        : symbols.includes(timeline.symbols[0]!);
    return covers && symbols.some((symbol) => syntheticLabel(market, symbol) === synthetic);
  };
  return prompts
    .scopes(team.name)
    .filter(fits)
    .map((scope) => prompts.history(scope));
}

/**
 * Edits that were learned on different sets of symbols were never tried together, so one set serves
 * at a time. Of those that have adopted an edit by then, it is the run's own set, or else the largest.
 */
function historiesAt(histories: readonly PromptHistory[], time: number, asked: string) {
  const [chosen] = histories
    .filter(({ changes }) => changes.some(({ effectiveAt }) => Date.parse(effectiveAt) <= time))
    .map(({ scope: { symbols } }) => ({ key: String(symbols), size: symbols.length }))
    .sort(
      (a, b) =>
        +(b.key === asked) - +(a.key === asked) || b.size - a.size || (a.key < b.key ? -1 : 1),
    );
  return histories.filter(({ scope }) => String(scope.symbols) === chosen?.key);
}

/** The edits that are in force at some time on the timeline, or undefined where there are none. */
export function learnedPrompts(prompts: PromptStore, setting: Setting, choice: PromptChoice) {
  if (choice === "static") return undefined;
  const histories =
    (choice === "learned" ? policyNames : [choice])
      .map((policy) => historiesFor(prompts, setting, policy))
      .find((some) => some.length > 0) ?? [];

  const { knownAt } = setting.timeline;
  const [first, last] = [knownAt[0]!, knownAt.at(-1)!];
  const changed = histories
    .flatMap(({ changes }) => changes)
    .map((each) => Date.parse(each.effectiveAt));
  const times = [
    first,
    ...changed.filter((time) => time > first && time <= last).sort((a, b) => a - b),
  ];
  const asked = String((setting.symbols ?? setting.timeline.symbols).toSorted());
  const schedules = new Map<string, (PromptVersion | undefined)[]>();
  times.forEach((time, at) => {
    for (const history of historiesAt(histories, time, asked)) {
      const version = lineageAt(history, time).at(-1);
      if (!version?.lessons.length) continue;
      if (!schedules.has(version.agent)) schedules.set(version.agent, []);
      schedules.get(version.agent)![at] = version;
    }
  });
  if (schedules.size === 0) return undefined;

  function editAt(player: string, time: number): PromptVersion | undefined {
    return schedules.get(player)?.[countUpTo(times, time) - 1];
  }
  return {
    policy: histories[0]!.scope.policy,
    players: [...schedules.keys()],
    editAt,
    revise: (agent: Agent, time: number) => withLessons(agent, editAt(agent.player, time)?.lessons),
  };
}

/** The team's agents at the timeline's last bar, with the edits that are in force then. */
export function agentsInForce(
  prompts: PromptStore | undefined,
  setting: Setting,
): readonly Agent[] {
  const learned = prompts && learnedPrompts(prompts, setting, "learned");
  const time = setting.timeline.knownAt.at(-1)!;
  return setting.team.agents.map((agent) => learned?.revise(agent, time) ?? agent);
}
