import { HOUR, MINUTE, wallOfDate } from "../zoned-time.js";

/** A date and time as written. `wall` is NaN if it is none; `offset` is NaN if it names no zone. */
export interface Stamp {
  wall: number;
  offset: number;
}

const [DASH, COLON, PLUS, POINT, SPACE, T, Z, ZERO] = [45, 58, 43, 46, 32, 84, 90, 48];

let lastDate = NaN;
let lastMidnight = NaN;

/**
 * The fast path for long files: `2024-01-31[T09:30[:00[.000]][Z|±05:00]]`, read where it lies into a
 * reused stamp. False for any other shape, which `parseStamp` then reads.
 */
export function parseIsoStamp(bytes: Uint8Array, start: number, end: number, into: Stamp): boolean {
  if (end - start < 10) return false;
  if (bytes[start + 4] !== DASH || bytes[start + 7] !== DASH) return false;
  const year = pair(bytes, start, 21) * 100 + pair(bytes, start + 2, 99);
  const month = pair(bytes, start + 5, 12);
  const day = pair(bytes, start + 8, 31);
  const date = year * 10_000 + month * 100 + day;
  if (date !== lastDate) {
    lastDate = date;
    lastMidnight = year >= 1800 ? wallOfDate(year, month, day) : NaN;
  }
  into.wall = lastMidnight;
  into.offset = NaN;

  let at = start + 10;
  if (at + 6 <= end && (bytes[at] === T || bytes[at] === SPACE)) {
    into.wall += hoursAndMinutes(bytes, at + 1);
    at += 6;
    if (at + 3 <= end && bytes[at] === COLON) {
      into.wall += pair(bytes, at + 1, 59) * 1000;
      at += 3;
      if (at + 4 <= end && bytes[at] === POINT) {
        into.wall += pair(bytes, at + 1, 99) * 10 + (pair(bytes, at + 2, 99) % 10);
        for (at += 4; at < end && bytes[at] === ZERO; ) at++;
      }
    }
    const sign = at < end ? bytes[at] : 0;
    if (at + 1 === end && sign === Z) {
      into.offset = 0;
      at = end;
    } else if (at + 6 === end && (sign === PLUS || sign === DASH)) {
      into.offset = (sign === PLUS ? 1 : -1) * hoursAndMinutes(bytes, at + 1);
      if (!Number.isNaN(into.offset)) at = end;
    }
  }
  return at === end && !Number.isNaN(into.wall);
}

const hoursAndMinutes = (bytes: Uint8Array, at: number) =>
  bytes[at + 2] === COLON ? pair(bytes, at, 23) * HOUR + pair(bytes, at + 3, 59) * MINUTE : NaN;

function pair(bytes: Uint8Array, at: number, most: number): number {
  const tens = bytes[at]! - ZERO;
  const units = bytes[at + 1]! - ZERO;
  const value = tens * 10 + units;
  return tens >= 0 && units >= 0 && units <= 9 && value <= most ? value : NaN;
}
