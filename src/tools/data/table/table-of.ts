import { InputError } from "../../../errors.js";
import { DATE, keyOf, type Names, SYMBOL, withoutRemark } from "./column-names.js";
import { MAX_COLUMNS } from "./grid-size.js";
import { Grid } from "./grid.js";
import { marksFitting } from "./parse-number.js";
import { isStamp, isWrittenDate } from "./parse-stamp.js";
import { isBlank, rowRange, type Table } from "./table.js";

const HEADER_WITHIN_ROWS = 60;
const DATES_WITHIN_ROWS = 5;

const isValue = (cell: string) => marksFitting(cell).length > 0 || isStamp(cell);

/**
 * Finds the header among a grid's first rows: the row of labels with the most of the `known` names.
 * `headers` is empty where the data has none.
 */
export function tableOf(
  written: Grid,
  known: Names,
  context: Pick<Table, "file" | "options" | "notices">,
): Table {
  const top = (grid: Grid, height: number) =>
    Array.from({ length: Math.min(grid.height, height) }, (_, row) => {
      if (grid.width(row) > MAX_COLUMNS) {
        throw new InputError(`${context.file} is over the limit of ${MAX_COLUMNS} columns.`);
      }
      return isPlainData(grid, row) ? undefined : grid.cells(row);
    });
  const datesAcross = top(written, DATES_WITHIN_ROWS).findIndex(isRowOfDates);
  const grid = datesAcross < 0 ? written : transposed(written, datesAcross);
  const lines = top(grid, HEADER_WITHIN_ROWS);

  const scores = lines.map((cells = []) => {
    const labels = cells.filter(Boolean);
    const named = new Set(
      labels.map((label) => keyOf(withoutRemark(label))).filter((key) => known.includes(key)),
    );
    // After "Date", 3M and 000001 are names of series.
    const isData = DATE.includes(keyOf(cells[0] ?? "")) ? isWrittenDate : isValue;
    let allowed = Math.max(1, named.size);
    if (labels.length < 2 || labels.some((label) => isData(label) && --allowed === 0)) return 0;
    return named.size * MAX_COLUMNS + labels.length;
  });
  const best = Math.max(0, ...scores);
  const header = best > 0 ? scores.indexOf(best) : -1;
  const headers = lines[header] ?? [];

  // Units, tickers and a second language may follow the header: labels, where the data has values.
  const dataFrom = lines.findIndex((cells, row) => row > header && !(cells && isSubheader(cells)));
  const isDated = known.includes("date");
  const first = Math.max(header + 1, isDated ? dataFrom : 0);
  lines.slice(header + 1, first).forEach(([label = "", ...rest] = [], index) => {
    const key = keyOf(label);
    if (header < 0 || SYMBOL.includes(key) || (!label && rest.every(isBlank))) return;
    // pandas puts the name of its index on a row of its own.
    if (DATE.includes(key)) headers[0] = label;
    else
      context.notices.add(
        context.file,
        `row ${header + 2 + index} is undated, and taken for part of the header.`,
      );
  });

  const rows = filledRows(grid, first);
  const beside = [lines[header - 1], header + 1 < first ? lines[header + 1] : undefined];
  return { ...context, grid, headers, rows, allRows: rows, beside, understood: new Map() };
}

/** A date and then numbers, as most rows are. A folder may have hundreds of files to look through. */
function isPlainData(grid: Grid, row: number): boolean {
  const [width, first] = [grid.width(row), grid.bytes[grid.start(row, 0)]!];
  for (let column = 1; column < width; column++) {
    if (Number.isNaN(grid.numbers(column)?.[row] ?? NaN)) return false;
  }
  return width > 1 && first >= 48 && first <= 57;
}

const isSubheader = (cells: string[]) =>
  cells.filter(Boolean).length < 2 ||
  cells.every((cell) => !isValue(cell) && cell.split(" ").length < 4);

/** Financial statements run their periods across the page. */
function isRowOfDates([label = "", ...cells]: string[] = []): boolean {
  const dates = cells.filter((cell) => cell && !/^ttm$/i.test(cell));
  return (
    /^(|name|item|metric|breakdown|date|period.*|fiscal.*|index)$/i.test(label) &&
    dates.length > 1 &&
    dates.every(isWrittenDate)
  );
}

function transposed(grid: Grid, top: number): Grid {
  const rows = grid
    .cells(top)
    .map((_, column) =>
      Array.from({ length: grid.height - top }, (_, row) => grid.cell(top + row, column)),
    );
  rows[0]![0] = "date";
  return Grid.ofRows(rows, grid.delimiter);
}

function filledRows(grid: Grid, first: number): Int32Array {
  const rows = rowRange(first, grid.height);
  const isFilled = (row: number) => !grid.isEmpty(row);
  const doubtful = rows.subarray(0, Math.max(0, grid.filledFrom - first));
  return doubtful.every(isFilled) ? rows : rows.filter(isFilled);
}
