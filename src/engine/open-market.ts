import { InputError, UnknownSymbolError } from "../errors.js";
import type { TeamSpec } from "../graphs/team.js";
import { dataOptionsOf } from "../tools/data/data-options.js";
import { loadDatasets } from "../tools/data/datasets/load-datasets.js";
import { loadMarket } from "../tools/data/load-market.js";
import type { Market, PriceSeries } from "../tools/data/market.js";
import { sortPrices } from "../tools/data/record-order.js";
import { syntheticMarket } from "../tools/data/synthetic-market.js";
import { DAY, dateInZone, parseBound } from "../tools/data/zoned-time.js";
import type { RunOptions } from "./run-options.js";

/** The market that a run's `data` option names, with all that its teams read, and what to trade from when. */
export async function openMarket(
  team: TeamSpec | readonly TeamSpec[],
  options: RunOptions,
): Promise<{ market: Market; symbols: readonly string[]; from?: string }> {
  const teams = [team].flat();
  const { benchmark } = options;
  const references = teams.flatMap((each) => each.references ?? []);
  const untraded = [...references, ...(benchmark ? [benchmark] : [])];
  const others = [...teams.flatMap((each) => each.benchmarks ?? []), ...untraded];
  const market = await marketFor(teams, others, options);
  const symbols =
    options.symbols ?? [...market.prices.keys()].filter((each) => !untraded.includes(each));
  if (symbols.length === 0) throw new InputError("Name at least one symbol.");
  for (const [at, symbol] of symbols.entries()) {
    if (symbols.indexOf(symbol) !== at) throw new InputError(`${symbol} is listed twice.`);
  }
  for (const symbol of [...symbols, ...references]) {
    if (!market.prices.has(symbol)) {
      const known = [...market.prices.keys()].join(", ");
      throw new UnknownSymbolError(
        `${market.source} has no prices for ${symbol}. It has ${known}.`,
      );
    }
  }
  if (
    benchmark &&
    market.prices.get(benchmark)?.interval !== market.prices.get(symbols[0]!)!.interval
  ) {
    throw new InputError(
      `${market.source} needs prices for the benchmark ${benchmark}, in bars as long as those of ${symbols[0]}.`,
    );
  }
  // A download's cache begins wherever earlier runs left it, which must not decide this run's start.
  const from =
    options.from ??
    (options.data === "yahoo"
      ? yearBefore(market.prices.get(symbols[0]!)!, options.to)
      : undefined);
  const datasets = teams.flatMap((each) => each.datasets ?? []);
  return {
    market: await loadDatasets(market, datasets),
    symbols: Object.freeze([...symbols]),
    from,
  };
}

function yearBefore({ bars, zone }: PriceSeries, to: string | undefined): string {
  const end = to === undefined ? bars.time.at(-1)! : parseBound(to, zone, "to");
  return dateInZone(end - 365 * DAY, zone);
}

async function marketFor(
  teams: readonly TeamSpec[],
  others: readonly string[],
  options: RunOptions,
): Promise<Market> {
  const { data, symbols } = options;
  if (data === undefined) {
    // Made-up prices under a real ticker would pass for that company's.
    if (symbols) {
      throw new InputError(
        `No data is named for ${symbols.join(", ")}. Add --data FOLDER or --data yahoo, or drop --symbols to use the synthetic market.`,
      );
    }
    return syntheticMarket(teams.find(({ synthetic }) => synthetic)?.synthetic);
  }
  if (typeof data !== "string") return sortPrices(data);
  const reading = { ...dataOptionsOf(options), optionalSymbols: others };
  if (data !== "yahoo") {
    const whole = teams.some(({ wholeMarket }) => wholeMarket);
    return loadMarket(data, whole ? { ...reading, symbols: undefined } : reading);
  }
  if (!symbols) throw new InputError("Say what to download from Yahoo, as in --symbols NVDA,AAPL.");
  const { fetchForRun } = await import("../tools/data/sources/fetch-for-run.js");
  const { from, to, interval } = options;
  const wanted = [...new Set([...symbols, ...others])];
  const { folder, notices } = await fetchForRun({ symbols: wanted, from, to, interval });
  const market = await loadMarket(folder, reading);
  return { ...market, notices: [...notices, ...market.notices] };
}
