import type { SweepResult } from "../../runs/sweep/run-sweep.js";
import { count } from "../format.js";
import { sweepSummary } from "../summary/sweep-sentences.js";
import { sweepSections } from "../sweep-sections.js";
import { sectionText, wrapped } from "./run-text.js";
import { printable } from "./text-table.js";

const MAX_ROWS = 20;

/** A sweep as a person reads it in a terminal. */
export function sweepText(sweep: SweepResult): string {
  const tables = sweepSections(sweep).map((section) => {
    if (section.kind !== "table" || section.title !== "Variants") return section;
    const { title, rows } = section;
    if (rows.length <= MAX_ROWS) return section;
    return {
      ...section,
      title: `${title}: the first ${MAX_ROWS}`,
      rows: rows.slice(0, MAX_ROWS),
    };
  });
  return [
    ...sweepSummary(sweep).map((text) => wrapped(text, "", "")),
    printable(`${sweep.name}: ${count(sweep.jobs)} jobs on ${sweep.source}`),
    ...tables.map(sectionText),
    sweep.notices.map((notice) => wrapped(`Note: ${notice}`, "")).join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}
