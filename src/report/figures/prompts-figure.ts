import { promptWith } from "../../prompts/store/lesson.js";
import {
  type Measurement,
  outcomeOf,
  type PromptVersion,
} from "../../prompts/store/prompt-version.js";
import type { AdoptedEdit, Optimization } from "../../runs/optimize/optimize-result.js";
import { sum } from "../../tools/math/statistics.js";
import { interval, percent, signed } from "../format.js";
import { type Content, type Html, html } from "../html/html.js";
import { folded, panel } from "../html/layout.js";
import { columnsOf } from "../../nodes/columns-of.js";
import { measureNames } from "../summary/wording.js";
import { diffFigure } from "./diff-figure.js";
import { tableOf } from "./section-figure.js";

const EDITS_OPEN = 2;

const dateOf = (instant: string | null) => instant?.slice(0, 10) ?? "";

function measurementText(measurement: Measurement | null): string | null {
  if (!measurement) return null;
  const { value, low, high } = measurement;
  return signed(value) + (low === null || high === null ? "" : ` (${interval({ low, high })})`);
}

/** Every edit that was written, as a diff from its parent, with the trials that judged it. */
export function promptsFigure(optimization: Optimization): Content {
  const { versions, cycles, policy } = optimization;
  const edits = versions.filter(({ parent }) => parent !== null);
  const reviews = tableOf({
    columns: columnsOf({
      Date: "text",
      Weakest: "text",
      Verdict: "text",
      "Calls pending": "count",
    }),
    rows: cycles.map(({ time, agent, verdict, pending }) => [
      dateOf(time),
      agent ?? "",
      verdict,
      pending,
    ]),
  });
  const note =
    edits.length === 0
      ? "No edit was written."
      : policy === "paper"
        ? "The paper's policy adopts each edit with no trial."
        : "An edit runs in shadow on later days, is promoted on evidence, and is watched for as long as it is in force.";
  return [
    panel(
      "Prompt diffs and their trials",
      edits.map((edit, at) => editOf(edit, optimization, at < EDITS_OPEN)),
      note,
    ),
    cycles.length > 0 && folded(`All ${cycles.length} reviews of the team`, reviews),
  ];
}

function editOf(edit: PromptVersion, optimization: Optimization, open: boolean): Html {
  const { versions, changes } = optimization;
  const { agent, score, trials, lessons } = edit;
  const adopted = changes.find(({ version }) => version === edit.id);
  const outcome = outcomeOf(edit) ?? adopted?.reason ?? "not adopted";
  const spells = optimization.adopted.filter(({ version }) => version === edit.id);
  const lead = sum(spells.map((spell) => spell.return - spell.returnWithout));
  const tone = lead < 0 || /^(worse|rolled back)$/.test(outcome) ? "bad" : lead > 0 ? "good" : "";
  const result = spells.length > 0 ? `, ${signed(100 * lead)} points since adoption` : "";
  const facts = [
    `Version ${edit.id}.`,
    score && `Chosen for its ${measureNames[score.measure]}: ${measurementText(score)}.`,
    ...spells.map(spellText),
  ];
  const table = tableOf({
    columns: columnsOf({
      Trial: "text",
      Period: "text",
      Decisions: "count",
      "Judged on": "text",
      Effect: "number",
      "Change in Sharpe": "number",
      Outcome: "text",
    }),
    rows: trials.map((trial) => [
      trial.stage,
      `${dateOf(trial.from)} to ${dateOf(trial.to)}`,
      trial.decisions,
      trial.effect?.measure ?? null,
      measurementText(trial.effect),
      measurementText(trial.sharpe),
      trial.outcome,
    ]),
  });
  return html`<details class="edit"${open && " open"}>
    <summary>
      <b>${agent}</b><span class="${tone}">${outcome}${result}</span>
      <span class="gist">${dateOf(edit.createdAt)} · ${lessons.at(-1)?.text}</span>
    </summary>
    <div>
      <p class="note">${facts.filter(Boolean).join(" ")}</p>
      ${diffFigure(textOf(versions.find(({ id }) => id === edit.parent)), textOf(edit))}
      ${trials.length > 0 && table}
    </div>
  </details>`;
}

function spellText({ from, to, against, sharpe, ...earned }: AdoptedEdit): string {
  const other = against === "parent" ? "with its parent" : "as declared";
  const change = measurementText({ measure: "sharpe", ...sharpe });
  return `In force from ${dateOf(from)} to ${dateOf(to)}, the team returned ${percent(earned.return)}, against ${percent(earned.returnWithout)} ${other}. Change in Sharpe ratio: ${change}.`;
}

const textOf = (version?: PromptVersion) =>
  version?.prompt ?? promptWith("", version?.lessons ?? []);
