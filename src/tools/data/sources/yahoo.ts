import { z } from "zod";
import { messageOf, TradegraphError, UnknownSymbolError } from "../../../errors.js";
import { DAY } from "../zoned-time.js";
import { utcDate } from "./calendar.js";
import type { Source, SourceSettings } from "./source.js";
import { RequestError, VendorClient } from "./vendor-client.js";
import { chartReply, yahooInstant } from "./yahoo-chart.js";
import { type ReadChart, yahooPrices } from "./yahoo-prices.js";

/** Our name for each figure, and Yahoo's. */
const FIGURES = {
  revenue: "totalRevenue",
  net_income: "netIncome",
  total_assets: "totalAssets",
  equity: "stockholdersEquity",
  operating_cash_flow: "operatingCashFlow",
  free_cash_flow: "freeCashFlow",
  shares_outstanding: "ordinarySharesNumber",
};

const quarters = z.array(z.looseObject({ date: yahooInstant }));
const searchReply = z.object({
  news: z.array(
    z.object({
      uuid: z.string(),
      title: z.string(),
      link: z.string().optional(),
      providerPublishTime: yahooInstant,
      relatedTickers: z.array(z.string()).default([]),
    }),
  ),
});

/** Prices with splits and dividends, the latest headlines, and today's view of recent quarters. */
export async function yahoo(settings: SourceSettings): Promise<Source> {
  const client = new VendorClient(
    { name: "Yahoo", origin: "https://query2.finance.yahoo.com", rate: { requests: 4, per: 1000 } },
    settings,
  );
  const { default: YahooFinance } = await import("yahoo-finance2");
  const quiet = () => {};
  const library = new YahooFinance({
    versionCheck: false,
    logger: { debug: quiet, dir: quiet, info: quiet, warn: quiet, error: quiet },
    // query1 and query2 are mirrors, so one paced client serves both.
    fetch: async (input: RequestInfo | URL, init?: RequestInit) => {
      const { pathname, search } = new URL(input instanceof Request ? input.url : input);
      return new Response(
        await client.text(client.url(pathname + search), { headers: init?.headers }),
      );
    },
  });

  // The library rejects a reply for any field that has drifted; we check only those that we read.
  const unchecked = { validateResult: false } as const;
  async function read<T>(reply: Promise<unknown>, schema: z.ZodType<T>): Promise<T> {
    const value = await reply.catch((error: unknown) => {
      if (error instanceof TradegraphError) throw error;
      throw new TradegraphError(`Yahoo's reply was unusable: ${messageOf(error).slice(0, 240)}`);
    });
    return client.check(value, schema);
  }

  const readChart: ReadChart = async (symbol, interval, start, end) => {
    const range = { period1: new Date(start), period2: new Date(end) };
    const query = { ...range, interval, includePrePost: false, return: "object" as const };
    try {
      return await read(library.chart(encodeURIComponent(symbol), query, unchecked), chartReply);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      if (error.message.includes("Data doesn't exist for startDate")) return undefined;
      if (error.status !== 404) throw error;
      throw new UnknownSymbolError(
        "Yahoo does not know this symbol. It writes BRK-B, BTC-USD and 7203.T.",
      );
    }
  };

  return {
    prices: (symbol, days, interval) =>
      yahooPrices(readChart, { symbol, days, interval }, settings),

    async news(symbol) {
      settings.notice(
        "Yahoo serves only its latest headlines, so earlier days have no news. Alpaca has past news.",
      );
      const query = { quotesCount: 0, newsCount: 20 };
      const { news } = await read(library.search(symbol, query, unchecked), searchReply);
      // A search that matches nothing is answered with general headlines.
      return news
        .filter((story) => story.relatedTickers.includes(symbol.toUpperCase()))
        .map(({ uuid, providerPublishTime, title, link }) => ({
          id: uuid,
          knownAt: providerPublishTime,
          title,
          url: link,
        }));
    },

    async fundamentals(symbol) {
      settings.notice(
        "Yahoo's fundamentals have no filing dates and may be restated, so they count as known only from the moment they were fetched. The sec source has them as filed.",
      );
      const { now } = settings;
      const range = { period1: new Date(now - 5 * 365 * DAY), period2: new Date(now) };
      const query = { ...range, type: "quarterly", module: "all" };
      const reply = library.fundamentalsTimeSeries(encodeURIComponent(symbol), query, unchecked);
      return (await read(reply, quarters)).flatMap((quarter) => {
        const known = Object.entries(FIGURES).flatMap(([ours, theirs]) => {
          const value = quarter[theirs];
          return typeof value === "number" ? [[ours, value] as const] : [];
        });
        if (known.length === 0) return [];
        const figures = Object.fromEntries(known);
        return [{ periodEnd: utcDate(quarter.date), filed: new Date(now).toISOString(), figures }];
      });
    },
  };
}
