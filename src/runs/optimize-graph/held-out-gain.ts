import { measuredInTrial } from "../../prompts/optimizer/measurements.js";
import { mean, std } from "../../tools/math/statistics.js";
import { studentQuantile } from "../../tools/math/student-distribution.js";
import type { Evaluator } from "./evaluator.js";
import type { Example } from "./examples.js";
import type { Prompts } from "./options.js";
import { DOUBT } from "./paired-test.js";

/** The gain is measured on this many held-out inputs, if there are so many. */
const MEASURED = 60;
/** Both sets of prompts run on so many before the next, so that little is lost if the budget ends. */
const BATCH = 8;

export interface HeldOutGain {
  value: number;
  low: number;
  high: number;
}

/** Runs two sets of prompts on the inputs that measure a gain, and gives the mean gain. */
export async function measure(
  evaluator: Evaluator,
  after: Prompts,
  before: Prompts,
  heldOut: readonly Example[],
): Promise<number> {
  const examples = heldOut.slice(0, MEASURED);
  const gains: number[] = [];
  for (let from = 0; from < examples.length; from += BATCH) {
    gains.push(...(await evaluator.gains(after, before, examples.slice(from, from + BATCH))));
  }
  return mean(gains);
}

/** The mean scores of two sets of prompts, on the first held-out inputs that both have run. */
export function heldOutGain(
  evaluator: Evaluator,
  after: Prompts,
  before: Prompts,
  heldOut: readonly Example[],
) {
  const [old, edited]: [number[], number[]] = [[], []];
  for (const example of heldOut) {
    const [was, is] = [evaluator.known(before, example), evaluator.known(after, example)];
    if (!was || !is) break;
    old.push(evaluator.scoreOf(was));
    edited.push(evaluator.scoreOf(is));
  }
  const inputs = old.length;
  const scores = inputs > 0 ? { inputs, before: mean(old), after: mean(edited) } : null;
  const isWhole = inputs >= Math.min(MEASURED, heldOut.length);
  if (after === before) return { scores, isWhole: true, gain: { value: 0, low: 0, high: 0 } };
  const gains = edited.map((score, at) => score - old[at]!);
  const span = evaluator.highest - evaluator.lowest;
  const { value, low, high } = isWhole ? atOneLook(gains) : atAnyLook(gains);
  const gain = { value, low: Math.max(low ?? -span, -span), high: Math.min(high ?? span, span) };
  return { scores, isWhole, gain };
}

/** A 90% interval. One added tie keeps it open where every input gained alike. */
function atOneLook(gains: number[]): HeldOutGain {
  const spread = std([...gains, 0]) / Math.sqrt(gains.length);
  const [value, radius] = [mean(gains), studentQuantile(0.95, gains.length - 1) * spread];
  return { value, low: value - radius, high: value + radius };
}

/** A trial stops when it is ahead, so its inputs alone need an interval that allows for that. */
const atAnyLook = (values: number[]) => measuredInTrial({ measure: "score", values }, 4 * DOUBT);
