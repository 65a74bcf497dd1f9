import type { Exchange } from "../exchanges.js";
import type { PriceSeries } from "../market.js";
import { counted } from "../notices.js";
import { DAY, startOfDay, wallOf, weekdayOf } from "../zoned-time.js";
import type { DataFinding } from "./finding.js";

/** Two weekdays in a row are an ordinary holiday. */
const HOLIDAY = 2;

/** Stretches with no bars that weekends, nights, lunch breaks and short holidays do not explain. */
export function findGaps(
  { bars, interval }: PriceSeries,
  exchange: Exchange,
  label: (time: number) => string,
): DataFinding[] {
  const gaps: number[] = [];
  const breaks = new Map<string, number[]>();
  for (const bar of barsAfter(1.5 * interval, bars.time)) {
    const from = wallOf(bars.time[bar - 1]!, exchange.zone);
    const to = wallOf(bars.time[bar]!, exchange.zone);
    let missed = 0;
    for (let day = startOfDay(from) + DAY; day < startOfDay(to) && missed <= HOLIDAY; day += DAY) {
      if (exchange.weekdays.includes(weekdayOf(day))) missed++;
    }
    if (exchange.weekdays.length === 7 || missed > HOLIDAY) gaps.push(bar);
    else if (startOfDay(from) === startOfDay(to)) {
      const hours = `${from % DAY} ${to % DAY}`;
      if (!breaks.get(hours)?.push(bar)) breaks.set(hours, [bar]);
    }
  }
  const days = (bars.time.at(-1)! - bars.time[0]!) / DAY;
  const irregular = [...breaks.values()].filter((each) => each.length < Math.max(2, days / 3));
  const all = [...gaps, ...irregular.flat()];
  const span = (bar: number) => bars.time[bar]! - bars.time[bar - 1]!;
  const longest = all.reduce((a, b) => (span(b) > span(a) ? b : a), all[0] ?? 0);
  if (all.length === 0) return [];
  const message = `${counted(all.length, "gap")}, the longest from ${label(bars.time[longest - 1]!)} to ${label(bars.time[longest]!)}.`;
  return [{ kind: "gap", count: all.length, message }];
}

/** The bars that begin more than a span after the one before. */
function barsAfter(span: number, time: Float64Array): number[] {
  const found: number[] = [];
  for (let bar = 1; bar < time.length; bar++)
    if (time[bar]! - time[bar - 1]! > span) found.push(bar);
  return found;
}
