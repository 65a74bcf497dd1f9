import { columnsOf } from "../nodes/columns-of.js";
import type { AttributeResult, OverallAttribution } from "../runs/attribute.js";
import type { RunResult, TeamAdvice } from "../runs/run-result.js";
import type { AgentVerdict, Attribution, Estimate, JudgedContribution } from "../shapley/index.js";
import { count, decimal, interval, money, signed } from "./format.js";
import type { TableSection } from "./run-tables.js";
import { listOf } from "./summary/wording.js";

/** One account's attribution, or that of all accounts together. */
export type Shares = Omit<Attribution, "history"> &
  Partial<Pick<OverallAttribution, "fit" | "silent">>;

export const isAttributed = (run: RunResult): run is AttributeResult => "power" in run;

/** The agents with their verdicts, if the attribution has any. One that never spoke was not judged. */
export function judgedAgents({ agents, silent = [] }: Shares) {
  if (!agents.every((agent) => "verdict" in agent)) return undefined;
  return (agents as JudgedContribution[]).map((agent) => ({
    ...agent,
    verdict: silent.includes(agent.name) ? ("silent" as const) : agent.verdict,
  }));
}

export const verdictLabel = (verdict: AgentVerdict | "silent") =>
  verdict === "needed" ? "always needed" : verdict === "silent" ? "nothing to read" : verdict;

/** A value and its interval. One with no bounds rests on nothing. */
export const estimateCells = (estimate: Estimate) =>
  Number.isFinite(estimate.low) ? [signed(estimate.value), interval(estimate)] : ["n/a", "n/a"];

export const influenceLabel = (share: number | null) =>
  share === null ? "n/a" : share > 0 && share < 0.01 ? "<1%" : `${count(100 * share)}%`;

export const columnsNote = ({ level }: Shares) =>
  "Timing comes from holding more before rises and less before falls. Exposure is what the usual position earned, less costs. Shapley is their sum. Influence is how often the position differs without the agent. " +
  `A verdict rests on timing. It needs more than an interval clear of 0, so that at most ${count(100 * (1 - level))}% of teams with no skill get one.`;

export function pooledScoreName(accounts: RunResult["results"]): string | undefined {
  if (accounts.length < 2) return undefined;
  // The summary's mean is a plain one, and differs from this where the accounts' lengths do.
  const uneven = new Set(accounts.map(({ record }) => record.timeline.length)).size > 1;
  return `${accounts.length} accounts' ${uneven ? "length-weighted " : ""}mean Sharpe ratio`;
}

export function sharesTitle(
  { value, baseline, exact, fit, coalitions }: Shares,
  score = "Sharpe ratio",
): string {
  const fixed = baseline ? `, less ${decimal(baseline)} from the fixed agents alone` : "";
  const method = exact ? "exact, over" : fit ? "fitted, for" : "estimated, from";
  return `Shares of the ${score} of ${decimal(value)}${fixed} (${method} ${count(coalitions.length)} coalitions)`;
}

export function costIn(unit: TeamAdvice["unit"], amount: number | null): string {
  if (unit === "usd" || amount === null) return money(amount);
  return `${count(amount)} ${amount === 1 ? unit.slice(0, -1) : unit}`;
}

export function adviceTable({
  removals,
  cheaper,
  smallestTeam,
  unit,
  cost,
}: TeamAdvice): TableSection {
  const removalLabel = ({ name, alsoDropped, idle }: TeamAdvice["removals"][number]) =>
    `Remove ${[name, ...alsoDropped].join(", ")}${idle ? " (the rest never trades)" : ""}`;
  const rows = [
    ...removals.map((each) => ({ ...each, label: removalLabel(each) })),
    ...cheaper.map((each) => ({ ...each, label: `Cheaper model for ${each.name}` })),
  ].map(({ label, change, saving, verdict }) => [
    label,
    verdict,
    ...estimateCells(change),
    costIn(unit, saving),
  ]);
  const smallest =
    smallestTeam &&
    ` On the earlier days, the smallest team that did not do measurably worse was ${listOf(smallestTeam.agents) || "the fixed agents alone"}, which saves ${costIn(unit, smallestTeam.saving)}. On the later days, that team's Sharpe ratio differs from the whole team's by ${signed(smallestTeam.confirmation.value)} (${interval(smallestTeam.confirmation)}), which is ${smallestTeam.verdict}.`;
  return {
    kind: "table",
    title: "What a change would do",
    note: `Unlike timing, these changes count exposure and costs. A decision by the whole team costs ${costIn(unit, cost)}${unit === "runs" ? " of a rule" : ""}.${smallest ?? ""}`,
    columns: columnsOf({
      Change: "text",
      Verdict: "text",
      Sharpe: "number",
      Interval: "number",
      Saves: "number",
    }),
    rows,
  };
}
