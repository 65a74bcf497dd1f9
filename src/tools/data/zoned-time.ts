import { InputError } from "../../errors.js";

// A "wall" time is what a zone's clocks show, counted in milliseconds as though the zone were UTC.

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
const WEEK = 7 * DAY;

/** No zone changes its clocks twice in a week, so a week is two offsets and a moment. */
interface WeekOfOffsets {
  readonly before: number;
  readonly after: number;
  readonly changeAt: number;
}

const zones = new Map<string, (time: number) => number>();

/** Milliseconds by which the zone's clocks are ahead of UTC at an instant. */
export function offsetAt(time: number, zone: string): number {
  if (zone === "UTC") return 0;
  let lookUp = zones.get(zone);
  if (!lookUp) zones.set(zone, (lookUp = cachedOffsets(zone)));
  return lookUp(time);
}

/** Intl takes microseconds a call, too slow for every bar. */
function cachedOffsets(zone: string): (time: number) => number {
  const format = offsetFormat(zone);
  const ask = (time: number) => {
    const [, sign, hours = 0, minutes = 0] =
      /GMT([+-])(\d\d):(\d\d)/.exec(format.format(time)) ?? [];
    return (sign === "-" ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
  };
  const weeks = new Map<number, WeekOfOffsets>();
  let [latestIndex, week]: [number, WeekOfOffsets | undefined] = [NaN, undefined];
  return (time) => {
    const index = Math.floor(time / WEEK);
    if (index !== latestIndex) week = weeks.get((latestIndex = index));
    if (!week) {
      let [early, late] = [index * WEEK, (index + 1) * WEEK];
      const [before, after] = [weeks.get(index - 1)?.after ?? ask(early), ask(late)];
      while (before !== after && late - early > 1) {
        const middle = Math.floor((early + late) / 2);
        if (ask(middle) === before) early = middle;
        else late = middle;
      }
      weeks.set(index, (week = { before, after, changeAt: late }));
    }
    return time < week.changeAt ? week.before : week.after;
  };
}

function offsetFormat(zone: string): Intl.DateTimeFormat {
  try {
    return new Intl.DateTimeFormat("en-US", { timeZone: zone, timeZoneName: "longOffset" });
  } catch {
    throw new InputError(
      `"${zone}" is not a time zone. Give an IANA name, such as America/New_York or UTC.`,
    );
  }
}

export const wallOf = (time: number, zone: string) => time + offsetAt(time, zone);

export const startOfDay = (wall: number) => Math.floor(wall / DAY) * DAY;

/** 0 is Sunday. */
export const weekdayOf = (wall: number) => (((Math.floor(wall / DAY) + 4) % 7) + 7) % 7;

/** The instant at which a zone's clocks show `wall`. Around a clock change, the later reading. */
export function instantOf(wall: number, zone: string): number {
  const [before, after] = [offsetAt(wall - DAY, zone), offsetAt(wall + DAY, zone)];
  if (before === after) return wall - before;
  return offsetAt(wall - after, zone) === after ? wall - after : wall - before;
}

/** Midnight of a calendar date as a wall time, or NaN if there is no such date. January is 1. */
export function wallOfDate(year: number, month: number, day: number): number {
  const wall = Date.UTC(year, month - 1, day);
  const exists =
    month >= 1 && month <= 12 && day >= 1 && (day <= 28 || wall < Date.UTC(year, month));
  return exists && year >= 1000 ? wall : NaN;
}

let lastDay = NaN;
let lastDate = "";

/** YYYY-MM-DD. */
export function dateOfWall(wall: number): string {
  const day = startOfDay(wall);
  if (day !== lastDay) [lastDay, lastDate] = [day, new Date(day).toISOString().slice(0, 10)];
  return lastDate;
}

/** YYYY-MM-DD in the zone. */
export const dateInZone = (time: number, zone: string) => dateOfWall(wallOf(time, zone));

const twoDigits = Array.from({ length: 60 }, (_, value) => String(value).padStart(2, "0"));
const clock = (span: number) =>
  `${twoDigits[Math.floor(span / HOUR)]}:${twoDigits[Math.floor(span / MINUTE) % 60]}`;

/** ISO 8601 to the second, with the zone's offset: `2024-04-23T15:30:00-04:00`, or `…Z` in UTC. */
export function isoInZone(time: number, zone: string): string {
  const offset = offsetAt(time, zone);
  const wall = time + offset;
  const sinceMidnight = wall - startOfDay(wall);
  const seconds = twoDigits[Math.floor(sinceMidnight / 1000) % 60];
  const suffix = zone === "UTC" ? "Z" : (offset < 0 ? "-" : "+") + clock(Math.abs(offset));
  return `${dateOfWall(wall)}T${clock(sinceMidnight)}:${seconds}${suffix}`;
}

const BOUND =
  /^(\d{4})-(\d\d)-(\d\d)(?:[T ]([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(Z|[+-]\d\d:\d\d)?)?$/;

/** An inclusive bound on bars' stamps. A date alone, as the upper bound, covers its whole day. */
export function parseBound(
  text: string,
  zone: string,
  side: "from" | "to",
  name = `--${side}`,
): number {
  const [, year, month, day, hour, minute, second = 0, offset] = BOUND.exec(text) ?? [];
  const midnight = wallOfDate(Number(year), Number(month), Number(day));
  if (Number.isNaN(offset ? midnight + Date.parse(text) : midnight)) {
    throw new InputError(
      `${name} "${text}" is not a date. Write it as 2024-04-23 or 2024-04-23T15:30.`,
    );
  }
  if (offset) return Date.parse(text);
  if (!hour) return side === "to" ? instantOf(midnight + DAY, zone) - 1 : instantOf(midnight, zone);
  const wall = midnight + Number(hour) * HOUR + Number(minute) * MINUTE + Number(second) * 1000;
  return instantOf(wall, zone);
}
