import { type Random, seededRandom } from "../seeded-random.js";
import { studentQuantile } from "../tools/math/student-distribution.js";
import type { IntervalSettings } from "./options.js";
import type { Ranges, Scores } from "./score-table.js";

/** A figure with its interval, which is unbounded with fewer than two periods. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

/**
 * Figures computed from the table's scores, with intervals from a circular block bootstrap. All
 * series are resampled on the same periods, so what they share cancels. Percentiles of the
 * resamples are too narrow on a few weeks of data; this takes their spread, undoes its known bias
 * and applies Student's t for the number of blocks.
 */
export function blockBootstrap(
  table: Scores,
  figuresOf: (scores: Float64Array) => number[],
  { level, seed, resamples, blockLength }: IntervalSettings,
): Estimate[] {
  const { periods } = table;
  const figures = figuresOf(table.over());
  if (periods < 2) return figures.map((value) => ({ value, low: -Infinity, high: Infinity }));

  const block = blockFor(periods, blockLength);
  const random = seededRandom(seed);
  const sums = new Float64Array(figures.length);
  const squares = new Float64Array(figures.length);
  for (const scores of resampled(table, resamples, block, random)) {
    figuresOf(scores).forEach((figure, at) => {
      sums[at]! += figure - figures[at]!;
      squares[at]! += (figure - figures[at]!) ** 2;
    });
  }
  const degrees = degreesOfFreedom(periods, blockLength);
  const reach = studentQuantile(level, degrees) * Math.sqrt(periods / (periods - block));
  return figures.map((value, at) => {
    const variance = Math.max(0, squares[at]! - sums[at]! ** 2 / resamples) / (resamples - 1);
    const margin = reach * Math.sqrt(variance);
    return { value, low: value - margin, high: value + margin };
  });
}

/** Of the variance that the bootstrap estimates. */
export function degreesOfFreedom(periods: number, blockLength?: number): number {
  const block = blockFor(periods, blockLength);
  return (3 * block * (periods - block)) / (2 * block ** 2 + 1);
}

/** The table's scores on a few resamples of its periods. */
export function resampledScores(table: Scores, count: number, random: Random): Float64Array[] {
  return [...resampled(table, count, blockFor(table.periods), random)];
}

/** About how many numbers a batch of resamples may hold, in its ranges. */
const BATCH_SIZE = 500_000;
const MAX_BATCH = 400;

function* resampled(table: Scores, count: number, block: number, random: Random) {
  const batch = Math.min(MAX_BATCH, Math.ceil((BATCH_SIZE * block) / table.periods));
  for (let left = count; left > 0; left -= batch) {
    yield* table.overEach(drawBlocks(Math.min(batch, left), table.periods, block, random));
  }
}

function blockFor(periods: number, wanted = Math.floor(Math.cbrt(periods))): number {
  return Math.max(1, Math.min(wanted, Math.floor(periods / 2)));
}

/** Resamples in one typed array. As lists, those of many accounts would pile up on the heap. */
function drawBlocks(count: number, periods: number, block: number, random: Random): Ranges[] {
  const all = new Int32Array(count * 4 * Math.ceil(periods / block));
  let end = 0;
  const add = (from: number, to: number) => {
    all[end++] = from;
    all[end++] = to;
  };
  return Array.from({ length: count }, () => {
    const start = end;
    for (let left = periods; left > 0; left -= block) {
      const from = random.below(periods);
      const to = from + Math.min(block, left);
      add(from, Math.min(to, periods));
      if (to > periods) add(0, to - periods);
    }
    return all.subarray(start, end);
  });
}
