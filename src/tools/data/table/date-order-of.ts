import type { DateOrder } from "./parse-stamp.js";
import { cellError, oncePerColumn, type Table } from "./table.js";

const THREE_NUMBERS =
  /^(?:\p{L}+[., ]+|[\d:]{4,8},? )?(\d\d?)([./ -]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)/u;

/** Whether `parseStamp` needs the order to read this cell. */
export const needsOrder = (cell: string) => THREE_NUMBERS.test(cell.normalize("NFKC"));

/** Day first or month first, from every date in the column. What they leave open is refused. */
export const dateOrderOf = oncePerColumn(settle);

function settle(table: Table, column: number): DateOrder {
  const [firsts, lasts] = [new Set<string>(), new Set<string>()];
  const example: Partial<Record<"dmy" | "mdy" | "open" | "dotted" | "any", number>> = {};
  let shortYears = true;
  let previous = "";
  for (const row of table.allRows) {
    // Most rows of an intraday file begin with the date of the row before.
    if (previous && table.grid.spells(previous, table.grid.start(row, column))) continue;
    const cell = table.grid.cell(row, column).normalize("NFKC");
    const [date = "", first, separator, second, last] = THREE_NUMBERS.exec(cell) ?? [];
    if (!first || !last) continue;
    previous = `${date} `;
    firsts.add(first);
    lasts.add(last);
    shortYears &&= last.length === 2 && first.length === 2 && Number(second) <= 12;
    example.any ??= row;
    if (Number(first) > 12) example.dmy ??= row;
    else if (Number(second) > 12) example.mdy ??= row;
    // No country writes the month first with dots.
    else if (separator === ".") example.dotted ??= row;
    else if (Number(first) !== Number(second)) example.open ??= row;
  }

  const { dmy, mdy, open, any = 0 } = example;
  const chosen = table.options.dateOrder;
  if (shortYears && chosen) return chosen;
  if (dmy !== undefined && mdy !== undefined) {
    const other = `"${table.grid.cell(dmy, column)}" in row ${dmy + 1}`;
    throw cellError(table, mdy, column, `has the month first, but ${other} has the day first.`);
  }
  // In 24/01/15, the number that changes less from row to row is the likelier year.
  if (shortYears && firsts.size <= lasts.size && [...lasts].every((last) => Number(last) <= 31)) {
    throw cellError(
      table,
      any,
      column,
      "could begin with the year. Pass --date-order dmy, mdy or ymd.",
    );
  }
  if (dmy !== undefined || mdy !== undefined) return dmy === undefined ? "mdy" : "dmy";
  if (chosen || open === undefined) return chosen ?? "dmy";
  const remedy =
    "could have the day or the month first. Pass --date-order dmy or --date-order mdy.";
  throw cellError(table, open, column, remedy);
}
