import { type DecimalMark, isNumber, marksFitting, parseNumber } from "./parse-number.js";
import { cellError, isBlank, mostly, oncePerColumn, type Table } from "./table.js";

/** "Not meaningful", "not available" and the like, which as text could be tickers or words. */
export const isNoFigure = (cell: string) =>
  /^(n[./]?[mdvc]\.?|k\. ?a\.|missing|undefined|\?)$/i.test(cell);

/**
 * A column's numbers, NaN where a cell is blank. Anything else is refused, unless `lenient`.
 * The grid may share the array, so do not write to it.
 */
export function readNumbers(table: Table, column: number, { lenient = false } = {}): Float64Array {
  const { grid, rows } = table;
  const plain = plainNumbers(table, column);
  let values = plain;
  // Whole numbers need no mark, so it is settled only when a cell calls for it.
  let mark: DecimalMark | undefined;
  for (let index = 0; index < rows.length; index++) {
    if (!grid.mixesMarks(column, mark)) {
      if (rows[index]! >= grid.plainFrom(column)) break;
      index = nextNaN(plain, index);
    }
    if (index === rows.length) break;
    const row = rows[index]!;
    if (!Number.isNaN(plain[index]) && !grid.hasOtherMark(row, column, mark)) continue;
    const cell = grid.cell(row, column);
    if (isBlank(cell) || isNoFigure(cell)) continue;
    if (/\d[.,]|[.,]\d/.test(cell)) mark ??= decimalMarkOf(table, column, row);
    const value = parseNumber(cell, mark ?? ".");
    if (Number.isNaN(value) && !lenient) throw cellError(table, row, column, problemOf(cell));
    if (Object.is(value, plain[index])) continue;
    if (values === plain) values = plain.slice();
    values[index] = value;
  }
  return values;
}

/** What the grid read as it was indexed. Where the table is the whole file, nothing is copied. */
export function plainNumbers({ grid, rows, allRows }: Table, column: number): Float64Array {
  const all = grid.numbers(column);
  const [first = 0] = rows;
  const isWhole = rows === allRows && rows.at(-1) === first + rows.length - 1;
  if (all && isWhole) return all.subarray(first, first + rows.length);
  const values = new Float64Array(rows.length);
  for (let at = 0; at < rows.length; at++)
    values[at] = all && rows[at]! >= 0 ? all[rows[at]!]! : NaN;
  return values;
}

function nextNaN(values: Float64Array, from: number): number {
  let index = from;
  while (index < values.length && !Number.isNaN(values[index])) index++;
  return index;
}

const problemOf = (cell: string) =>
  isNumber(cell)
    ? "does not use the decimal mark of the rest of its column. Correct it."
    : "is not a number. Correct it or empty the cell.";

export const holdsNumbers = oncePerColumn((table, column) => mostly(table, column, isNumber));

const ROWS_OF_EVIDENCE = 2000;

/** The column's own cells decide, then the other columns', then the file's separator. */
function decimalMarkOf(table: Table, column: number, row: number): DecimalMark {
  const { decimal } = table.options;
  const own = markShownBy(table, column);
  if (own || decimal) return own ?? (decimal === "comma" ? "," : ".");
  const cell = table.grid.cell(row, column);
  const { delimiter } = table.grid;
  // Between commas a point is a decimal mark, unless a neighbour has a decimal comma in quotes.
  const usual = delimiter !== ";" && !cell.includes(",") ? "." : undefined;
  for (const other of table.headers.keys()) {
    const mark = markShownBy(table, other);
    if (mark && holdsNumbers(table, other) && (delimiter || !usual)) return mark;
  }
  if (usual || !isNumber(cell)) return ".";
  const remedy =
    "could have a decimal or a thousands mark. Pass --decimal point or --decimal comma.";
  throw cellError(table, row, column, remedy);
}

const markShownBy = oncePerColumn(({ grid, allRows }, column): DecimalMark | undefined => {
  const stride = Math.ceil(allRows.length / ROWS_OF_EVIDENCE);
  for (let index = 0; index < allRows.length; index += stride) {
    const cell = grid.cell(allRows[index]!, column);
    const marks = /[.,]/.test(cell) ? marksFitting(cell) : [];
    if (marks.length === 1) return marks[0];
  }
  return undefined;
});
