import type { AccountRecord, Section } from "../../nodes/account-record.js";
import { decisionsInBrief } from "../../runs/packed-record.js";
import type { AccountResult, RunResult } from "../../runs/run-result.js";
import { toCsv } from "../../to-csv.js";
import type { JudgedContribution } from "../../shapley/index.js";
import { isoInZone } from "../../tools/data/zoned-time.js";
import { holdingsOf, isPortfolio, type SymbolHolding } from "../holdings.js";
import { inBatches } from "./in-batches.js";

/** Files by name, each as the pieces of its text. */
export type Files = Record<string, Iterable<string>>;

export function runCsvs({ team, results }: RunResult): Files {
  function* table(columns: string[], rowsOf: (account: AccountResult) => readonly object[]) {
    const fields = ["account", ...columns];
    const header = toCsv(fields, []);
    yield header;
    for (const account of results) {
      const rows = rowsOf(account).map((row) => ({ ...row, account: account.symbol }));
      if (rows.length > 0) yield toCsv(fields, rows).slice(header.length);
    }
  }
  const files: Files = {
    "metrics.csv": table(["strategy", ...Object.keys(results[0]!.metrics)], (account) =>
      [{ name: team.name, metrics: account.metrics }, ...account.baselines].map(
        ({ name, metrics }) => ({ strategy: name, ...metrics }),
      ),
    ),
    "equity.csv": equityCsv(results),
    "fills.csv": table(
      ["time", "symbol", "shares", "price", "fee", "slippage", "trigger"],
      ({ record }) =>
        record.log.fills.map((fill) => ({
          ...fill,
          time: isoInZone(fill.time, record.timeline.zone),
        })),
    ),
    "decisions.csv": table(["time", "action", "by", "reason"], decisionRows),
  };
  const [{ record }] = results as [AccountResult];
  if (isPortfolio(record)) {
    const holdings = holdingsOf(record);
    files["profits.csv"] = table(
      ["symbol", "profit", "dividends", "costs", "fills"],
      () => holdings,
    );
    files["weights.csv"] = weightsCsv(record, holdings);
  }
  if (results.some(({ attribution }) => attribution)) {
    files["attribution.csv"] = table(
      [
        "name",
        "shapley",
        "low",
        "high",
        "samplingError",
        "leaveOneOut",
        "essential",
        "timing",
        "timingLow",
        "timingHigh",
        "exposure",
        "influence",
        "verdict",
      ],
      ({ attribution }) =>
        (attribution?.agents ?? []).map((agent: Partial<JudgedContribution>) => ({
          ...agent,
          timing: agent.timing?.value,
          timingLow: agent.timing?.low,
          timingHigh: agent.timing?.high,
          exposure: agent.exposure?.value,
        })),
    );
  }
  return files;
}

/** `reason` is why the decision failed, or else the deciding agent's own reasoning. */
function decisionRows({ decisions, record }: AccountResult): object[] {
  const { time, zone } = record.timeline;
  const reasons = new Map(
    decisionsInBrief(record).map(({ bar, answer }) => [
      isoInZone(time[bar]!, zone),
      (answer.output as { reasoning?: unknown } | null | undefined)?.reasoning,
    ]),
  );
  return decisions.map((decision) => {
    const reason = decision.reason ?? reasons.get(decision.time);
    return { ...decision, reason: typeof reason === "string" ? reason : "" };
  });
}

/** Only the names need escaping, so a million rows of times and numbers skip the CSV library. */
function* equityCsv(results: readonly AccountResult[]): Generator<string> {
  const rivals = [
    ...new Set(results.flatMap(({ baselines }) => baselines.map(({ name }) => name))),
  ];
  yield toCsv(["account", "time", "equity", ...rivals], []);
  for (const { symbol, record } of results) {
    const { time, zone, length } = record.timeline;
    const account = toCsv([symbol], []).slice(0, -1);
    const curves = rivals.map(
      (rival) => record.baselines.find(({ name }) => name === rival)?.equity,
    );
    yield* inBatches(length, (bar) => {
      let row = `${account},${isoInZone(time[bar]!, zone)},${record.equity[bar]}`;
      for (const curve of curves) row += `,${curve?.[bar] ?? ""}`;
      return `${row}\n`;
    });
  }
}

function* weightsCsv({ timeline }: AccountRecord, holdings: readonly SymbolHolding[]) {
  const { time, zone, symbols, length } = timeline;
  yield toCsv(["time", ...symbols], []);
  yield* inBatches(
    length,
    (bar) =>
      `${isoInZone(time[bar]!, zone)},${holdings.map(({ weights }) => weights[bar]).join(",")}\n`,
  );
}

/** One file for each table or chart, numbered, since titles may repeat or hold any character. */
export function sectionCsvs(sections: readonly Section[]): Files {
  const files = sections.map((section, at) => {
    const { columns, rows } = section.kind === "table" ? section : tableOfChart(section);
    const dated = rows.map((row) =>
      row.map((value, column) =>
        columns[column]?.unit === "time" && typeof value === "number"
          ? new Date(value).toJSON()
          : value,
      ),
    );
    const name = slugOf(`table ${at + 1} ${section.title}`);
    return [
      `${name}.csv`,
      [
        toCsv(
          columns.map(({ label }) => label),
          dated,
        ),
      ],
    ];
  });
  return Object.fromEntries(files);
}

function tableOfChart({ x, unit, lines }: Extract<Section, { kind: "chart" }>) {
  return {
    columns: [x, ...lines.map(({ name }) => ({ label: name, unit }))],
    rows: x.values.map((value, at) => [value, ...lines.map(({ values }) => values[at] ?? null)]),
  };
}

/** A part of a file name that is safe on any system. */
export const slugOf = (text: string) =>
  (
    text
      .toLowerCase()
      .slice(0, 60)
      .match(/[a-z0-9]+/g) ?? []
  ).join("-");
