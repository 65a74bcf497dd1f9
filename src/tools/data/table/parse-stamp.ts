import type { DataOptions } from "../data-options.js";
import { DAY, HOUR, instantOf, MINUTE, wallOfDate } from "../zoned-time.js";
import { keyOf } from "./column-names.js";
import { parseIsoStamp, type Stamp } from "./parse-iso-stamp.js";

export type DateOrder = NonNullable<DataOptions["dateOrder"]>;

const CLOCK = /(?<![\d:])(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*(?:([ap])\.?m\b\.?)?/i;
const ZONE =
  /^\s*(?:(?:GMT|UTC)?([+-])(\d\d?):?(\d\d)?|((?:US|America|Europe|Asia|Australia)\/\w+|[a-z]{1,4})\b)?/i;
/** Hours ahead of UTC. CST and IST each name several zones, so they are not read. */
// biome-ignore format: a table reads best in rows
const ABBREVIATIONS: Record<string, number> = {
  z: 0, utc: 0, gmt: 0, uhr: NaN, est: -5, edt: -4, cdt: -5, pst: -8, pdt: -7,
  bst: 1, cet: 1, mez: 1, cest: 2, mesz: 2, hkt: 8, sgt: 8, jst: 9, kst: 9,
};
const COMPACT = /^((?:19|20)\d\d)(\d\d)(\d\d)(?:[T ]?(\d\d)(\d\d)(?:(\d\d)(?:\d{3})?)?(Z?))?$/;
/** The spreadsheets' number for 1970-01-01. */
const SERIAL_EPOCH = 25_569;
const LONGEST = 80;

/** `order` matters only for a date of three numbers, none of which is a leading four-digit year. */
export function parseStamp(cell: string, order: DateOrder): Stamp {
  if (cell.length > LONGEST) return { wall: NaN, offset: NaN };
  const iso = { wall: NaN, offset: NaN };
  if (cell[4] === "-" && parseIsoStamp(Buffer.from(cell), 0, cell.length, iso)) return iso;
  const text = cell
    .normalize("NFKC")
    .replace(/^(\d{8})\.0$/, "$1")
    .replace(/^(\d{4})(\d\d)(\d\d)(?= +\d+:)/, "$1-$2-$3")
    .replace(/(上午|午前|오전) ?([\d:]+)/, " $2 am")
    .replace(/(下午|晚上|午後|오후) ?([\d:]+)/, " $2 pm")
    .replace(COMPACT, (_, year, month, day, hour, minute, second = "00", zone) =>
      hour
        ? `${year}-${month}-${day} ${hour}:${minute}:${second}${zone}`
        : `${year}-${month}-${day}`,
    );
  if (/^\d+([.,]\d+)?$/.test(text)) return numericStamp(Number(text.replace(",", ".")));

  const clock = CLOCK.exec(text);
  if (!clock) return { wall: parseDate(text, order), offset: NaN };
  const after = text.slice(clock.index + clock[0].length);
  const [zone = "", sign, hours, minutes = 0, name] = ZONE.exec(after) ?? [];
  const date = `${text.slice(0, clock.index).replace(/(?<=\d)T$/, "")} ${after.slice(zone.length)}`;
  const wall = parseDate(date, order) + sinceMidnight(clock);
  if (sign) {
    return { wall, offset: Number(`${sign}1`) * (Number(hours) * HOUR + Number(minutes) * MINUTE) };
  }
  if (!name || Number.isNaN(wall)) return { wall, offset: NaN };
  if (name === "ET" || name.includes("/")) {
    return { wall, offset: wall - instantOf(wall, name === "ET" ? "America/New_York" : name) };
  }
  const ahead = ABBREVIATIONS[name.toLowerCase()];
  return ahead === undefined ? { wall: NaN, offset: NaN } : { wall, offset: ahead * HOUR };
}

/** Whether the cell is a date under any order. */
export const isStamp = (cell: string) =>
  /\p{N}/u.test(cell) &&
  (["dmy", "mdy"] as const).some((order) => !Number.isNaN(parseStamp(cell, order).wall));

/** Whether the cell is a date that could not be taken for a number. */
export const isWrittenDate = (cell: string) => !/^\d+([.,]\d+)?$/.test(cell) && isStamp(cell);

/** A spreadsheet's serial date, or an epoch. */
function numericStamp(value: number): Stamp {
  if (value < 10_000 || value >= 80_000) return { wall: parseEpoch(value), offset: 0 };
  return { wall: Math.round(((value - SERIAL_EPOCH) * DAY) / 1000) * 1000, offset: NaN };
}

/** An epoch in the one unit that puts it between 1973 and 2100, or NaN. */
export function parseEpoch(value: number): number {
  const time =
    value < 1e11 ? value * 1e3 : value < 1e14 ? value : value / (value < 1e17 ? 1e3 : 1e6);
  return time >= 1e11 && time < 4.1e12 ? Math.round(time) : NaN;
}

function sinceMidnight([, hours, minutes, seconds = "0", half]: RegExpExecArray): number {
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const span = hour * HOUR + Number(minutes) * MINUTE + Number(seconds.replace(",", ".")) * 1000;
  return span <= DAY && Number(minutes) < 60 ? Math.round(span) : NaN;
}

function parseDate(text: string, order: DateOrder): number {
  const numbers = text.match(/\d+/g) ?? [];
  const words = (text.match(/\p{L}{3,}/gu) ?? []).map(keyOf);
  if (words.some((word) => !calendarWords().has(word))) return NaN;
  // "mar" is also a weekday in French and Spanish, and a weekday comes before the month.
  const month = words.map((word) => calendarWords().get(word)).findLast(Boolean);
  const [first = "", second = "", third = ""] = numbers;
  if (month && numbers.length === 2) {
    const [day, year] = first.length === 4 ? [second, first] : [first, second];
    return wallOfDate(fullYear(year), month, Number(day));
  }
  if (numbers.length !== 3) return NaN;
  const yearFirst = first.length === 4 || (order === "ymd" && third.length < 4);
  if (yearFirst) return wallOfDate(fullYear(first), Number(second), Number(third));
  const [day, monthNumber] = order === "mdy" ? [second, first] : [first, second];
  return order === "ymd" ? NaN : wallOfDate(fullYear(third), Number(monthNumber), Number(day));
}

function fullYear(digits: string): number {
  const year = Number(digits);
  if (digits.length === 2) return year + (year < 69 ? 2000 : 1900);
  return year >= 1800 && year < 2200 ? year : NaN;
}

let words: Map<string, number> | undefined;

/** Months by name, and weekdays as 0, in the common European languages. */
function calendarWords(): Map<string, number> {
  if (words) return words;
  words = new Map(Object.entries({ sep: 9, sept: 9, mrz: 3, tues: 0, thur: 0, thurs: 0 }));
  for (const locale of ["en", "de", "fr", "es", "it", "pt", "nl"]) {
    for (const style of ["long", "short"] as const) {
      const months = new Intl.DateTimeFormat(locale, { month: style, timeZone: "UTC" });
      const weekdays = new Intl.DateTimeFormat(locale, { weekday: style, timeZone: "UTC" });
      for (let index = 0; index < 12; index++) {
        const weekday = keyOf(weekdays.format(index * DAY));
        words.set(weekday, words.get(weekday) ?? 0);
        words.set(keyOf(months.format(Date.UTC(2001, index))), index + 1);
      }
    }
  }
  return words;
}
