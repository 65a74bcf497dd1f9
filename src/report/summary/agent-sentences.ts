import type { AttributeResult, OverallAttribution } from "../../runs/attribute.js";
import type { StudyPlan } from "../../runs/study-plan.js";
import type { StudyPower } from "../../runs/study-power.js";
import type { AgentVerdict } from "../../shapley/index.js";
import { costIn, judgedAgents } from "../attribution-tables.js";
import { count, decimal, money, signed } from "../format.js";
import { listOf, rangeText, rough, type Sentences } from "./wording.js";

/** The agents with no verdict: those that a fit cannot see, which more days do not cure, and the rest. */
export function openAgents({ fit, agents }: OverallAttribution) {
  const open = agents.flatMap(({ name, verdict }) => (verdict === "inconclusive" ? name : []));
  const isBeyondFit = (name: string) => fit?.unexplained || fit?.unread.includes(name);
  return {
    beyondFit: open.filter(isBeyondFit),
    needDays: open.filter((name) => !isBeyondFit(name)),
  };
}

/** Who helps, hurts or can go, and what it would take to settle the rest. */
export function agentSentences({ overall, power, plan, results }: AttributeResult): Sentences {
  if (!overall) return [plan && planSentence(plan), ...powerSentences(power, "it should detect")];
  const { agents, advice, level, droppable, droppableSaving: saving, silent } = overall;
  const judged = (verdict: AgentVerdict) =>
    judgedAgents(overall)!.filter((agent) => agent.verdict === verdict);
  const names = (some: { name: string }[]) => listOf(some.map(({ name }) => name));
  const [helping, hurting] = [judged("helps"), judged("hurts")];
  const redundant = judged("redundant");
  if (judged("needed").length === agents.length) {
    return ["The team cannot decide without any one of its agents, so none can be judged apart."];
  }

  const effectOf = (some: typeof helping, verb: string) => {
    const [first, second] = some;
    if (!first) return false;
    if (second) {
      const values = some.map(({ timing }) => signed(timing.value));
      return `${names(some)} ${verb}: their timing is worth ${listOf(values)} of Sharpe ratio.`;
    }
    return `${first.name} ${verb}s: its timing is worth ${signed(first.timing.value)} of Sharpe ratio (${rangeText(first.timing, level)}).`;
  };
  const sameNames = droppable.join() === redundant.map(({ name }) => name).join();
  const dropped = sameNames ? (droppable.length > 1 ? "them" : "it") : listOf(droppable);
  const saves =
    saving > 0
      ? `, and cuts a decision's cost from ${costIn(advice.unit, advice.cost)} to ${costIn(advice.unit, advice.cost - saving)}`
      : "";
  const drop =
    droppable.length > 0 ? `: dropping ${dropped} hardly changes the position${saves}` : "";
  const { unexplained, unread = [] } = overall.fit ?? {};
  const { beyondFit, needDays } = openAgents(overall);
  const starved = redundant.filter(({ name }) => {
    const without = results.filter(({ attribution }) => attribution.silent.includes(name));
    return without.length > results.length / 2;
  });
  const none = helping.length + hurting.length === 0;
  return [
    effectOf(helping, "help"),
    effectOf(hurting, "hurt"),
    none && "No agent is shown to help or hurt.",
    redundant.length > 0 &&
      `${names(redundant)} ${redundant.length > 1 ? "are" : "is"} redundant${drop}.`,
    silent.length > 0 && `${listOf(silent)} had nothing to read in this data.`,
    starved.length > 0 &&
      `But ${names(starved)} had nothing to read in most accounts, so fuller data may change that.`,
    plan && planSentence(plan),
    unexplained && "Some of the team's timing is beyond that fit, and could be any agent's.",
    unread.length > 0 && `The fit cannot read the answers of ${listOf(unread)}.`,
    beyondFit.length > 0 &&
      `There is no verdict on ${listOf(beyondFit)}, though exact attribution may give one.`,
    ...(needDays.length > 0
      ? [
          `There is no verdict on ${listOf(needDays)}.`,
          ...powerSentences(power, "this run can detect"),
        ]
      : []),
  ];
}

function planSentence({ totalCalls, method, decisions, available }: StudyPlan): string {
  const scope = decisions < available ? `${count(decisions)} of the` : "all";
  const fitted = method === "fitted" ? ", and fits most of what smaller teams would have done" : "";
  return `Within ${count(totalCalls)} calls, the study covers ${scope} ${count(available)} decisions${fitted}.`;
}

function powerSentences({ symbolDays, detectable, effect, needed }: StudyPower, claim: string) {
  if (detectable === Infinity) {
    return ["There are too few days, or too many failed decisions, to judge timing."];
  }
  if (!needed) return [];
  const seen = `With ${count(symbolDays)} symbol-days, ${claim} only timing that is worth ±${decimal(detectable)} of Sharpe ratio or more`;
  if (detectable <= effect) return [`${seen}.`];
  const calls = needed.calls > 0 ? `, or ${count(rough(needed.calls))} calls` : "";
  const cost = needed.cost ? ` and ${money(rough(needed.cost))}` : "";
  const { totalCalls = 0 } = needed;
  const budget =
    rough(totalCalls) > rough(needed.calls) ? `, from a budget of ${count(rough(totalCalls))}` : "";
  return [
    `${seen}.`,
    `Detecting ±${decimal(effect)} would take about ${count(rough(needed.symbolDays))} symbol-days${calls}${cost}${budget}.`,
  ];
}
