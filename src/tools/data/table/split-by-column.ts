import { type Table, textAt } from "./table.js";

/**
 * The table's rows by the names that a column gives them; "" gathers the rows with none. Spellings
 * that differ only in case, width or a final stop are one group, under the commonest.
 */
export function splitByColumn(
  table: Table,
  column: number,
  namesIn: (cell: string, rows: readonly number[]) => string[],
): Map<string, Table> {
  const rowsByCell = new Map<string, number[]>();
  for (let at = 0; at < table.rows.length; at++) {
    const row = table.rows[at]!;
    const cell = table.grid.cell(row, column);
    if (!rowsByCell.get(cell)?.push(row)) rowsByCell.set(cell, [row]);
  }
  // Files that were joined repeat their header.
  rowsByCell.delete(table.headers[column] || "\n");

  const alike = new Map<string, { name: string; rows: number[] }[]>();
  for (const [cell, rows] of rowsByCell) {
    // NA and NAN are tickers as well as blanks.
    const text = /^NAN?$/.test(cell) ? cell : textAt(table, rows[0]!, column);
    const names = text ? namesIn(text, rows) : [];
    for (const name of names.length > 0 ? new Set(names) : [""]) {
      const key = name.normalize("NFKC").toLowerCase().replace(/\.$/, "");
      if (!alike.get(key)?.push({ name, rows })) alike.set(key, [{ name, rows }]);
    }
  }
  return new Map(
    [...alike.values()].map((spellings) => {
      const { name } = spellings.reduce((a, b) => (b.rows.length > a.rows.length ? b : a));
      const rows = new Int32Array(
        spellings.length > 1 ? spellings.flatMap(({ rows }) => rows) : spellings[0]!.rows,
      );
      return [name, { ...table, rows: spellings.length > 1 ? rows.sort() : rows }];
    }),
  );
}
