import type { Dated } from "./market.js";
import { once } from "./once.js";
import { sortRecords } from "./record-order.js";

export type SymbolRecord = Dated & { readonly symbol?: string; readonly figures?: unknown };

interface RecordIndex<Item> {
  readonly items: readonly Item[];
  readonly knownAt: Float64Array;
}

const readers = new WeakMap<object, (symbol: string) => SymbolRecord[]>();

/**
 * Stands in for one of a market's lists, where only views will read it. `read` gives a symbol's
 * records and the market-wide ones, in order, and is asked only for symbols that a view reads.
 */
export function listOnDemand<Item extends SymbolRecord>(
  read: (symbol: string) => Item[],
): readonly Item[] {
  const list: Item[] = [];
  readers.set(list, read);
  return list;
}

const groupsOf = once(
  (all: readonly SymbolRecord[]) => all.length,
  (all) => {
    const owned = new Map<string | undefined, SymbolRecord[]>();
    for (const item of all) {
      const owner = item.symbol ?? undefined;
      if (!owned.get(owner)?.push(item)) owned.set(owner, [item]);
    }
    return { owned, indexes: new Map<string, RecordIndex<SymbolRecord>>() };
  },
);

/** One symbol's records and the market-wide ones, in order. */
export function recordsOf<Item extends SymbolRecord>(all: readonly Item[], symbol: string): Item[] {
  const read = readers.get(all);
  if (read) return read(symbol) as Item[];
  const { owned } = groupsOf(all);
  return sortRecords([...(owned.get(symbol) ?? []), ...(owned.get(undefined) ?? [])]) as Item[];
}

/** The same, frozen and kept, with their instants. */
export function indexOf<Item extends SymbolRecord>(all: readonly Item[], symbol: string) {
  const { indexes } = groupsOf(all);
  let index = indexes.get(symbol);
  if (!index) {
    const items = recordsOf(all, symbol);
    for (const item of items) Object.freeze(Object.freeze(item).figures);
    index = { items, knownAt: Float64Array.from(items, (item) => item.knownAt) };
    indexes.set(symbol, index);
  }
  return index as RecordIndex<Item>;
}
