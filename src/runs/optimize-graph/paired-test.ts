import { errorSpentOn, eValue } from "../../prompts/optimizer/sequential-test.js";
import { sum } from "../../tools/math/statistics.js";
import type { Example } from "./examples.js";

/** The test is quickest where about five in six of the inputs whose score changes are gains. */
export const DOUBT = 1.25;
/** An e-value so low that the test is not worth its further calls. */
const HOPELESS = 0.15;
/** An edit that changes no score on this many inputs has too little to give. */
const MAX_TIES = 45;
/** An e-value at which an edit is ahead, and worth more inputs or a further edit. */
export const AHEAD = 2;

export interface PairedTest {
  readonly outcome: "promoted" | "worse" | "inconclusive";
  /** On each input that it took. */
  readonly gains: readonly number[];
  readonly evidence: { value: number; needed: number };
}

export const tally = (gains: readonly number[]) => ({
  inputs: gains.length,
  better: gains.filter((gain) => gain > 0).length,
  worse: gains.filter((gain) => gain < 0).length,
});

/** An input whose score did not change says nothing either way. */
const evidenceIn = (gains: readonly number[]) =>
  eValue(
    gains.filter((gain) => gain !== 0),
    DOUBT,
  ).now;

export const evidenceNeeded = (attempt: number, errorRate: number) =>
  1 / errorSpentOn(attempt, errorRate);

/** The fewest inputs on which an edit that gains on every one is promoted. */
export function fewestToPromote(needed: number): number {
  const gains = [1];
  while (evidenceIn(gains) < needed) gains.push(1);
  return gains.length;
}

/**
 * Compares an edit with its parent, input by input, until the e-value settles it or they run out.
 * One that is ahead by then goes on with the `spare` inputs.
 */
export async function pairedTest(
  gainsOn: (examples: readonly Example[]) => Promise<number[]>,
  heldOut: readonly Example[],
  needed: number,
  spare: readonly Example[] = [],
): Promise<PairedTest> {
  const examples = [...heldOut, ...spare];
  const gains: number[] = [];
  for (;;) {
    const value = evidenceIn(gains);
    const ended = (outcome: PairedTest["outcome"]) => ({
      outcome,
      gains,
      evidence: { value, needed },
    });
    if (value >= needed && sum(gains) > 0) return ended("promoted");
    // An input at most doubles the e-value, so running this many at once wastes none on a good edit.
    const fewest = Math.max(1, Math.ceil(Math.log2(needed / value)));
    const ties = gains.length - 1 - gains.findLastIndex((gain) => gain !== 0);
    const left = heldOut.length - gains.length;
    const canBeAhead = left < 0 || value * 2 ** left >= AHEAD;
    const canPass = canBeAhead && gains.length + fewest <= examples.length;
    if (value < HOPELESS || ties >= MAX_TIES || !canPass) {
      return ended(sum(gains) < 0 ? "worse" : "inconclusive");
    }
    const next = left > 0 ? Math.min(fewest, left) : fewest;
    gains.push(...(await gainsOn(examples.slice(gains.length, gains.length + next))));
  }
}
