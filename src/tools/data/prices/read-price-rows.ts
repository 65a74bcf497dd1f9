import { InputError } from "../../../errors.js";
import { DATE, snakeCase, withoutRemark } from "../table/column-names.js";
import { holdsNumbers, readNumbers } from "../table/read-numbers.js";
import { datedRows } from "../table/dated-rows.js";
import type { Stamps } from "../table/read-stamps.js";
import {
  columnFor,
  columnsNamed,
  missingColumn,
  type Table,
  unclaimedColumns,
  understand,
} from "../table/table.js";
import { EXTRA_COLUMNS, PRICE_COLUMNS, type PriceField } from "./price-columns.js";
import { readSplits } from "./read-splits.js";
import { readSuspensions } from "./read-suspensions.js";
import { readVolume } from "./read-volume.js";

/** A symbol's rows in their files' order, with NaN for blanks. */
export interface PriceRows extends Stamps {
  readonly fields: Partial<Record<PriceField, Float64Array>> & { close: Float64Array };
  readonly extra: Record<string, Float64Array>;
  /** Whether the columns are laid out as yfinance writes them. */
  readonly fromYfinance: boolean;
  /** Whether the headers are in the script of mainland China. */
  readonly inChinese: boolean;
}

/** One symbol's tables as one list of rows. Prices and volume must be in all of them to count. */
export function readPriceRows(tables: readonly Table[]): PriceRows {
  const parts = tables.map(readTable);
  const first = parts[0]!;
  if (parts.length === 1) return first;
  const joined = (pick: (part: PriceRows) => ArrayLike<number> | undefined) => {
    const all = new Float64Array(parts.reduce((sum, part) => sum + part.wall.length, 0)).fill(NaN);
    parts.reduce((at, part) => (all.set(pick(part) ?? [], at), at + part.wall.length), 0);
    return all;
  };
  const fields: PriceRows["fields"] = { close: joined((part) => part.fields.close) };
  for (const field of Object.keys(PRICE_COLUMNS) as PriceField[]) {
    const holders = parts.filter((part) => part.fields[field]).length;
    const wanted = field === "dividend" || field === "split" ? 1 : parts.length;
    if (holders >= wanted) fields[field] ??= joined((part) => part.fields[field]);
    else if (holders > 0)
      tables[0]!.notices.add(
        tables[0]!.symbol!,
        `only some of its files have ${snakeCase(field)}, so it is not used.`,
      );
  }
  const extras = new Set(parts.flatMap((part) => Object.keys(part.extra)));
  return {
    wall: joined((part) => part.wall),
    offset: Float32Array.from(joined((part) => part.offset)),
    fields,
    extra: Object.fromEntries(
      [...extras].map((name) => [name, joined((part) => part.extra[name])]),
    ),
    fromYfinance: parts.every((part) => part.fromYfinance),
    inChinese: first.inChinese,
  };
}

function readTable(whole: Table): PriceRows {
  const { table: dated, stamps } = datedRows(whole, DATE);
  const claimed = new Set(columnsNamed(whole.headers, DATE));
  const table = {
    ...dated,
    headers: dated.headers.map((header, column) =>
      claimed.has(column) || whole.understood.get(header)?.startsWith("time") ? "" : header,
    ),
  };
  const find = (field: PriceField) => columnFor(table, snakeCase(field), PRICE_COLUMNS[field]);
  const closeColumn = find("close") ?? find("adjustedClose");
  if (closeColumn === undefined) throw missingColumn(whole, "the closing price", "close");
  const written = readNumbers(table, closeColumn);
  // CRSP marks a midpoint of bid and ask with a minus sign.
  const close = /^prc$/i.test(table.headers[closeColumn]!) ? written.map(Math.abs) : written;
  refuseShortRows(table, close);

  const fields: PriceRows["fields"] = { close };
  // Yahoo's page puts "0.25 Dividend" where an open would be, on a row with no close.
  const priced = close.includes(NaN)
    ? { ...table, rows: table.rows.map((row, index) => (Number.isNaN(close[index]) ? -1 : row)) }
    : table;
  for (const field of ["open", "high", "low", "adjustedClose", "dividend", "split"] as const) {
    const column = find(field);
    if (column === undefined) continue;
    const values =
      field === "split"
        ? readSplits(table, column)
        : readNumbers(field === "dividend" ? table : priced, column);
    if (field === "dividend" || values.some((value) => Math.abs(value) > 0)) fields[field] = values;
  }
  const volume = readVolume(priced, fields);
  if (volume) fields.volume = volume;

  const has = (...names: string[]) =>
    names.every((name) => columnsNamed(table.headers, [name]).length > 0);
  const fromYfinance = whole.hasTickerRow || has("dividends", "stocksplits");
  const extra = extraColumns(table);
  const suspended = readSuspensions(table, close);
  return {
    ...stamps,
    fields,
    extra: suspended ? { ...extra, suspended } : extra,
    fromYfinance,
    inChinese: has("收盘") || has("收盘价"),
  };
}

function extraColumns(table: Table): Record<string, Float64Array> {
  const extra = new Map<string, Float64Array>();
  for (const column of unclaimedColumns(table, "extra")) {
    const header = table.headers[column]!;
    const usual = Object.entries(EXTRA_COLUMNS).find(
      ([, names]) => columnsNamed([header], names).length > 0,
    );
    const short = snakeCase(withoutRemark(header));
    const name = usual?.[0] ?? (short in PRICE_COLUMNS ? snakeCase(header) : short);
    if (!name || extra.has(name) || !holdsNumbers(table, column)) continue;
    extra.set(name, readNumbers(table, understand(table, column, "extra"), { lenient: true }));
  }
  return Object.fromEntries(extra);
}

/** A lost cell would shift the rest of its row into the wrong columns. */
function refuseShortRows({ grid, rows, file, headers }: Table, close: Float64Array): void {
  if (rows[0]! >= grid.evenFrom) return;
  const needed = Math.max(
    ...columnsNamed(headers, [
      ...PRICE_COLUMNS.close,
      ...PRICE_COLUMNS.open,
      ...PRICE_COLUMNS.high,
      ...PRICE_COLUMNS.low,
      ...PRICE_COLUMNS.volume,
    ]),
  );
  const usual = Math.min(needed + 1, Math.max(grid.width(rows[0]!), grid.width(rows.at(-1)!)));
  for (let index = 0; index < rows.length; index++) {
    if (grid.width(rows[index]!) >= usual || Number.isNaN(close[index])) continue;
    throw new InputError(
      `${file}, row ${rows[index]! + 1} has fewer cells than the others. Complete it or remove it.`,
    );
  }
}
