import { InputError } from "../errors.js";
import { sharedCopies } from "../tools/math/shared-copies.js";
import { periodsOf, type Score } from "./game.js";

/** Rounding leaves a constant series about this much spread, relative to its sum of squares. */
const ROUNDING = 1e-11;

/** Ranges of periods, each as its first and then the one after its last. */
export type Ranges = readonly number[] | Int32Array;

export interface Scores {
  readonly periods: number;
  /** Each series' score over all periods. */
  over(): Float64Array;
  /** The same for each of several choices of periods. */
  overEach(choices: readonly Ranges[]): Float64Array[];
}

/** Scores many series at once over any blocks of periods, at a fixed cost for each block. */
export class ScoreTable implements Scores {
  readonly periods: number;
  readonly #score: Score;
  readonly #width: number;
  /** Each series' place among the distinct ones: many coalitions trade alike. */
  readonly #columns: number[];
  /** One row for each period: every distinct series' running sum, then its running sum of squares. */
  readonly #running: Float64Array;

  constructor(payoffs: readonly Float64Array[], score: Score) {
    this.periods = periodsOf(payoffs);
    this.#score = score;
    const shared = sharedCopies(payoffs);
    const distinct = [...new Set(shared)];
    const columns = new Map(distinct.map((series, column) => [series, column]));
    this.#columns = shared.map((series) => columns.get(series)!);
    const width = 2 * distinct.length;
    const running = new Float64Array((this.periods + 1) * width);
    distinct.forEach((series, column) => {
      for (let period = 0, at = 2 * column; period < series.length; period++, at += width) {
        const payoff = series[period]!;
        if (!Number.isFinite(payoff)) {
          throw new InputError(`Period ${period} has a payoff of ${payoff}; it must be finite.`);
        }
        running[at + width] = running[at]! + payoff;
        running[at + width + 1] = running[at + 1]! + payoff * payoff;
      }
    });
    this.#width = width;
    this.#running = running;
  }

  over(): Float64Array {
    return this.overEach([[0, this.periods]])[0]!;
  }

  overEach(choices: readonly Ranges[]): Float64Array[] {
    const columns = this.#columns;
    const totals = new Float64Array(this.#width);
    const distinct = new Float64Array(this.#width / 2);
    const all = new Float64Array(choices.length * columns.length);
    return choices.map((ranges, choice) => {
      const scores = all.subarray(choice * columns.length, (choice + 1) * columns.length);
      const count = this.#add(ranges, totals.fill(0));
      if (count === 0) return scores;
      this.#scoreEach(totals, count, distinct);
      for (let at = 0; at < columns.length; at++) scores[at] = distinct[columns[at]!]!;
      return scores;
    });
  }

  /** Adds the ranges' sums to `totals`, and returns how many periods they hold. */
  #add(ranges: Ranges, totals: Float64Array): number {
    const width = this.#width;
    const running = this.#running;
    let count = 0;
    for (let range = 0; range < ranges.length; range += 2) {
      const start = ranges[range]! * width;
      const end = ranges[range + 1]! * width;
      for (let at = 0; at < width; at++) totals[at]! += running[end + at]! - running[start + at]!;
      count += ranges[range + 1]! - ranges[range]!;
    }
    return count;
  }

  #scoreEach(totals: Float64Array, count: number, scores: Float64Array): void {
    for (let column = 0; column < scores.length; column++) {
      const mean = totals[2 * column]! / count;
      const squares = totals[2 * column + 1]!;
      const spread = squares - count * mean * mean;
      const variance = count > 1 && spread > ROUNDING * squares ? spread / (count - 1) : 0;
      const score = this.#score({ count, mean, variance });
      if (!Number.isFinite(score)) {
        throw new InputError(
          `The score of payoffs with mean ${mean} and variance ${variance} is ${score}; ` +
            "it must be finite.",
        );
      }
      scores[column] = score;
    }
  }
}
