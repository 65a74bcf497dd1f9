import type { Market } from "../../tools/data/market.js";
import { inListOrder, keepFileOrder } from "../../tools/data/record-order.js";
import { listOnDemand, type SymbolRecord } from "../../tools/data/record-index.js";
import { compress, decompress } from "./bytes.js";

/** A list's records by symbol, compressed. Market-wide ones have no symbol. */
type Parts = ReadonlyMap<string | undefined, Uint8Array>;

/** `places` are the records' own in the whole list. */
interface Part<Item> {
  readonly items: Item[];
  readonly places: number[];
}

type List = "news" | "filings" | "announcements";

/** A market from which one symbol's records can be read without the others'. */
export interface PackedMarket extends Omit<Market, List | "datasets">, Record<List, Parts> {
  readonly datasets: ReadonlyMap<string, Parts> | undefined;
}

export function packMarket(market: Market): PackedMarket {
  const { news, filings, announcements, datasets, ...rest } = inListOrder(market);
  return {
    ...rest,
    news: partsOf(news),
    filings: partsOf(filings),
    announcements: partsOf(announcements),
    datasets: datasets && new Map([...datasets].map(([name, rows]) => [name, partsOf(rows)])),
  };
}

/** A market for views alone. It keeps the records of the symbols that they have `read`. */
export function openPacked(packed: PackedMarket): { market: Market; read: ReadonlySet<string> } {
  const read = new Set<string>();
  function listOf<Item extends SymbolRecord>(parts: Parts) {
    let wide: [number, Item][] | undefined;
    return listOnDemand((symbol) => {
      read.add(symbol);
      wide ??= placed<Item>(parts.get(undefined));
      const all = [...wide, ...placed<Item>(parts.get(symbol))];
      return all.sort(([a], [b]) => a - b).map(([, item]) => item);
    });
  }
  const { news, filings, announcements, datasets } = packed;
  const market = keepFileOrder({
    ...packed,
    news: listOf(news),
    filings: listOf(filings),
    announcements: listOf(announcements),
    datasets: datasets && new Map([...datasets].map(([name, rows]) => [name, listOf(rows)])),
  });
  return { market, read };
}

function partsOf(list: readonly SymbolRecord[]): Parts {
  const parts = new Map<string | undefined, Part<SymbolRecord>>();
  list.forEach((item, place) => {
    const symbol = item.symbol ?? undefined;
    let part = parts.get(symbol);
    if (!part) parts.set(symbol, (part = { items: [], places: [] }));
    part.items.push(item);
    part.places.push(place);
  });
  return new Map([...parts].map(([symbol, part]) => [symbol, compress(part)]));
}

function placed<Item>(bytes: Uint8Array | undefined): [number, Item][] {
  if (!bytes) return [];
  const { items, places } = decompress<Part<Item>>(bytes);
  return items.map((item, at) => [places[at]!, item]);
}
