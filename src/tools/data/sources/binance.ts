import { z } from "zod";
import { UnknownSymbolError } from "../../../errors.js";
import { DAY, MINUTE } from "../zoned-time.js";
import { BAR_MINUTES, slices, utcDate } from "./calendar.js";
import type { Source, SourceSettings, TradedBar } from "./source.js";
import { RequestError, VendorClient } from "./vendor-client.js";

const PAGE = 1000;
const PAGES_A_BATCH = 40;
/** The newest bar is still open until Binance's clock, not ours, passes its end. */
const CLOCK_SLACK = 2000;

const decimal = z.coerce.number();
const klines = z.array(
  z
    .tuple([z.number(), decimal, decimal, decimal, decimal, decimal], z.unknown())
    .transform(([time, open, high, low, close, volume]) => ({
      time,
      open,
      high,
      low,
      close,
      volume,
    })),
);

/** Spot bars from Binance's host for public market data. */
export function binance(settings: SourceSettings): Source {
  const client = new VendorClient(
    {
      name: "Binance",
      origin: "https://data-api.binance.vision",
      // A page weighs 2, of the 6,000 allowed each minute.
      rate: { requests: 20, per: 1000 },
      lockouts: {
        418: "This address is banned for a while; fetch again later.",
        451: "Binance does not serve this region; use another source.",
      },
    },
    settings,
  );

  return {
    async prices(symbol, days, interval) {
      const pair = symbol.replace(/[/-]/, "").toUpperCase();
      const length = BAR_MINUTES[interval] * MINUTE;
      const finished = Math.floor((settings.now - CLOCK_SLACK) / length) * length;
      const end = Math.min(Date.parse(days.to) + DAY, finished);
      const page = async (startTime: number, before: number): Promise<TradedBar[]> => {
        const query = { symbol: pair, interval, startTime, endTime: before - 1, limit: PAGE };
        try {
          return await client.json(client.url("/api/v3/klines", query), klines);
        } catch (error) {
          if (!(error instanceof RequestError && /"code":-11(00|21)/.test(error.message)))
            throw error;
          throw new UnknownSymbolError(
            `Binance has no spot pair ${pair}. Name one such as BTCUSDT.`,
          );
        }
      };

      // The first page finds where the pair's history begins; the rest can then go side by side.
      const start = Date.parse(days.from);
      const first = start < end ? await page(start, end) : [];
      const pages = [first];
      const span = PAGE * length;
      const resume = first.length < PAGE ? end : first.at(-1)!.time + length;
      for (const [from, before] of slices(resume, end, PAGES_A_BATCH * span)) {
        settings.progress(`${symbol}: up to ${utcDate(from)}`);
        pages.push(...(await Promise.all(slices(from, before, span).map((part) => page(...part)))));
      }
      return { zone: "UTC", bars: pages.flat(), actions: [] };
    },
  };
}
