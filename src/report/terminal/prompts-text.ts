import type { PromptHistory } from "../../prompts/store/prompt-store.js";
import { isOfGraph, outcomeOf, type PromptVersion } from "../../prompts/store/prompt-version.js";
import { interval, signed } from "../format.js";
import { measureNames } from "../summary/wording.js";
import { printable, textTable } from "./text-table.js";

/** One agent's versions as a table, with a star on the one that is in force last. */
export function historyText(history: PromptHistory & { latest: string }): string {
  const { scope, versions, changes, withdrawn, latest } = history;
  const data = scope.synthetic ? " (synthetic)" : "";
  const by = `${scope.model ?? "its rule"}${scope.masked ? ", masked" : ""}`;
  const setting = ` on ${scope.symbols.join(", ")}${data}, by ${by}, ${scope.policy} policy`;
  const title = `${scope.team}/${scope.agent}${isOfGraph(scope) ? "" : setting}`;
  const rows = versions.map((version) => {
    const { id, parent, createdAt, lessons } = version;
    const since = changes.find((change) => change.version === id)?.effectiveAt;
    const outcome = withdrawn.includes(id) ? "withdrawn" : (outcomeOf(version) ?? "untested");
    return [
      `${id === latest ? "*" : " "} ${id}`,
      parent ?? "",
      createdAt?.slice(0, 10) ?? "",
      (parent && since?.slice(0, 10)) ?? "",
      parent ? outcome : "as declared",
      String(lessons.length),
    ];
  });
  const header = ["  Version", "Parent", "Written", "Adopted", "Outcome", "Lessons"];
  return `${printable(title)}\n${textTable(header, rows, (column) => column === 5)}`;
}

/** A diff, then why the edit was written and how its trials went. */
export function editText({ after, patch }: { after: PromptVersion; patch: string }): string {
  const { agent, score, trials } = after;
  const measured = ({ measure, value, low, high }: NonNullable<typeof score>) =>
    `${measureNames[measure]}: ${signed(value)}${low === null || high === null ? "" : ` (${interval({ low, high })})`}`;
  const lines = [
    ...patch.split("\n"),
    ...(score ? [`${agent} was chosen for its ${measured(score)}.`] : []),
    ...trials.flatMap(({ stage, from, to, decisions, outcome, effect, sharpe }) => {
      const figures = [effect, effect?.measure === "sharpe" ? null : sharpe].flatMap((each) =>
        each ? `  Change in ${measured(each)}` : [],
      );
      const where = stage === "shadow" ? "In shadow" : "In force";
      const span =
        effect?.measure === "score"
          ? `On ${decisions} held-out inputs`
          : `${where} from ${from.slice(0, 10)} to ${to.slice(0, 10)}`;
      return [`${span}: ${outcome}.`, ...figures];
    }),
  ];
  return lines.map(printable).join("\n").trimEnd();
}
