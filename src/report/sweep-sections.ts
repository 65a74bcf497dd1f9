import type { Section, Unit } from "../nodes/account-record.js";
import type { Variant } from "../runs/sweep/compare-variants.js";
import type { SweepResult } from "../runs/sweep/run-sweep.js";
import { mean } from "../tools/indicators/index.js";
import { count, money } from "./format.js";
import { type TableSection, usageTable } from "./run-tables.js";

export const CONFIDENCE = 0.95;

export const isSound = ({ deflatedSharpe }: Variant) => (deflatedSharpe ?? 0) >= CONFIDENCE;
export const isAhead = ({ sharpe, baseline }: Variant) => (sharpe ?? 0) > (baseline.sharpe ?? 0);

type Column<Row> = [label: string, unit: Unit, value: (row: Row) => string | number | null];

/** A sweep's tables: its strategies, its variants, and what the models were asked. */
export function sweepSections({ variants, usage, dryRun }: SweepResult): Section[] {
  return [
    ...(dryRun ? [] : [strategyTable(variants), variantTable(variants)]),
    ...(dryRun || usage.calls + usage.cached > 0 ? [usageTable(usage)] : []),
  ];
}

function strategyTable(variants: readonly Variant[]): TableSection {
  const groups = new Map<string, Variant[]>();
  for (const variant of variants) {
    const key = JSON.stringify([variant.team, variant.model]);
    if (!groups.get(key)?.push(variant)) groups.set(key, [variant]);
  }
  const sharpes = (group: Variant[]) => group.map(({ sharpe }) => sharpe ?? 0);
  const rows = [...groups.values()].sort((a, b) => mean(sharpes(b)) - mean(sharpes(a)));
  return {
    title: "Teams and models",
    note: "Means over accounts and periods. Ahead: how often its Sharpe ratio beat the baseline's, which is buy-and-hold, or equal weights for a portfolio. Cost: of one backtest, with nothing cached.",
    ...tableOf(rows, [
      ["Team", "text", ([first]) => first!.team],
      ["Model", "text", ([first]) => first!.model],
      ["Return", "percent", (group) => mean(group.map(({ totalReturn }) => totalReturn))],
      ["Sharpe", "number", (group) => mean(sharpes(group))],
      ["Worst", "number", (group) => Math.min(...sharpes(group))],
      ["Ahead", "count", (group) => `${group.filter(isAhead).length} of ${group.length}`],
      ["Cost", "number", (group) => money(meanCost(group))],
    ]),
  };
}

function variantTable(variants: readonly Variant[]): TableSection {
  const sound = variants.filter(isSound);
  const replicated = variants.some(({ replicates }) => replicates.length > 1);
  const spread: Column<Variant> = ["±", "number", (each) => each.sharpeDeviation];
  return {
    title: "Variants",
    note:
      `${count(sound.length)} of ${count(variants.length)} reach a deflated Sharpe ratio of ${100 * CONFIDENCE}%. ` +
      "That is the probability that a variant's true ratio is above what the luckiest of this many would show with no skill. Baseline is the baseline's Sharpe ratio." +
      (replicated ? " Figures are means over replicates, and ± is their standard deviation." : ""),
    ...tableOf(variants, [
      ["Team", "text", (each) => each.team],
      ["Model", "text", (each) => each.model],
      ["Account", "text", (each) => each.account],
      ["Period", "text", (each) => each.period],
      ["Return", "percent", (each) => each.totalReturn],
      ["Drawdown", "percent", (each) => each.maxDrawdown],
      ["Sharpe", "number", (each) => each.sharpe],
      ...(replicated ? [spread] : []),
      ["Baseline", "number", (each) => each.baseline.sharpe],
      ["Deflated", "percent", (each) => each.deflatedSharpe],
    ]),
  };
}

function meanCost(variants: readonly Variant[]): number | null {
  const costs = variants.flatMap(({ replicates }) => replicates.map(({ answers }) => answers.cost));
  return costs.every((cost) => cost !== null) ? mean(costs) : null;
}

function tableOf<Row>(rows: readonly Row[], columns: Column<Row>[]) {
  return {
    kind: "table" as const,
    columns: columns.map(([label, unit]) => ({ label, unit })),
    rows: rows.map((row) => columns.map(([, , value]) => value(row))),
  };
}
