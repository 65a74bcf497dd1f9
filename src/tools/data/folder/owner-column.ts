import { PERIOD_END } from "../records/read-filings.js";
import { EX_DATE } from "../records/read-ex-dates.js";
import { longFormColumns } from "../records/named-numbers.js";
import {
  DATE,
  names,
  RELEASED,
  SECTOR,
  SECURITY_ID,
  SUMMARY,
  SYMBOL,
  TITLE,
} from "../table/column-names.js";
import { isWrittenDate } from "../table/parse-stamp.js";
import { partitionColumn } from "../table/partition-column.js";
import { holdsNumbers } from "../table/read-numbers.js";
import { stampColumns } from "../table/stamp-columns.js";
import { columnFor, columnsNamed, isBlank, mostly, type Table } from "../table/table.js";
import { rootOf, symbolsInCell, TICKER } from "../table/tickers.js";
import { isTagged, type Kind } from "./kinds.js";
import type { DataFile } from "./list-files.js";

/** The periods and forms of statements, which tell one company's rows apart. */
const PERIOD_LABEL = /^(fy|[qh]\d|\d+m|annual|quarterly|ttm|\d+-[kqf].*)$/i;
/** Their cells can equal a ticker: NYT is a source, USD a currency and ICE an exchange. */
const NEVER_OWNERS = names(
  "source publisher provider site author broker exchange currency country",
);

/**
 * The column that says whose each row is. In order, the evidence is: cells that name symbols with
 * prices, a header such as "ticker", one such as "isin", and cells that tell rows of one date apart.
 */
export function ownerColumn(
  table: Table,
  kind: Kind,
  file: DataFile,
  priced: readonly string[],
): number | undefined {
  if (kind === "sectors") return columnFor(table, "sector", SECTOR) ?? byPartition(table, kind);
  const named = columnsNamed(table.headers, SYMBOL);
  const expected = file.owner && file.kind && kind !== "macro" ? [file.owner] : priced;
  const matching = kind === "prices" ? [] : byMatch(table, expected);
  // Such a header outranks cells that only happen to match, as a code of F or a rating of A does.
  const plain = named.filter(
    (column) => /symbol|ticker/i.test(table.headers[column]!) && !holdsNumbers(table, column),
  );
  if (kind === "datasets" && file.owner) return plain[0];
  const isMatch = (column: number) => matching.includes(column);
  const found =
    plain.find(isMatch) ??
    (matching.length > 0 ? (plain[0] ?? named.find(isMatch) ?? matching[0]) : undefined) ??
    // In a table of any kind, a "code" is seldom a security's.
    columnFor(
      table,
      "symbol",
      SYMBOL.filter((name) => kind !== "datasets" || name !== "code"),
    );
  if (found !== undefined) return found;

  const isNamedByFile = (file.owner ?? file.guess) !== undefined;
  if (isNamedByFile && kind !== "prices" && kind !== "macro") return undefined;
  const id = isNamedByFile ? undefined : byIdName(table, kind);
  if (id !== undefined || isTagged(kind) || kind === "instruments" || kind === "universe")
    return id;

  const column = byPartition(table, kind);
  if (column === undefined || kind === "macro") return column;
  // In AAPL.csv, a column of vendors or sides names no other symbol.
  const isOneSymbol = file.kind ? file.owner : file.guess;
  const isName = (cell: string) => !PERIOD_LABEL.test(cell) && (!isOneSymbol || TICKER.test(cell));
  return mostly(table, column, isName) ? column : undefined;
}

/** The columns of symbols that name any of the given ones, the one with most such rows first. */
function byMatch(table: Table, symbols: readonly string[]): number[] {
  const roots = new Set(symbols.map(rootOf));
  const isKnown = (symbol: string) => roots.has(rootOf(symbol));
  const isSymbol = (symbol: string) =>
    TICKER.test(symbol) || /^[a-z]{1,5}$/.test(symbol) || isKnown(symbol);
  const others = columnsNamed(table.headers, [...TITLE, ...SUMMARY, ...NEVER_OWNERS]);
  const hits = table.headers.map((_, column) => {
    if (others.includes(column) || mostly(table, column, isWrittenDate)) return 0;
    if (!mostly(table, column, (cell) => symbolsInCell(cell).every(isSymbol))) return 0;
    const cells = Array.from(table.rows, (row) => table.grid.cell(row, column));
    const distinct = [...new Set(cells)].filter((cell) => !isBlank(cell));
    // A figure can equal a numeric symbol by chance, but a column of them has one width and repeats.
    const isFigure =
      holdsNumbers(table, column) &&
      !(
        distinct.every((cell) => /^\d{4,}$/.test(cell) && cell.length === distinct[0]!.length) &&
        (2 * distinct.length <= cells.length ||
          2 * distinct.filter(isKnown).length >= distinct.length)
      );
    if (isFigure) return 0;
    const known = new Set(distinct.filter((cell) => symbolsInCell(cell).some(isKnown)));
    return cells.filter((cell) => known.has(cell)).length;
  });
  return [...hits.keys()].filter((column) => hits[column]).sort((a, b) => hits[b]! - hits[a]!);
}

function byIdName(table: Table, kind: Kind): number | undefined {
  const { grid, rows, headers, options } = table;
  const tickers = columnsNamed(headers, kind === "prices" ? ["name"] : []).filter((column) =>
    mostly(table, column, (cell) => TICKER.test(cell)),
  );
  // One id throughout only serves to name prices that nothing else names.
  const least = kind === "prices" && options.symbols?.length !== 1 ? 1 : 2;
  return [...tickers, ...columnsNamed(headers, SECURITY_ID)].find((column) => {
    const cells = Array.from(rows, (row) => grid.cell(row, column));
    const { size } = new Set(cells.filter((cell) => !isBlank(cell)));
    return size >= least && (!holdsNumbers(table, column) || 2 * size <= rows.length);
  });
}

function byPartition(table: Table, kind: Kind): number | undefined {
  const dates = kind === "prices" ? DATE : [...PERIOD_END, ...EX_DATE, ...DATE, ...RELEASED];
  const stamp = stampColumns(table, dates, "time");
  if (!stamp) return undefined;
  // Two versions of one period differ in their release.
  const releases = kind === "macro" ? columnsNamed(table.headers, RELEASED) : [];
  const name = kind === "prices" ? undefined : longFormColumns(table)?.name;
  const key = [stamp.date, stamp.clock, name, ...releases];
  return partitionColumn(
    table,
    key.filter((column) => column !== undefined),
  );
}
