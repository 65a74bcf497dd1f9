import { InputError } from "../../errors.js";
import { countUpTo } from "./count-up-to.js";
import type { Dataset } from "./datasets/dataset.js";
import { rowsOf, typedRows } from "./datasets/typed-rows.js";
import { mapBars } from "./map-bars.js";
import type { MarketView } from "./market-view.js";
import {
  type Bars,
  type Filing,
  isMember,
  type Market,
  type Observations,
  type PriceSeries,
} from "./market.js";
import { once } from "./once.js";
import { indexOf, type SymbolRecord } from "./record-index.js";
import { sortBars, sortNames, sortObservations } from "./record-order.js";
import { DAY, dateInZone } from "./zoned-time.js";

interface ViewOptions {
  readonly time: number;
  readonly symbol: string;
  readonly symbols: readonly string[];
}

/** The market as it could be known at `time`, that instant included. */
export function viewAt(market: Market, options: ViewOptions): MarketView {
  return new View(market, options);
}

class View implements MarketView {
  // Private fields, because not even reflection reaches them.
  readonly #market: Market;
  readonly #time: number;
  readonly symbol: string;
  readonly symbols: readonly string[];
  readonly zone: string;
  readonly interval: number;

  constructor(market: Market, { time, symbol, symbols }: ViewOptions) {
    this.#market = market;
    this.#time = time;
    this.symbol = symbol;
    const members = hasUniverse(market.prices)
      ? symbols.filter((each) => isMember(this.#series(each), time))
      : symbols;
    this.symbols = Object.isFrozen(members) ? members : Object.freeze([...members]);
    ({ zone: this.zone, interval: this.interval } = this.#series(symbol));
  }

  get time() {
    return this.#time;
  }

  get date() {
    // A bar that ends at midnight belongs to the day that it closes.
    return dateInZone(this.#time - 1, this.zone);
  }

  bars(count: number, symbol = this.symbol) {
    const bars = sortedBars(this.#series(symbol).bars);
    const end = countUpTo(bars.knownAt, this.#time);
    const start = startOfLast(count, end);
    return mapBars(bars, (column) => column.slice(start, end));
  }

  adjustedBars(count: number, symbol = this.symbol) {
    const bars = this.bars(count, symbol);
    // A split that is not listed cannot be folded in, and would read as a crash.
    const { unexplained = [] } = this.#series(symbol);
    const first = Math.max(0, ...unexplained.map(({ time }) => bars.time.indexOf(time)));
    return foldActions(first > 0 ? this.bars(bars.length - first, symbol) : bars);
  }

  news(days: number, symbol = this.symbol) {
    return this.#recent(this.#market.news, symbol, days);
  }

  filings(symbol = this.symbol) {
    const latest = new Map<string, Filing>();
    for (const filing of this.#recent(this.#market.filings, symbol, Infinity)) {
      latest.set(filing.periodEnd, filing);
    }
    return [...latest.values()].sort((a, b) => (a.periodEnd < b.periodEnd ? -1 : 1));
  }

  announcements(days: number, symbol = this.symbol) {
    return this.#recent(this.#market.announcements, symbol, days);
  }

  dataset<Row>(named: string | Dataset<Row>, days: number, symbol = this.symbol) {
    const dataset = typeof named === "string" ? { name: named } : named;
    return typedRows(this.#recent(rowsOf(this.#market, dataset), symbol, days), dataset);
  }

  get macroNames() {
    const { macro, prices } = this.#market;
    // A symbol's own series is named "SYMBOL column", and is listed for that symbol alone.
    const names = sortNames([...macro].filter(([, each]) => this.#hasBegun(each))).flatMap(
      (name) => {
        const [owner = "", ...column] = name.split(" ");
        if (column.length === 0 || !prices.has(owner)) return name;
        return owner === this.symbol ? column.join(" ") : [];
      },
    );
    return [...new Set(names)];
  }

  macro(name: string, count: number) {
    const { macro } = this.#market;
    return this.#latest(macro.get(`${this.symbol} ${name}`) ?? macro.get(name), count);
  }

  get sectorNames() {
    return sortNames(
      [...this.#market.sectors].filter(([, columns]) =>
        [...columns.values()].some((each) => this.#hasBegun(each)),
      ),
    );
  }

  sector(name: string, column: string, count: number) {
    return this.#latest(this.#market.sectors.get(name)?.get(column), count);
  }

  instrument(symbol = this.symbol) {
    const { listedAt, ...facts } = this.#market.instruments.get(symbol) ?? { symbol };
    return listedAt !== undefined && listedAt <= this.#time ? { ...facts, listedAt } : facts;
  }

  #series(symbol: string): PriceSeries {
    const series = this.#market.prices.get(symbol);
    if (!series)
      throw new InputError(
        `No prices were loaded for "${symbol}". To read a symbol without trading it, list it in the team's \`references\`.`,
      );
    return series;
  }

  #recent<Item extends SymbolRecord>(all: readonly Item[], symbol: string, days: number): Item[] {
    const { items, knownAt } = indexOf(all, symbol);
    return items.slice(countUpTo(knownAt, this.#time - days * DAY), countUpTo(knownAt, this.#time));
  }

  #hasBegun(series: Observations) {
    return sortedObservations(series).knownAt[0]! <= this.#time;
  }

  #latest(series = NO_OBSERVATIONS, count: number): Observations {
    const { knownAt, value } = sortedObservations(series);
    const end = countUpTo(knownAt, this.#time);
    const start = startOfLast(count, end);
    return { knownAt: knownAt.slice(start, end), value: value.slice(start, end) };
  }
}

const NO_OBSERVATIONS: Observations = { knownAt: new Float64Array(), value: new Float64Array() };

function startOfLast(count: number, end: number): number {
  if (typeof count !== "number") {
    throw new InputError("Say how many values to read from the view, as in view.bars(20).");
  }
  return count > 0 ? Math.max(0, end - count) : end;
}

const hasUniverse = once(
  (prices: Market["prices"]) => prices.size,
  (prices) => [...prices.values()].some(({ membership }) => membership),
);
const sortedBars = once(({ knownAt }) => knownAt.length, sortBars);
const sortedObservations = once(({ knownAt }) => knownAt.length, sortObservations);

/** Scales earlier prices, in place, so that each close-to-close change is the holder's return. */
function foldActions({ dividend, split, ...bars }: Bars): Bars {
  if (!dividend && !split) return bars;
  const prices = [bars.open, bars.high, bars.low, bars.close].filter((column) => !!column);
  let [scale, shares] = [1, 1];
  for (let bar = bars.length - 1; bar >= 0; bar--) {
    const close = bars.close[bar]!;
    for (const column of prices) column[bar]! *= scale / shares;
    if (bars.volume) bars.volume[bar]! *= shares;
    scale *= close / (close + (dividend?.[bar] ?? 0));
    shares *= split?.[bar] ?? 1;
  }
  return bars;
}
