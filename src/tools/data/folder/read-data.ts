import { UnknownSymbolError } from "../../../errors.js";
import type { DataOptions } from "../data-options.js";
import { exchangeOf, westernmost } from "../exchanges.js";
import type { Dated, Instrument, Market } from "../market.js";
import { someOf } from "../notices.js";
import { buildSeries, type ReadSeries } from "../prices/build-series.js";
import { exchangeOfRows } from "../prices/exchange-of-rows.js";
import { readExDates } from "../records/read-ex-dates.js";
import { readInstrument } from "../records/read-instrument.js";
import { readMembership } from "../records/read-membership.js";
import { instantOf } from "../zoned-time.js";
import { DataFolder } from "./data-folder.js";
import { readRecords, tablesAbout } from "./read-records.js";

const KINDS_BY_SYMBOL = ["dividends", "news", "fundamentals", "announcements"] as const;
const NO_STAMPS = { wall: new Float64Array(), offset: new Float32Array() };

/** Reads a file or folder, even one with no prices, and keeps what was learnt on the way. */
export async function readData(path: string, options: DataOptions) {
  const folder = await DataFolder.open(path, options);
  const priced = folder.owners("prices");
  const mentioned = [...new Set(KINDS_BY_SYMBOL.flatMap((kind) => folder.owners(kind)))];
  const available = priced.length > 0 ? priced : mentioned;
  const symbols = chooseSymbols(available, path, options);
  for (const kind of priced.length > 0 ? [...KINDS_BY_SYMBOL, "instruments" as const] : []) {
    const strangers = folder.owners(kind).filter((owner) => !priced.includes(owner));
    if (strangers.length > 0)
      folder.notices.add(kind, `not used for ${someOf(strangers)}: no prices go by that symbol.`);
  }

  const members = folder.owners("universe");
  const hasUniverse = members.length + (await folder.tables("universe")).length > 0;
  const unpriced = members.filter((symbol) => priced.length > 0 && !priced.includes(symbol));
  if (unpriced.length > 0) {
    const remark = `there are no prices for ${someOf(unpriced)}. If those are the ones that failed, results flatter the rest.`;
    folder.notices.add("universe", remark);
  }

  const read: ReadSeries[] = [];
  const instruments = new Map<string, Instrument>();
  const exchanges = new Map<string, ReadSeries["exchange"]>();
  const allExDates: (Dated & { symbol: string })[] = [];
  for (const symbol of symbols.length > 0 ? symbols : ["data"]) {
    const described =
      (await tablesAbout(folder, "instruments", symbol)).map(readInstrument).at(-1) ?? {};
    const { name, sector, listedOn, currency, delistedOn } = described;
    const zone = options.zone ?? described.zone;
    const priceBasis = options.priceBasis ?? described.priceBasis;
    const exDates = (await tablesAbout(folder, "dividends", symbol)).flatMap(readExDates);
    const tables = await folder.tables("prices", symbol);
    const built =
      tables.length > 0
        ? buildSeries(symbol, tables, exDates, {
            ...options,
            zone,
            priceBasis,
            currency,
            delistedOn,
          })
        : undefined;
    const exchange =
      built?.exchange ??
      (zone ? exchangeOf({ symbol, zone }) : exchangeOfRows(symbol, NO_STAMPS, folder.notices));
    const stays = await tablesAbout(folder, "universe", symbol);
    const membership = hasUniverse
      ? stays.flatMap((table) => readMembership(table, exchange.zone))
      : undefined;
    if (built)
      read.push({ ...built, series: { ...built.series, ...(membership && { membership }) } });
    exchanges.set(symbol, exchange);
    for (const { day } of exDates)
      allExDates.push({ symbol, knownAt: instantOf(day, exchange.zone) });
    instruments.set(symbol, {
      symbol,
      ...(name && { name }),
      ...(sector && { sector }),
      ...(listedOn !== undefined && { listedAt: instantOf(listedOn, exchange.zone) }),
    });
  }

  const home = westernmost(exchanges.values());
  const records = await readRecords(folder, exchanges, home);
  const prices = new Map(read.map(({ series }) => [series.symbol, series]));
  const market: Market = {
    source: path,
    synthetic: false,
    prices,
    instruments,
    ...records,
    notices: folder.notices.list(),
  };
  return { market, read, exchanges, home, files: folder.opened, exDates: allExDates };
}

function chooseSymbols(
  available: readonly string[],
  path: string,
  { symbols, optionalSymbols = [] }: DataOptions,
): string[] {
  const missing = symbols?.filter((symbol) => !available.includes(symbol)) ?? [];
  if (missing.length > 0) {
    const has = available.length > 0 ? `It has ${someOf(available, 30)}.` : "It has none at all.";
    throw new UnknownSymbolError(`${path} has no prices for ${someOf(missing)}. ${has}`);
  }
  const optional = optionalSymbols.filter((symbol) => available.includes(symbol));
  return [...new Set([...(symbols?.length ? symbols : available), ...optional])];
}
