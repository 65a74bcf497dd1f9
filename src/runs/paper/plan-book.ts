import { planAccounts } from "../../engine/plan-accounts.js";
import { InputError, UnknownSymbolError } from "../../errors.js";
import type { TeamSpec } from "../../graphs/team.js";
import { tradingOrder } from "../../graphs/per-symbol.js";
import type { Broker } from "../../tools/brokers/broker.js";
import { countUpTo } from "../../tools/data/count-up-to.js";
import { mapBars } from "../../tools/data/map-bars.js";
import type { Market, PriceSeries } from "../../tools/data/market.js";
import { someOf } from "../../tools/data/notices.js";
import { dateInZone, parseBound } from "../../tools/data/zoned-time.js";
import { openMarket } from "../../engine/open-market.js";
import {
  bookSymbols,
  hasJoined,
  joinedAt,
  joiningTimes,
  withJoiningTimes,
} from "./book-symbols.js";
import { bookTerms } from "./book-terms.js";
import type { Ledger } from "./ledger.js";
import type { PaperOptions } from "./paper-options.js";
import { staleSymbols } from "./stale-symbols.js";

/** Reads the data as of now, and settles the book's terms and the symbols that it can trade. */
export async function planBook(
  ledger: Ledger,
  team: TeamSpec,
  options: PaperOptions,
  broker: Broker | undefined,
) {
  const { now, opened } = ledger;
  if (opened && !opened.synthetic && options.data === undefined) {
    throw new InputError(
      `The book "${ledger.book}" trades ${opened.symbols.join(", ")}. Name their data with --data.`,
    );
  }
  const known = bookSymbols(ledger);
  const reads = options.data !== undefined && opened && !opened.grows;
  const named = options.symbols ?? (reads ? known : undefined);
  const from = options.from ?? opened?.from;
  const loaded = await openMarket(team, { ...options, symbols: named, from }).catch(
    (error: unknown) => {
      if (!(error instanceof UnknownSymbolError) || options.symbols || !named) throw error;
      const remedy = `The book "${ledger.book}" trades ${someOf(known)}. To open another, name it with --book.`;
      throw new InputError(`${error.message} ${remedy}`, { cause: error });
    },
  );
  const seen = marketByNow(loaded.market, now);
  const offered = loaded.symbols.filter((symbol) => {
    const series = seen.prices.get(symbol)!;
    const start = from === undefined ? now : parseBound(from, series.zone, "from");
    if (known.includes(symbol) || !series.membership) return true;
    return series.bars.length > 0 && hasJoined(series, start, now);
  });
  if (offered.length === 0) throw new InputError("No symbol is in the universe yet.");
  const asked = bookTerms(ledger, team, { market: seen, symbols: offered }, options, broker);
  const joining = joiningTimes(
    ledger,
    seen,
    opened ? offered.filter((each) => !known.includes(each)) : [],
  );
  const since = { ...joinedAt(ledger), ...joining };
  const market = withJoiningTimes(seen, since);
  const stale = staleSymbols(market, asked.symbols, now, options.maxStaleDays);

  const barsSoFar = ({ bars, zone }: PriceSeries) =>
    bars.length - countUpTo(bars.time, parseBound(asked.from, zone, "from") - 1);
  const all = asked.symbols.map((symbol) => market.prices.get(symbol)!);
  // A symbol that stopped before the book began joins it if it ever trades again.
  const trading = all.filter((series) => barsSoFar(series) > 0 || !stale.has(series.symbol));
  const length = trading.length > 0 ? Math.min(...trading.map(barsSoFar)) : 0;

  // Symbols that the team excludes on the first day, or on the last before it, never enter the book.
  const judged = (trading.length > 0 ? trading : all).map(({ symbol }) => symbol);
  const lastDays = all.map(({ bars, zone }) => dateInZone(bars.time.at(-1)!, zone)).sort();
  const window = { from: length > 0 ? asked.from : lastDays[0], symbols: named };
  const { accounts, notices } = planAccounts(team, market, tradingOrder(team, judged), window);
  const symbols = accounts.flatMap(({ timeline }) => timeline.symbols);
  const isDue = (symbol: string) =>
    since[symbol]! <= market.prices.get(symbol)!.bars.knownAt.at(-1)!;
  const kept = asked.symbols.filter(
    (each) => symbols.includes(each) || !judged.includes(each) || (each in since && !isDue(each)),
  );
  const added = Object.entries(joining).filter(([symbol]) => kept.includes(symbol));
  if (stale.size > 0) {
    notices.push(
      `The data lacks the latest bar of ${[...stale].join(", ")}. A holding stays at its last price until a bar comes or it counts as delisted.`,
    );
  }
  return {
    market,
    /** With the bars that have not ended, and the moves that may be unlisted splits. */
    loaded: loaded.market,
    terms: { ...asked, symbols: tradingOrder(team, kept) },
    /** Whether a new book is to take in the symbols that join its universe. */
    grows: !named && all.some(({ membership }) => membership),
    added: added.length > 0 ? Object.fromEntries(added) : undefined,
    symbols,
    accounts,
    stale,
    notices,
    /** The bars that every account has had since the book began. */
    length,
  };
}

/**
 * The market without bars that have not ended, such as a file's row for today at 11:00. A backtest
 * refuses a move that may be an unlisted split; a book marks it and waits, so none is named here.
 */
function marketByNow(market: Market, now: number): Market {
  const prices = Array.from(market.prices, ([symbol, series]) => {
    const ended = countUpTo(series.bars.knownAt, now);
    const bars = mapBars(series.bars, (column) => column.subarray(0, ended));
    return [symbol, { ...series, bars, unexplained: [] }] as const;
  });
  return { ...market, prices: new Map(prices) };
}
