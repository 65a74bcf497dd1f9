import { InputError } from "../../../errors.js";
import { counted, someOf } from "../notices.js";
import { type Names, snakeCase } from "./column-names.js";
import { readStamps, UNREADABLE } from "./read-stamps.js";
import { type DateMeaning, stampColumns } from "./stamp-columns.js";
import { cellError, columnsNamed, missingColumn, type Table, textAt, understand } from "./table.js";

/** The rows that have a date, with their stamps. Rows without one are left out and reported. */
export function datedRows(whole: Table, names: Names, meaning: DateMeaning = "time") {
  const label = meaning === "published" ? "time" : meaning;
  const { date, clock } = stampColumns(whole, names, meaning) ?? blankColumn(whole, names, label);
  understand(whole, date, label);
  if (clock !== undefined) understand(whole, clock, "time of day");
  const all = readStamps(whole, date, { clock });
  const { grid, rows, file, headers } = whole;
  const fitsHeader = rows[0]! >= grid.evenFrom && grid.width(rows[0]!) <= headers.length;
  if (fitsHeader && !all.wall.includes(NaN)) return { table: whole, stamps: all };

  const undated: string[] = [];
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index]!;
    if (Number.isNaN(all.wall[index])) undated.push(String(row + 1));
    else refuseLongRow(whole, row);
  }
  if (undated.length === 0) return { table: whole, stamps: all };

  whole.notices.add(
    file,
    `${counted(undated.length, "undated row")} left out (row ${someOf(undated)}).`,
  );
  const isDated = (_: number, index: number) => !Number.isNaN(all.wall[index]);
  return {
    table: { ...whole, rows: rows.filter(isDated) },
    stamps: { wall: all.wall.filter(isDated), offset: all.offset.filter(isDated) },
  };
}

export function refuseLongRow({ grid, headers, file }: Table, row: number): void {
  if (grid.width(row) <= headers.length || !grid.cells(row).slice(headers.length).some(Boolean))
    return;
  throw new InputError(
    `${file}, row ${row + 1} has more cells than the header. Put quotes round a cell that holds "${grid.delimiter}".`,
  );
}

/** Where no column holds dates, a well-named one may be empty. Anything else is refused. */
function blankColumn(table: Table, names: Names, label: string): { date: number; clock?: number } {
  const [date] = columnsNamed(table.headers, names);
  if (date === undefined) throw missingColumn(table, `the ${label}`, snakeCase(label));
  const row = table.rows.find((each) => textAt(table, each, date) !== undefined);
  if (row !== undefined) throw cellError(table, row, date, UNREADABLE);
  return { date };
}
