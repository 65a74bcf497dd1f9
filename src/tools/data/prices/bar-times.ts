import type { DataOptions } from "../data-options.js";
import { type Exchange, sessionEnd, tradesOn } from "../exchanges.js";
import type { Stamps } from "../table/read-stamps.js";
import { DAY, HOUR, instantOf, startOfDay, wallOf } from "../zoned-time.js";
import { barPeriods, commonest, gapsOf } from "./bar-periods.js";

/** The bar length and kind of stamp come from the first bars, so that later ones cannot change them. */
const OPENING_BARS = 300;

/** Each row's stamp as an instant. A daily bar's is midnight at the exchange on the file's own date. */
export function stampInstants({ wall, offset }: Stamps, { zone }: Exchange) {
  const sample = wall.subarray(0, OPENING_BARS).toSorted();
  const gaps = gapsOf(sample);
  const isDaily =
    sample.every((each) => each % DAY === 0) ||
    (gaps.length > 0 && gaps.every((gap) => gap > 20 * HOUR)) ||
    (gaps.length > 20 && commonest(gaps) > 20 * HOUR);
  if (!isDaily && areZeros(offset)) return { time: wall, isDaily };
  const time = new Float64Array(wall.length);
  for (let row = 0; row < wall.length; row++) {
    const written = wall[row]!;
    const ahead = offset[row]!;
    if (!isDaily) time[row] = Number.isNaN(ahead) ? instantOf(written, zone) : written - ahead;
    else {
      const local = ahead === 0 && written % DAY !== 0 ? wallOf(written, zone) : written;
      time[row] = instantOf(startOfDay(local), zone);
    }
  }
  return { time, isDaily };
}

/** The usual length of the bars, which must be in order, and the instant at which each ends. */
export function barEnds(
  time: Float64Array,
  isDaily: boolean,
  exchange: Exchange,
  barStamp: DataOptions["barStamp"],
) {
  if (isDaily) {
    const days = time.map((each) => startOfDay(wallOf(each, exchange.zone)));
    const { interval, lastDayOf } = barPeriods(days, OPENING_BARS, exchange);
    const ends = days.map((day, bar) => {
      // A bar has ended once the next begins, as where a monthly history goes on daily.
      const next = bar < days.length - 2 ? days[bar + 1]! : Infinity;
      let last = Math.max(day, Math.min(lastDayOf(bar), next - DAY));
      while (last > day && !tradesOn(last, exchange)) last -= DAY;
      return instantOf(last + sessionEnd(last, exchange), exchange.zone);
    });
    // Yahoo ends a weekly or monthly file with one more row for the latest day.
    return {
      interval,
      knownAt: ends.map((end, bar) => (end === ends[bar + 1] ? end - 1 : end)),
      stampedAtEnd: false,
    };
  }

  const opening = time.subarray(0, OPENING_BARS).map((each) => wallOf(each, exchange.zone));
  const gaps = gapsOf(opening);
  const interval = gaps.length > 0 ? commonest(gaps) : HOUR;
  const clocks = opening.map((wall) => wall - startOfDay(wall));
  const endsTheSession =
    Math.min(...clocks) > exchange.open &&
    Math.max(...clocks) === exchange.close &&
    clocks.includes(exchange.open + interval);
  if (barStamp ? barStamp === "end" : endsTheSession)
    return { interval, knownAt: time, stampedAtEnd: true };

  const knownAt = endsOf(time, interval);
  if (exchange.close < DAY) endAtClose(knownAt, time, exchange);
  return { interval, knownAt, stampedAtEnd: false };
}

/** A bar has ended once the next begins; otherwise an order could fill before it was decided. */
function endsOf(time: Float64Array, interval: number): Float64Array {
  const ends = new Float64Array(time.length);
  const last = time.length - 1;
  ends[last] = time[last]! + interval;
  for (let bar = 0; bar < last; bar++) {
    const end = time[bar]! + interval;
    ends[bar] = end < time[bar + 1]! ? end : time[bar + 1]!;
  }
  return ends;
}

/** Cuts short each bar that would run past its session's close. */
function endAtClose(ends: Float64Array, time: Float64Array, exchange: Exchange): void {
  let day = NaN;
  let close = NaN;
  for (let bar = 0; bar < time.length; bar++) {
    const wall = wallOf(time[bar]!, exchange.zone);
    if (!(wall >= day && wall < day + DAY)) close = sessionEnd((day = startOfDay(wall)), exchange);
    const untilClose = day + close - wall;
    if (untilClose > 0) ends[bar] = Math.min(ends[bar]!, time[bar]! + untilClose);
  }
}

function areZeros(values: Float32Array): boolean {
  for (let at = 0; at < values.length; at++) if (values[at] !== 0) return false;
  return true;
}
