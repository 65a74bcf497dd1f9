import type { Section } from "../../nodes/account-record.js";
import type { AttributeResult } from "../../runs/attribute.js";
import type { RunResult } from "../../runs/run-result.js";
import { isoInZone } from "../../tools/data/zoned-time.js";
import { adviceTable, columnsNote, isAttributed, pooledScoreName } from "../attribution-tables.js";
import { cell, count, percent } from "../format.js";
import {
  accountsTable,
  auditTable,
  deciders,
  extremeAccounts,
  modelsOf,
  performanceTable,
  usageTable,
} from "../run-tables.js";
import { profitTable } from "../figures/holdings-figure.js";
import { fillText } from "../run-facts.js";
import { isPortfolio } from "../holdings.js";
import { isComparison, titleOf } from "../summary/comparison-sentences.js";
import { failedAudits } from "../summary/result-sentences.js";
import { type SummaryOptions, summaryOf } from "../summary/summary.js";
import { counted } from "../summary/wording.js";
import { attributionText } from "./attribution-text.js";
import { printable, textTable } from "./text-table.js";

/** Of more accounts than this, only some at each end are listed. */
const MAX_ACCOUNTS = 30;
const EACH_END = 5;
const MAX_NOTICES_ALIKE = 3;
const LINE_WIDTH = 96;

/** A run as a person reads it in a terminal. */
export function runText(run: RunResult, options?: SummaryOptions): string {
  const { data, rules, usage } = run;
  const { paragraphs, next, command } = summaryOf(run, options);
  const basis = [
    printable(
      `${titleOf(run)} on ${data.source}${isComparison(run) ? "" : `, by ${deciders(modelsOf(run))}`}`,
    ),
    `Fills at ${fillText(run)}, fee ${percent(rules.fee)}, slippage ${percent(rules.slippage)}`,
  ];
  return [
    ...paragraphs.map((text) => wrapped(text, "", "")),
    wrapped(next, "", "") + (command ? `\n  ${printable(command)}` : ""),
    basis.join("\n"),
    ...(isAttributed(run) ? overallText(run) : []),
    // A comparison's sections hold every candidate's figures.
    ...(isComparison(run) ? [] : accountsText(run)),
    ...run.sections.map(sectionText),
    usage.calls + usage.cached > 0 || run.dryRun ? sectionText(usageTable(usage)) : "",
    noticesText(run),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** A section's table as text. Charts are for the HTML report, and give nothing here. */
export function sectionText(section: Section): string {
  if (section.kind !== "table" || section.rows.length === 0) return "";
  const { title, note, columns, rows } = section;
  const table = textTable(
    columns.map(({ label }) => label),
    rows.map((row) => row.map((value, column) => cell(value, columns[column]!.unit))),
    (column) => columns[column]!.unit !== "text",
  );
  return [printable(title), table, ...(note ? [wrapped(note, "  ")] : [])].join("\n");
}

/** The answer for the whole run. Each account's own attribution is in the report and the JSON. */
function overallText({ overall, results }: AttributeResult): string[] {
  if (!overall) return [];
  const table = attributionText(overall, pooledScoreName(results));
  const advice = sectionText(adviceTable(overall.advice));
  return [`${table}\n${wrapped(columnsNote(overall), "  ")}`, advice];
}

/** One account in full, or else a line for each, and any audit that failed. */
function accountsText(run: RunResult): string[] {
  const [account, second] = run.results;
  if (!account) return [];
  if (second) {
    const audits = failedAudits(run.results).map((each) => ({
      ...auditTable(each),
      title: `Audit of ${each.symbol}`,
    }));
    return [shortAccountsTable(run), ...audits].map(sectionText);
  }
  const { symbol, attribution, record } = account;
  const { time, zone, length } = record.timeline;
  const [first, last] = [0, -1].map((bar) => isoInZone(time.at(bar)!, zone).slice(0, 10));
  const title = `${symbol}, ${first} to ${last}, ${counted(length, "bar")}`;
  return [
    sectionText({ ...performanceTable(run.team.name, account, run.benchmark), title }),
    attribution && !isAttributed(run) ? attributionText(attribution) : "",
    isPortfolio(record) && record.log.fills.length > 0 ? sectionText(profitTable(record)) : "",
    sectionText(auditTable(account)),
  ];
}

function shortAccountsTable(run: RunResult): Section {
  const { length } = run.results;
  if (length <= MAX_ACCOUNTS) return accountsTable(run);
  const table = accountsTable({ ...run, results: extremeAccounts(run.results, 2 * EACH_END) });
  return {
    ...table,
    title: `${table.title}: the ${EACH_END} furthest ahead and the ${EACH_END} furthest behind`,
    note: `All ${count(length)} are in the report and in --json. ${table.note}`,
  };
}

/** Of notices that differ only in their symbol and figures, the first stands for the rest. */
function noticesText({ notices, data }: RunResult): string {
  const alike = new Map<string, string[]>();
  for (const notice of notices) {
    const owner = data.symbols.find(({ symbol }) => notice.startsWith(`${symbol}: `))?.symbol;
    const form = owner ? notice.slice(owner.length).replace(/\d[\d.,]*/g, "0") : notice;
    alike.set(form, [...(alike.get(form) ?? []), notice]);
  }
  return [...alike.values()]
    .flatMap((group) =>
      group.length > MAX_NOTICES_ALIKE
        ? `${group[0]} (${group.length - 1} more like it are in the report and in --json.)`
        : group,
    )
    .map((notice) => wrapped(`Note: ${notice}`, ""))
    .join("\n");
}

/** `indent` begins the first line, and `hanging` the others. */
export function wrapped(text: string, indent: string, hanging = "  "): string {
  const lines = printable(text).match(new RegExp(`\\S.{0,${LINE_WIDTH}}(?= |$)|\\S+`, "g")) ?? [];
  return indent + lines.join(`\n${hanging}`);
}
