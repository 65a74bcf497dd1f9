import { dateOfWall, startOfDay } from "../zoned-time.js";
import { dateOrderOf, needsOrder } from "./date-order-of.js";
import { parseIsoStamp, type Stamp } from "./parse-iso-stamp.js";
import { parseEpoch, parseStamp } from "./parse-stamp.js";
import { plainNumbers } from "./read-numbers.js";
import { cellError, isBlank, type Table } from "./table.js";

/** A column of `Stamp`s. */
export interface Stamps {
  readonly wall: Float64Array;
  readonly offset: Float32Array;
}

export const UNREADABLE =
  "is not a date that can be read. Write it as 2024-01-31 or 2024-01-31T15:30-05:00.";
const DAY_AND_CLOCK = /^(\S{8,10})[ T](\d\d?:\d\d[\d:.,+ -]*(?:[AP]M|Z)?|\d{6})$/;

/** NaN where a cell is blank or a label such as "Total". A garbled date is refused, unless `lenient`. */
export function readStamps(
  table: Table,
  column: number,
  { clock, lenient }: { clock?: number; lenient?: boolean } = {},
): Stamps {
  const { grid, rows } = table;
  const numbers = plainNumbers(table, column);
  const offset = new Float32Array(rows.length);
  if (clock === undefined && areMilliseconds(numbers)) return { wall: numbers, offset };

  const stamps = { wall: new Float64Array(rows.length), offset };
  const headers = `${table.headers[column]} ${table.headers[clock ?? column]}`;
  const unnamedOffset = /(\b|_)(utc|gmt)\b(?! ?[+-])/i.test(headers) ? 0 : NaN;
  const stamp: Stamp = { wall: NaN, offset: NaN };

  // A long file repeats its dates and its times of day, so each is read once.
  const readDate = (cell: string) =>
    parseStamp(cell, needsOrder(cell) ? dateOrderOf(table, column) : "dmy");
  const [dateOf, clockOf] = [remembered(readDate), remembered(readClock)];
  const setClock = (cell: string) => {
    const day = startOfDay(stamp.wall);
    if (Number.isNaN(day)) return;
    // The offset of "ET" or "US/Eastern" depends on the day.
    const read = /ET$|\//.test(cell) ? readClock(cell, day) : clockOf(cell);
    stamp.wall = day + read.wall;
    stamp.offset = read.offset;
  };

  for (let index = 0; index < rows.length; index++) {
    const row = rows[index]!;
    if (isEpoch(numbers[index]!)) {
      stamp.wall = parseEpoch(numbers[index]!);
      stamp.offset = 0;
    } else if (!parseIsoStamp(grid.bytes, grid.start(row, column), grid.end(row, column), stamp)) {
      stamp.wall = NaN;
    }
    if (Number.isNaN(stamp.wall)) {
      const cell = grid.cell(row, column);
      const [, day = cell, time] = DAY_AND_CLOCK.exec(cell) ?? [];
      ({ wall: stamp.wall, offset: stamp.offset } = day.length > 10 ? readDate(day) : dateOf(day));
      if (time) setClock(time);
      if (Number.isNaN(stamp.wall) && !lenient && isGarbled(table, row, cell)) {
        throw cellError(table, row, column, UNREADABLE);
      }
    }
    if (clock !== undefined && !Number.isNaN(stamp.wall)) {
      const time = grid.cell(row, clock);
      if (!isBlank(time)) setClock(time);
      if (Number.isNaN(stamp.wall)) throw cellError(table, row, clock, "is not a time of day.");
    }
    stamps.wall[index] = stamp.wall;
    stamps.offset[index] = Number.isNaN(stamp.offset) ? unnamedOffset : stamp.offset;
  }
  return stamps;
}

/**
 * Seconds, milliseconds, microseconds or nanoseconds since 2001. Numbers of other lengths may be
 * dates written as 20240131 or 202401311530.
 */
const isEpoch = (value: number) =>
  (value >= 1e9 && value < 4e9) ||
  (value >= 1e12 && value < 4e12) ||
  (value >= 1e15 && value < 4e15) ||
  (value >= 1e18 && value < 4e18);

/** Whether the numbers are instants as they stand. */
function areMilliseconds(numbers: Float64Array): boolean {
  for (let index = 0; index < numbers.length; index++) {
    const value = numbers[index]!;
    if (!(value >= 1e12 && value < 4e12 && Number.isInteger(value))) return false;
  }
  return true;
}

/** Meant for a date, unlike a label or a footer such as "Downloaded on 2024-01-31", alone on its row. */
function isGarbled({ grid }: Table, row: number, cell: string): boolean {
  const isFooter =
    /\p{L}{2}/u.test(cell) && grid.cells(row).filter(Boolean).length < 3 && cell.length > 20;
  const isAlone = grid.cells(row).filter(Boolean).length === 1;
  return /^\W*\d|\d:\d|\d{4}/.test(cell) && !isFooter && !isAlone;
}

function remembered(read: (text: string) => Stamp): (text: string) => Stamp {
  const known = new Map<string, Stamp>();
  return (text) => known.get(text) ?? known.set(text, read(text)).get(text)!;
}

/** The time since midnight in `15:30`, `3:30 PM`, `153000`, or a spreadsheet's fraction of a day. */
function readClock(cell: string, day = 0): Stamp {
  if (/^0[.,]\d+$/.test(cell)) {
    return { wall: Math.round(Number(cell.replace(",", ".")) * 86_400) * 1000, offset: NaN };
  }
  const digits = /^\d+$/.test(cell) && cell.padStart(cell.length > 4 ? 6 : 4, "0");
  const { wall, offset } = parseStamp(
    `${dateOfWall(day)} ${digits ? digits.match(/../g)!.join(":") : cell}`,
    "dmy",
  );
  return { wall: wall - day, offset };
}
