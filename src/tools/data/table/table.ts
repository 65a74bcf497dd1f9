import { InputError } from "../../../errors.js";
import type { DataOptions } from "../data-options.js";
import type { Notices } from "../notices.js";
import { keyOf, type Names, withoutRemark } from "./column-names.js";
import type { Grid } from "./grid.js";

/** Some rows of a file, under their headers. */
export interface Table {
  /** The file's name in messages. */
  readonly file: string;
  readonly grid: Grid;
  readonly headers: readonly string[];
  /** Rows of the grid. */
  readonly rows: Int32Array;
  /** The whole file's rows, which settle how its dates and numbers are written. */
  readonly allRows: Int32Array;
  /** Whose rows these are. Absent where they are market-wide. */
  readonly symbol?: string;
  /** The rows of labels just above and below the header, where there are any. */
  readonly beside: readonly (readonly string[] | undefined)[];
  /** Whether one of those rows named the symbols, as yfinance's does. */
  readonly hasTickerRow?: boolean;
  readonly options: DataOptions;
  readonly notices: Notices;
  /** What each header was taken to mean, filled in as the table is read. */
  readonly understood: Map<string, string>;
}

/** Every row from `first` up to `end`. */
export function rowRange(first: number, end: number): Int32Array {
  const rows = new Int32Array(end - first);
  for (let at = 0; at < rows.length; at++) rows[at] = first + at;
  return rows;
}

/** The columns that go by any of the names, the best match first. */
export function columnsNamed(headers: readonly string[], names: Names): number[] {
  const ranked: { column: number; rank: number }[] = [];
  headers.forEach((header, column) => {
    if (!header) return;
    const exact = names.indexOf(keyOf(header));
    const loose = names.indexOf(keyOf(withoutRemark(header)));
    if (exact >= 0 || loose >= 0) ranked.push({ column, rank: exact >= 0 ? exact : loose + 0.5 });
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ column }) => column);
}

/** Finds the column with a meaning, and records that it was understood so. */
export function columnFor(table: Table, meaning: string, names: Names): number | undefined {
  const [best, rival] = columnsNamed(table.headers, names);
  if (best === undefined) return undefined;
  const header = table.headers[best]!;
  if (rival !== undefined && keyOf(table.headers[rival]!) === keyOf(header))
    throw repeatedHeader(table, header);
  return understand(table, best, meaning);
}

export function understand(table: Table, column: number, meaning: string): number {
  table.understood.set(headerOf(table, column), meaning);
  return column;
}

export const headerOf = (table: Table, column: number) =>
  table.headers[column] || `column ${column + 1}`;

/** The named columns that nothing has claimed yet, other than by the given meanings. */
export const unclaimedColumns = (table: Table, ...meanings: string[]) =>
  [...table.headers.keys()].filter((column) => {
    const header = table.headers[column]!;
    const claim = table.understood.get(header);
    return header && !/^unnamed/i.test(header) && (!claim || meanings.includes(claim));
  });

/** As programs and spreadsheets write no value. Bloomberg adds a reason, as in `#N/A N/A`. */
const BLANK =
  /^(|[-–—.]+|null|none|nil|nan|nat|[@<]?n\/?a>?|n\.a\.?|\\N|#[a-z/0]+[!?]?|#n\/a .*|\$\$ER:.*)$/i;

export const isBlank = (cell: string) => BLANK.test(cell);

/** A cell as text, without the marks that keep a spreadsheet from running it or dropping its zeros. */
export function textAt({ grid }: Table, row: number, column?: number): string | undefined {
  const cell = column === undefined ? "" : grid.cell(row, column);
  return isBlank(cell) ? undefined : cell.replace(/^'(?=\s*[=+\-@]|\d+$)|^="(\d+)"$/, "$1");
}

/** Works something out once for each column of a file, however many symbols share the file. */
export function oncePerColumn<Result>(work: (table: Table, column: number) => Result) {
  const files = new WeakMap<Table["allRows"], Map<number, Result>>();
  return (table: Table, column: number): Result => {
    const known = files.get(table.allRows) ?? new Map<number, Result>();
    if (!known.has(column)) files.set(table.allRows, known.set(column, work(table, column)));
    return known.get(column)!;
  };
}

const SAMPLE = 20;

/** The first cells of a column that hold something. */
export const sampleOf = oncePerColumn(({ grid, allRows }, column): readonly string[] => {
  const sample: string[] = [];
  for (let index = 0; index < allRows.length && sample.length < SAMPLE; index++) {
    const cell = grid.cell(allRows[index]!, column);
    if (!isBlank(cell)) sample.push(cell);
  }
  return sample;
});

/** Whether most of a column's first cells pass a test. */
export function mostly(table: Table, column: number, test: (cell: string) => boolean): boolean {
  const sample = sampleOf(table, column);
  return 2 * sample.filter(test).length > sample.length;
}

/** Whether the first rows hold few distinct values in a column. */
export const repeats = oncePerColumn(({ grid, allRows }, column) => {
  const cells = Array.from(allRows.subarray(0, 200), (row) => grid.cell(row, column));
  return 3 * new Set(cells).size <= 2 * cells.length;
});

export function cellError(table: Table, row: number, column: number, problem: string): InputError {
  const cell = JSON.stringify(table.grid.cell(row, column).slice(0, 60));
  return new InputError(
    `${table.file}, row ${row + 1}, ${headerOf(table, column)}: ${cell} ${problem}`,
  );
}

export const repeatedHeader = ({ file }: Table, header: string) =>
  new InputError(`${file} has two columns headed "${header}". Rename or remove one.`);

export function missingColumn(table: Table, what: string, example: string): InputError {
  const found = table.headers.filter(Boolean).slice(0, 20).join(", ").slice(0, 300);
  return new InputError(
    `${table.file} has no column for ${what}. Head one "${example}". Its columns are: ${found}.`,
  );
}
