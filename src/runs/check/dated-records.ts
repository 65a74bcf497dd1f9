import { jsonOrNothing } from "../../models/structured-output/find-json.js";
import { parseEpoch, parseStamp } from "../../tools/data/table/parse-stamp.js";
import type { Stamp } from "../../tools/data/table/parse-iso-stamp.js";

export interface Cell {
  /** Cells of one column hold the same kind of value. */
  readonly column: string;
  readonly value: unknown;
  set(value: unknown): void;
}

/** A row, a line or a JSON entry, with the dates that it holds and its other values. */
export interface FileRecord {
  readonly dates: string[];
  readonly cells: Cell[];
  remove(): void;
}

export interface ParsedFile {
  readonly records: FileRecord[];
  /** The file again, with whatever was set or removed. */
  readonly print: () => string;
}

/** More dates than this make a list of records, not one record. */
const MAX_DATES = 4;
const MAX_HEADER_LINES = 3;
const NUMBER = /^[+-]?\d+([.,]\d+)?$/;

/** A text's records, if it is JSON, JSON Lines or a table, and all that it says has a date. */
export function datedRecords(text: string): ParsedFile | undefined {
  // A bare number may be a date or a volume, so it counts only where no date is written out.
  for (const isDate of [isWrittenDate, isNumericDate]) {
    const parsed = jsonRecords(text, isDate) ?? lineRecords(text, isDate);
    if (parsed && parsed.records.length > 1) return parsed;
  }
  return undefined;
}

type IsDate = (text: string) => boolean;

const isNumericDate: IsDate = (text) =>
  /^(\d{8}|\d{10}|\d{13})$/.test(text) && readings(text).some(({ wall }) => wall > 9e11);

const isWrittenDate: IsDate = (text) =>
  !NUMBER.test(text) && /\d\D+\d/.test(text) && readings(text).some(({ wall }) => wall > -Infinity);

/** A date read month first and day first. A reading that is no date has NaN for its `wall`. */
export function readings(text: string): Stamp[] {
  if (/^\d{10,}$/.test(text)) return [0, 1].map(() => ({ wall: parseEpoch(+text), offset: 0 }));
  const monthFirst = parseStamp(text, "mdy");
  return [monthFirst, /^\d{4}/.test(text) ? monthFirst : parseStamp(text, "dmy")];
}

function lineRecords(text: string, isDate: IsDate): ParsedFile | undefined {
  const lines = text.match(/(?:"[^"]*"|[^\r\n])+|[\r\n]+/g) ?? [];
  const last = lines.findLast((line) => /\d/.test(line)) ?? "";
  const mark = ["\t", ";", ",", "|"].find((each) => last.replace(/"[^"]*"/g, "").includes(each));
  const field = mark
    ? new RegExp(`(?<=^|[${mark}])((?:"[^"]*"|[^${mark}])*)`)
    : /([^\s=:]+(?: ?\d*:\d[^\s=]*)?)/;
  // Fields lie at the odd places, between their separators.
  const rows = lines.map((line) => line.split(field));
  const records: FileRecord[] = [];
  let headers = 0;
  for (const [at, row] of rows.entries()) {
    if (/^\s*(#|$)/.test(lines[at]!)) continue;
    const record: FileRecord = {
      dates: [],
      cells: [],
      remove: () => void (rows[at] = rows[at + 1] = []),
    };
    for (let place = 1; place < row.length; place += 2) {
      const value = row[place]!.trim().replace(/^"(.*)"$/s, "$1");
      if (isDate(value)) record.dates.push(value);
      else if (/^\d\d?:\d\d/.test(value) && record.dates.length > 0)
        record.dates.push(`${record.dates.pop()} ${value}`);
      else
        record.cells.push({
          column: `${place}`,
          value: row[place],
          set: (to) => (row[place] = String(to)),
        });
    }
    if (record.dates.length > MAX_DATES) return undefined;
    if (record.dates.length > 0) records.push(record);
    else {
      const numeric = record.cells.some(({ value }) => NUMBER.test(String(value).trim()));
      if (numeric || records.length > 0 || ++headers > MAX_HEADER_LINES) return undefined;
    }
  }
  return { records, print: () => rows.flat().join("") };
}

type Branch = Record<string, unknown>;
const isBranch = (value: unknown): value is Branch => typeof value === "object" && value !== null;
const REMOVED = Symbol("removed");

function jsonRecords(text: string, isDate: IsDate): ParsedFile | undefined {
  const whole = jsonOrNothing(text);
  const root =
    whole ??
    jsonOrNothing(
      `[${text
        .trim()
        .split(/\s*\n\s*/)
        .join()}]`,
    );
  if (!isBranch(root) || !/^\s*[[{]/.test(text)) return undefined;

  const records: FileRecord[] = [];
  function gather(parent: Branch, key: string, column: string, into: FileRecord): void {
    const value = parent[key];
    if (!isBranch(value)) {
      if (isDate(String(value))) into.dates.push(String(value));
      else into.cells.push({ column, value, set: (to) => (parent[key] = to) });
      return;
    }
    for (const inner of Object.keys(value)) gather(value, inner, `${column}.${inner}`, into);
  }
  /** Whether everything in this branch is in a record, apart from labels such as a symbol. */
  function collect(branch: Branch): boolean {
    return Object.entries(branch).every(([key, value]) => {
      const remove = () => (branch[key] = REMOVED);
      const record: FileRecord = { dates: isDate(key) ? [key] : [], cells: [], remove };
      const keyed = record.dates.length > 0;
      const parts = isBranch(value) ? Object.values(value) : [value];
      const dated = parts.filter((part) => !isBranch(part) && isDate(String(part))).length;
      const isItem = isBranch(value)
        ? dated > 0 && !(Array.isArray(value) && dated === parts.length)
        : dated > 0 && Array.isArray(branch);
      if (keyed || isItem) gather(branch, key, "", record);
      if (record.dates.length > 0 && record.dates.length <= MAX_DATES) return records.push(record);
      return isBranch(value) ? collect(value) : typeof value === "string" && !Array.isArray(branch);
    });
  }
  // JSON.stringify leaves out a property whose value is a symbol.
  const kept = (_: string, value: unknown) =>
    Array.isArray(value) ? value.filter((item) => item !== REMOVED) : value;
  const print = () =>
    whole
      ? JSON.stringify(root, kept)
      : (kept("", root) as unknown[]).map((line) => `${JSON.stringify(line, kept)}\n`).join("");
  return { records: collect(root) ? records : [], print };
}
