import type { Gains, Signal } from "../../prompts/optimizer/program.js";
import { mean } from "../../tools/math/statistics.js";

/** Below this, a gain is what rounding leaves of none. */
const DUST = 1e-12;

/** Each value over the root mean square of those up to it, so that a wild symbol counts no more. */
export function standardised(values: ArrayLike<number>): number[] {
  const scaled: number[] = [];
  let squares = 0;
  for (let at = 0; at < values.length; at++) {
    squares += values[at]! * values[at]!;
    scaled.push(values[at]! / Math.sqrt(squares / (at + 1)) || 0);
  }
  return scaled;
}

/** One account's calls, and what followed. All are indexed by decision. */
export interface CallRecord {
  readonly from: number;
  readonly calls: readonly Signal[];
  readonly rival?: readonly Signal[];
  /** The decision at which each call's horizon ends. */
  readonly exits: readonly number[];
  /** The standardised move from each decision's fill to the next, where it is known, and its date. */
  readonly moves: readonly number[];
  readonly dates: readonly number[];
}

const sizeOf = (signal: Signal) => (typeof signal === "number" ? signal : 0);

/**
 * The correlation of calls with the returns over their horizons, less a rival's, for each date.
 *
 * A date's move is credited to all the calls that are open on it, so horizons that overlap leave the
 * dates independent. The mean call so far is taken off, so leaning with the drift earns nothing.
 */
export function callGains(records: readonly CallRecord[]): Gains {
  const byDate = new Map<number, { earned: number; drift: number; held: number; open: number }>();
  let [squares, overlap] = [0, 0];
  for (const { from, calls, rival, exits, moves, dates } of records) {
    const leads = new Float64Array(moves.length);
    let [held, oldest] = [0, from];
    for (let at = from; at < moves.length; at++) {
      // A failure is no evidence, for or against.
      const failed = calls[at] === null || rival?.[at] === null;
      const own = failed ? 0 : sizeOf(calls[at]);
      const other = failed ? 0 : sizeOf(rival?.[at]);
      held += leads[at] = own - other;
      for (; exits[oldest]! <= at; oldest++) held -= leads[oldest]!;
      const open = at + 1 - oldest;
      let day = byDate.get(dates[at]!);
      if (!day) byDate.set(dates[at]!, (day = { earned: 0, drift: 0, held: 0, open: 0 }));
      day.earned += held * moves[at]!;
      day.drift += open * moves[at]!;
      day.held += held;
      day.open += open;
      overlap += open;
      squares += rival ? (own * own + other * other) / 2 : own * own;
    }
  }
  const scale = Math.sqrt(squares * overlap) / byDate.size;
  let [held, open] = [0, 0];
  const values = inOrder(byDate).map((day) => {
    const lean = (held += day.held) / (open += day.open);
    const timing = day.earned - lean * day.drift;
    return Math.abs(timing) < DUST ? 0 : timing / scale;
  });
  return { measure: "calls", values };
}

/** Two runs of one account, over the same periods. */
export interface PayoffPair {
  readonly of: Float64Array;
  readonly over: Float64Array;
  readonly dates: readonly number[];
  /** Whether either payoff follows from a failed decision. */
  readonly failed: (period: number) => boolean;
  readonly periodsPerYear: number;
}

/** The difference of two runs' Sharpe ratios, for each date. */
export function payoffGains(pairs: readonly PayoffPair[]): Gains {
  const byDate = new Map<number, number[]>();
  for (const { of, over, dates, failed, periodsPerYear } of pairs) {
    // The period after a failure pays for putting the position right.
    const sound = (_: number, at: number) => !failed(at) && !failed(at - 1);
    const [own, other] = [standardised(of.filter(sound)), standardised(over.filter(sound))];
    dates.filter(sound).forEach((date, at) => {
      if (!byDate.has(date)) byDate.set(date, []);
      byDate.get(date)!.push((own[at]! - other[at]!) * Math.sqrt(periodsPerYear));
    });
  }
  return { measure: "sharpe", values: inOrder(byDate).map((gains) => mean(gains)) };
}

const inOrder = <Value>(byDate: Map<number, Value>) =>
  [...byDate].sort(([a], [b]) => a - b).map(([, value]) => value);
