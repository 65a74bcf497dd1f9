import { basename } from "node:path";
import { columnsOf } from "../nodes/columns-of.js";
import type { GraphOptimization } from "../runs/optimize-graph/optimize-graph.js";
import { type PastRun, REPORT_FILE, RESULT_FILE } from "../runs/past-runs.js";
import { diffFigure, diffLines } from "./figures/diff-figure.js";
import { sectionFigure } from "./figures/section-figure.js";
import { sectionCsvs } from "./files/run-csvs.js";
import { decimal, money } from "./format.js";
import { documentOf } from "./html/document.js";
import { heading, noticeBox, panel, summaryBox } from "./html/layout.js";
import { type TableSection, usageTable } from "./run-tables.js";
import type { Summary } from "./summary/summary.js";
import { counted, listOf, rangeText } from "./summary/wording.js";
import { sectionText, wrapped } from "./terminal/run-text.js";
import { printable } from "./terminal/text-table.js";
import { type ReportOptions, writeRun } from "./write-report.js";

/** A graph's optimisation as the command gives it. All of it is the JSON. */
export type EditsReport = { name: string; summary: Summary } & GraphOptimization;

const PROMPTS_FILE = "prompts.json";

export function editsReport(name: string, result: GraphOptimization): EditsReport {
  const { changed, gain, heldOut, edits, stopped, usage } = result;
  const answer =
    changed.length > 0 && heldOut
      ? `Rewriting ${listOf(changed)} raised the mean held-out score from ${decimal(heldOut.before)} to ${decimal(heldOut.after)} (gain's ${rangeText(gain)}, on ${counted(heldOut.inputs, "input")}).`
      : "No edit was confirmed on held-out inputs, so the prompts stay as they are.";
  const ending = {
    budget: "stopped at its budget",
    patience: "stopped when further edits did not help",
    "no failures": "stopped with no failure left among the training inputs that it ran",
    unconfirmed: "stopped when the held-out inputs could confirm no more",
  }[stopped];
  const cost = usage.cost ? ` (${money(usage.cost)})` : "";
  const effort = `The search wrote ${counted(edits.length, "edit")}, made ${counted(usage.calls, "model call")}${cost}, and ${ending}.`;
  const deploy = `Pass ${PROMPTS_FILE}, from the report's folder, as config.configurable.prompts.`;
  const advice = {
    budget: "Run it again to go on: the answers so far are stored, and cost nothing.",
    patience:
      "To find more, have the score return feedback, add inputs, or use a stronger reflector.",
    "no failures": "To find more, add inputs on which the graph fails.",
    unconfirmed: "To confirm more, add held-out inputs, above all ones on which the graph fails.",
  }[stopped];
  const next = changed.length > 0 ? `${deploy} ${advice}` : advice;
  return { name, summary: { paragraphs: [answer, effort], next }, ...result };
}

export function editsText(report: EditsReport): string {
  const diffs = changesIn(report).map(({ name, before, after }) =>
    [`${name}:`, ...diffLines(before, after).map(({ mark, line }) => `${mark} ${line}`)]
      .map(printable)
      .join("\n"),
  );
  return [
    ...report.summary.paragraphs.map((text) => wrapped(text, "", "")),
    ...diffs,
    ...tablesOf(report).map(sectionText),
    report.notices.map((notice) => wrapped(`Note: ${notice}`, "")).join("\n"),
    wrapped(report.summary.next, "", ""),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function writeEditsReport(report: EditsReport, options: ReportOptions): Promise<PastRun> {
  const name = basename(report.name);
  const source = counted(Object.keys(report.prompts).length, "prompt");
  const tables = tablesOf(report);
  const page = documentOf(`${name}: optimize`, [
    heading("optimize", name, source),
    summaryBox(report.summary),
    noticeBox(report.notices),
    changesIn(report).map(({ name, before, after }) => panel(name, diffFigure(before, after))),
    tables.map(sectionFigure),
  ]);
  const files = {
    [REPORT_FILE]: [page],
    [RESULT_FILE]: [JSON.stringify(report)],
    [PROMPTS_FILE]: [`${JSON.stringify(report.prompts, null, 2)}\n`],
  };
  const summary = { command: "optimize", name, source, models: [], accounts: [] };
  return writeRun(summary, { ...files, ...sectionCsvs(tables) }, options);
}

/** The first promoted edit of a prompt has its declared text as its parent. */
const changesIn = ({ changed, edits, prompts }: EditsReport) =>
  changed.map((name) => {
    const before = edits.find((edit) => edit.name === name && edit.outcome === "promoted")!.parent;
    return { name, before, after: prompts[name]! };
  });

function tablesOf({ edits, usage }: EditsReport): TableSection[] {
  const trials: TableSection = {
    kind: "table",
    title: "Trials on held-out inputs",
    note: "Better and worse count the inputs whose score the edit changed. Evidence is an e-value: an edit with no real gain reaches 20 at most one time in 20. Edits that were tried together show the same figures. Those that did not help on training inputs had no trial.",
    columns: columnsOf({
      Prompt: "text",
      Version: "text",
      Outcome: "text",
      Inputs: "count",
      Better: "count",
      Worse: "count",
      Evidence: "number",
      Needed: "number",
    }),
    rows: edits.flatMap(({ name, version, outcome, trial }) => {
      if (!trial) return [];
      const { inputs, better, worse, evidence } = trial;
      return [[name, version, outcome, inputs, better, worse, evidence.value, evidence.needed]];
    }),
  };
  const tables = usage.calls + usage.cached > 0 ? [trials, usageTable(usage)] : [trials];
  return tables.filter(({ rows }) => rows.length > 0);
}
