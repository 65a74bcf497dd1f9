import type { Section, Unit } from "../nodes/account-record.js";
import { columnsOf } from "../nodes/columns-of.js";
import type { Usage } from "../models/limits/usage-meter.js";
import type { AccountResult, RunResult } from "../runs/run-result.js";
import { decimal, money, percent } from "./format.js";

export type TableSection = Extract<Section, { kind: "table" }>;

type Figures = AccountResult["metrics"];
type Column = readonly [label: string, unit: Unit, key: keyof Figures];

const FIGURES: readonly Column[] = [
  ["Return", "percent", "totalReturn"],
  ["Annual", "percent", "annualReturn"],
  ["Volatility", "percent", "volatility"],
  ["Sharpe", "number", "sharpe"],
  ["Sortino", "number", "sortino"],
  ["Drawdown", "percent", "maxDrawdown"],
  ["Invested", "percent", "meanExposure"],
  ["Trades", "count", "trades"],
  ["Won", "percent", "winRate"],
];

const headings = (columns: readonly Column[]) => columns.map(([label, unit]) => ({ label, unit }));
const cells = (columns: readonly Column[], metrics: Figures) =>
  columns.map(([, , key]) => metrics[key] ?? null);

export function performanceTable(
  team: string,
  { metrics, baselines }: AccountResult,
  benchmark?: string,
): TableSection {
  const { alpha, beta, informationRatio } = metrics;
  return {
    kind: "table",
    title: "Performance",
    note:
      benchmark &&
      `Against ${benchmark}: alpha ${percent(alpha)} a year, beta ${decimal(beta)}, information ratio ${decimal(informationRatio)}.`,
    columns: [{ label: "Strategy", unit: "text" }, ...headings(FIGURES)],
    rows: [{ name: team, metrics }, ...baselines].map((each) => [
      each.name,
      ...cells(FIGURES, each.metrics),
    ]),
  };
}

/** A line for each account, with its excess over its first baseline. */
export function accountsTable({ results, benchmark }: RunResult): TableSection {
  const rival = results[0]?.baselines[0]?.name;
  const brief = FIGURES.filter(([label]) => /Sharpe|Drawdown|Invested|Trades/.test(label));
  if (benchmark) brief.push(["Alpha", "percent", "alpha"], ["Beta", "number", "beta"]);
  const returns = rival ? ["Return", "Excess", rival] : ["Return"];
  const notes = [
    rival && `Excess is the return less that of ${rival}.`,
    "Invested is the mean share of equity held, net of shorts.",
    benchmark && `Alpha, a year, and beta are against ${benchmark}.`,
  ];
  return {
    kind: "table",
    title: "Returns by account",
    note: notes.filter(Boolean).join(" "),
    columns: [
      { label: "Account", unit: "text" },
      ...returns.map((label) => ({ label, unit: "percent" as const })),
      ...headings(brief),
    ],
    rows: results.map(({ symbol, metrics, baselines }) => {
      const theirs = baselines[0]?.metrics.totalReturn ?? null;
      const excess = theirs === null ? null : metrics.totalReturn - theirs;
      return [
        symbol,
        metrics.totalReturn,
        ...(rival ? [excess, theirs] : []),
        ...cells(brief, metrics),
      ];
    }),
  };
}

/** At most so many: those furthest ahead of their first baseline, and then those furthest behind. */
export function extremeAccounts(results: readonly AccountResult[], most: number) {
  const excess = ({ metrics, baselines }: AccountResult) =>
    metrics.totalReturn - (baselines[0]?.metrics.totalReturn ?? 0);
  const ranked = results.toSorted((a, b) => excess(b) - excess(a));
  return ranked.toSpliced(most / 2, Math.max(0, ranked.length - most));
}

export const modelsOf = ({ team }: RunResult) => [
  ...new Set(team.agents.flatMap(({ model }) => model ?? [])),
];

export const deciders = (models: readonly string[]) => models.join(" and ") || "rules";

export function usageTable(usage: Usage): TableSection {
  const agents = Object.entries(usage.agents).sort(([a], [b]) => (a < b ? -1 : 1));
  return {
    kind: "table",
    title: "Model usage",
    columns: columnsOf({
      Agent: "text",
      Calls: "count",
      Cached: "count",
      Failed: "count",
      "Tokens in": "count",
      "Tokens out": "count",
      Cost: "number",
    }),
    rows: [...agents, ["Total", usage] as const].map(([name, of]) => [
      name,
      of.calls,
      of.cached,
      of.failed,
      of.inputTokens,
      of.outputTokens,
      money(of.cost),
    ]),
  };
}

export function auditTable({ audit = [] }: AccountResult): TableSection {
  return {
    kind: "table",
    title: "Audit",
    columns: columnsOf({ Check: "text", Result: "text", Detail: "text" }),
    rows: audit.map(({ check, passed, detail }) => [check, passed ? "passed" : "FAILED", detail]),
  };
}
