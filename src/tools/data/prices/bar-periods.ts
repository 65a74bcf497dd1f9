import { median } from "../../math/statistics.js";
import type { Exchange } from "../exchanges.js";
import { DAY, weekdayOf } from "../zoned-time.js";

const WEEK = 7 * DAY;
const MONTH = (365.25 / 12) * DAY;
const [SUNDAY, FRIDAY, SATURDAY] = [0, 5, 6];

export function gapsOf(times: Float64Array): number[] {
  const gaps: number[] = [];
  for (let at = 1; at < times.length; at++) {
    if (times[at]! > times[at - 1]!) gaps.push(times[at]! - times[at - 1]!);
  }
  return gaps;
}

/** The smallest of the values that occur most often. */
export function commonest(values: Iterable<number>): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([a, timesA], [b, timesB]) => timesB - timesA || a - b)[0]![0];
}

/**
 * The length of bars that are stamped with dates, judged by the first few, and the last calendar day
 * of each. A stamp opens its period unless it lies at the end of a week or month, since that is the
 * later reading.
 */
export function barPeriods(days: Float64Array, judgedBy: number, { weekdays }: Exchange) {
  const sample = days.subarray(0, judgedBy);
  const gaps = gapsOf(sample);
  const usual = median(gaps);
  const fits = (length: number, slack: number, fewest: number) =>
    gaps.filter((gap) => Math.abs(gap - length) <= slack * DAY).length >
    0.7 * Math.max(fewest, gaps.length);

  const months = Math.round(usual / MONTH);
  if (months > 0 && fits(months * MONTH, 4, 2)) {
    const date = Math.floor(median(sample.map((day) => new Date(day).getUTCDate())));
    const lastDayOf = (bar: number) => {
      const stamp = new Date(days[bar]!);
      const [year, month] = [stamp.getUTCFullYear(), stamp.getUTCMonth()];
      if (date >= 25) return Date.UTC(year, month + 1, 0);
      return Date.UTC(year, month + months, date <= 4 ? 0 : date - 1);
    };
    return { interval: Math.round((months * MONTH) / DAY) * DAY, lastDayOf };
  }

  const weeks = Math.round(usual / WEEK);
  if (weeks > 0 && fits(weeks * WEEK, 1, 4)) {
    const weekday = commonest(sample.map(weekdayOf));
    const closesWeek = weekdays.length < 7 && (weekday === FRIDAY || weekday === SATURDAY);
    const lastDayOf = (bar: number) => {
      const day = days[bar]!;
      if (closesWeek)
        return day + (weekdayOf(day) === SUNDAY ? 0 : SATURDAY - weekdayOf(day)) * DAY;
      return day - ((weekdayOf(day) - weekday + 7) % 7) * DAY + weeks * WEEK - DAY;
    };
    return { interval: weeks * WEEK, lastDayOf };
  }

  // Even a thinly traded symbol has some bars on days that follow one another.
  if (gaps.length >= 8 && 20 * gaps.filter((gap) => gap === DAY).length < gaps.length) {
    // Two gaps at a time, since bars on the 1st and the 15th come 14 and 17 days apart in turn.
    const interval =
      Math.round(median(gaps.slice(1).map((gap, at) => gap + gaps[at]!)) / 2 / DAY) * DAY;
    return { interval, lastDayOf: (bar: number) => (days[bar + 1] ?? days[bar]! + interval) - DAY };
  }
  return { interval: DAY, lastDayOf: (bar: number) => days[bar]! };
}
