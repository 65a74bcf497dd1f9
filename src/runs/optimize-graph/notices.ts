import type { Usage } from "../../models/limits/usage-meter.js";
import type { EditWriter } from "./edit-writer.js";
import type { Evaluator } from "./evaluator.js";
import type { Edit } from "./held-out-trials.js";
import type { Prompts } from "./options.js";
import { tally } from "./paired-test.js";
import type { Search } from "./search.js";

interface Facts {
  search: Search;
  evaluator: Evaluator;
  writer: EditWriter;
  confirmed: Prompts;
  /** An earlier run's prompts, where the store still has them in force. */
  earlier: Prompts | undefined;
  usage: Usage;
  repeated: number;
  /** Whether the gain was measured on all the inputs that were meant for it. */
  isWhole: boolean;
}

/** What a reader of the result should also know. */
export function noticesOf(facts: Facts): string[] {
  const { search, evaluator, writer, confirmed, earlier, usage, repeated, isWhole } = facts;
  const { runs } = search.sample;
  const { unread } = evaluator.reads;
  const threw = runs.filter(({ score }) => score === null);
  const sawModels = runs.some(({ trace }) => trace.some(({ kind }) => kind === "model"));
  return [
    !isWhole &&
      "The budget ended before the gain was measured in full. It rests on inputs where a trial stopped while ahead, so the value is likely too high; its interval allows for that.",
    earlier !== undefined &&
      "The store keeps an earlier run's prompts in force, since those of this run were not shown to be as good.",
    ...unconfirmed(writer.edits.filter(({ parent }) => parent === confirmed)),
    ...unusedAnswers(writer),
    runs.length > 0 &&
      unread.length > 0 &&
      `No node read ${unread.join(", ")} on the inputs that were run.`,
    threw.length > 0 &&
      `The graph threw on ${threw.length} of ${runs.length} training inputs, which count as scoring ${evaluator.lowest}. ${threw[0]!.feedback}`,
    repeated > 0 &&
      `${repeated} of the inputs repeat others, and each was used once. One that is in both lists was held out.`,
    runs.length > 0 &&
      !sawModels &&
      usage.calls + usage.cached === 0 &&
      "No node called a LangChain chat model, so no call was counted, limited or stored.",
  ].filter((notice) => notice !== false);
}

/** The edit that came nearest to a promotion, if any was ahead. */
function unconfirmed(edits: readonly Edit[]): string[] {
  const evidence = ({ trial }: Edit) => trial?.evidence.value ?? 0;
  const [best] = edits.toSorted((a, b) => evidence(b) - evidence(a));
  if (best?.trial?.outcome !== "inconclusive" || evidence(best) <= 1) return [];
  const { inputs, better, worse } = tally(best.trial.gains);
  return [
    `An edit of ${Object.keys(best.prompts).join(", ")} scored higher on ${better} of ${inputs} inputs and lower on ${worse}, which could be chance. More held-out inputs on which the graph fails could settle it.`,
  ];
}

function unusedAnswers({ answers: { all, cutOff, lostPlaceholder }, edits }: EditWriter) {
  return [
    cutOff > 0 &&
      `${cutOff} of the reflector's ${all} answers were cut off, and so dropped. Allow it longer replies.`,
    lostPlaceholder > 0 &&
      `${lostPlaceholder} of the reflector's ${all} answers were dropped, since they lost a {placeholder} of the prompt.`,
    all > 0 && edits.length === 0 && `None of the reflector's ${all} answers was an edit to try.`,
  ];
}
