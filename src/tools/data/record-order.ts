import { InputError } from "../../errors.js";
import { fingerprint } from "../../fingerprint.js";
import { mapBars } from "./map-bars.js";
import type { Bars, Dated, Market, Observations } from "./market.js";

/**
 * One order for any set of records, however a `prepare` hook or a hand-built market lists them: by
 * the instant known, then by place in the file that they were read from, then by content.
 */
export function sortRecords<Item extends Dated>(items: readonly Item[]): Item[] {
  for (const item of items) requireInstant(item.knownAt, item);
  return items.toSorted(
    (a, b) =>
      a.knownAt - b.knownAt || place(a) - place(b) || (fingerprint(a) < fingerprint(b) ? -1 : 1),
  );
}

/** The names of series, in their file's order or else the alphabet's. */
export function sortNames(series: readonly [string, object][]): string[] {
  return series
    .toSorted(([a, first], [b, second]) => place(first) - place(second) || (a < b ? -1 : 1))
    .map(([name]) => name);
}

const places = new WeakMap<object, number>();
const place = (item: object) => places.get(item) ?? Number.MAX_SAFE_INTEGER;

/** A file that gives only the day still says, by its order, which story came after which. */
export function keepFileOrder(market: Market): Market {
  const { news, announcements, filings, macro, sectors, datasets } = market;
  const series = [[...macro.values()], [...sectors.values()]];
  for (const items of [news, announcements, filings, ...series, ...(datasets?.values() ?? [])]) {
    items.forEach((item, at) => places.set(item, at));
  }
  return market;
}

/** The market with its records and series listed in order, so that `keepFileOrder` on a copy keeps that. */
export function inListOrder(market: Market): Market {
  const byName = <Series extends object>(series: ReadonlyMap<string, Series>) =>
    new Map(sortNames([...series]).map((name) => [name, series.get(name)!]));
  const { news, announcements, filings, macro, sectors, datasets } = market;
  return {
    ...market,
    news: sortRecords(news),
    announcements: sortRecords(announcements),
    filings: sortRecords(filings),
    macro: byName(macro),
    sectors: byName(sectors),
    datasets: datasets && new Map([...datasets].map(([name, rows]) => [name, sortRecords(rows)])),
  };
}

/** For a market whose series are altered copies of another's: lists their names in the same order. */
export function keepSeriesOrder(copy: Market, original: Market): Market {
  for (const kind of ["macro", "sectors"] as const) {
    for (const [name, series] of copy[kind]) places.set(series, place(original[kind].get(name)!));
  }
  return copy;
}

export function sortObservations({ knownAt, value }: Observations): Observations {
  const pick = sorter([knownAt, value]);
  return { knownAt: pick(knownAt), value: pick(value) };
}

export function sortBars(bars: Bars): Bars {
  if (ascends(bars.knownAt)) return bars;
  const columns = [bars.knownAt];
  mapBars(bars, (column) => (columns.push(column), column));
  return mapBars(bars, sorter(columns));
}

/** The market with each symbol's bars oldest first, as a timeline needs them. */
export function sortPrices(market: Market): Market {
  const entries = [...market.prices];
  if (entries.every(([, { bars }]) => ascends(bars.knownAt))) return market;
  const prices = entries.map(
    ([symbol, series]) => [symbol, { ...series, bars: sortBars(series.bars) }] as const,
  );
  return { ...market, prices: new Map(prices) };
}

/** Copies a column with its rows sorted by these keys, of which the first is the instant known. */
function sorter(keys: Float64Array[]): (column: Float64Array) => Float64Array {
  const rows = Array.from(keys[0]!, (time, row) => (requireInstant(time), row));
  const rank = (value: number) => (Number.isNaN(value) ? -Infinity : value);
  rows.sort((a, b) => keys.reduce((order, key) => order || rank(key[a]!) - rank(key[b]!), 0) || 0);
  return (column) => Float64Array.from(rows, (row) => column[row]!);
}

export function ascends(times: Float64Array): boolean {
  for (let at = 1; at < times.length; at++) if (!(times[at - 1]! < times[at]!)) return false;
  return true;
}

function requireInstant(knownAt: unknown, record?: object): void {
  if (typeof knownAt === "number" && !Number.isNaN(knownAt)) return;
  const what = record ? `The record ${JSON.stringify(record).slice(0, 120)}` : "A series";
  throw new InputError(
    `${what} has ${String(knownAt)} for \`knownAt\`. Give the instant it became known in epoch milliseconds, as Date.parse does.`,
  );
}
