import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError, TradegraphError, UnknownSymbolError } from "../../../errors.js";
import { toCsv } from "../../../to-csv.js";
import { writeAtomically } from "../../../write-atomically.js";
import { MINUTE } from "../zoned-time.js";
import { addDays, BAR_MINUTES, type BarInterval, earlier, later } from "./calendar.js";
import { type FetchedFile, fileNameOf, openFetchedFile } from "./fetched-file.js";
import {
  dateOf,
  freshRows,
  isRescaled,
  mergeRows,
  type PriceRow,
  priceText,
  storedRows,
} from "./price-rows.js";
import type { Days, PriceHistory, Source } from "./source.js";
import { type FileUpdate, type FetchJob, planTopUp } from "./top-up.js";

/** A top-up goes back over this many days, to take in corrections and to notice a rescaling. */
const OVERLAP_DAYS = 7;
/** In days. Bars missing for longer than this are worth a notice. */
const LONGEST_HOLIDAY = 10;
/** Counted round the clock: over five years of minutes. */
const MAX_BARS = 3_000_000;

/** Brings `prices/SYMBOL.csv` up to the days wanted. */
export async function updatePrices(
  job: FetchJob,
  download: NonNullable<Source["prices"]>,
): Promise<FileUpdate> {
  const { source, symbol, notice } = job;
  const file = await openFetchedFile(job.folder, "prices", fileNameOf(symbol));
  const interval = job.interval ?? file.receipt?.interval ?? (source === "binance" ? "1m" : "1d");
  refuseToMix(file, job, interval);
  const stored = storedRows(file);
  const storedDays = daysOf(stored);
  const usualDays = interval === "1d" ? 730 : interval === "1h" ? 180 : 7;
  const plan = planTopUp(job, file.receipt?.covered ?? storedDays, usualDays);
  // With no sound receipt there may be rows missing anywhere.
  const before = plan.before || !file.receipt?.covered;
  const after = plan.after || !file.receipt?.covered;
  const unchanged = { path: file.path, rows: stored.length, added: 0 };
  if (!before && !after) return unchanged;
  refuseTooMany(plan.whole, interval);

  const get = async (days: Days) => {
    const history = await download(symbol, days, interval);
    return { history, fresh: freshRows(history, days, interval) };
  };
  const days = { ...plan.whole };
  if (storedDays && !before) days.from = later(days.from, addDays(storedDays.to, -OVERLAP_DAYS));
  if (storedDays && !after) days.to = earlier(days.to, addDays(storedDays.from, OVERLAP_DAYS));
  const served = await get(days).catch((error: unknown) => {
    // A symbol that this source once served is not mistyped.
    if (!(error instanceof UnknownSymbolError && storedDays)) throw error;
    notice(
      `${symbol}: ${source} has stopped serving it, as it does after a delisting or a change of symbol. Its stored bars, ${storedDays.from} to ${storedDays.to}, are kept.`,
    );
  });
  if (!served) return unchanged;
  let { history, fresh } = served;
  let kept = stored;

  if (storedDays && isRescaled(stored, fresh)) {
    ({ history, fresh } = await get({ ...plan.whole, to: later(plan.whole.to, storedDays.to) }));
    if (!fresh[0] || dateOf(fresh[0]) > storedDays.from) {
      throw new TradegraphError(
        `${source} has rescaled its past prices, and no longer serves them back to ${storedDays.from}. ${file.path} is unchanged. Fetch into a new folder.`,
      );
    }
    notice(`${symbol}: ${source} has rescaled its past prices, so all of them were fetched again.`);
    kept = [];
  }

  const rows = mergeRows(kept, fresh, history.actions);
  const freshDays = daysOf(fresh);
  const held = daysOf(rows);
  if (!held) {
    throw new InputError(
      `${source} has no finished ${interval} bars from ${days.from} to ${days.to}. Check the symbol and the dates.`,
    );
  }
  if (before && held.from > addDays(plan.wanted.from, LONGEST_HOLIDAY)) {
    notice(`${symbol}: ${source} serves no bars before ${held.from}.`);
  }
  if (after && held.to < addDays(plan.wanted.to, -LONGEST_HOLIDAY)) {
    notice(`${symbol}: ${source} serves no bars after ${held.to}.`);
  }
  if (storedDays && freshDays && freshDays.from > storedDays.to) {
    notice(`${symbol}: there are no bars between ${storedDays.to} and ${freshDays.from}.`);
  }

  // Days that came back empty at the end may be the vendor's slip, so they are asked for again.
  const covered = {
    ...plan.covered,
    to: earlier(plan.covered.to, addDays(held.to, 4)),
  };
  await describeInstrument(job, history);
  await file.save(priceText(rows), { source, symbol, interval, covered });
  return { path: file.path, rows: rows.length, added: rows.length - stored.length };
}

function daysOf(rows: readonly PriceRow[]): Days | undefined {
  return rows[0] ? { from: dateOf(rows[0]), to: dateOf(rows.at(-1)!) } : undefined;
}

function refuseToMix({ path, receipt }: FetchedFile, job: FetchJob, interval: BarInterval): void {
  if (!receipt) return;
  const held = `${receipt.interval} bars of ${receipt.symbol} from ${receipt.source}`;
  const asked = `${interval} bars of ${job.symbol} from ${job.source}`;
  if (held === asked) return;
  throw new InputError(
    `${path} holds ${held}. Fetch ${asked} into another folder, or leave prices out of --kinds.`,
  );
}

function refuseTooMany({ from, to }: Days, interval: BarInterval): void {
  const bars = (Date.parse(to) - Date.parse(from)) / (BAR_MINUTES[interval] * MINUTE);
  if (bars <= MAX_BARS) return;
  throw new InputError(
    `${from} to ${to} is over ${MAX_BARS / 1e6} million ${interval} bars. Ask for fewer days or longer bars.`,
  );
}

/** Says what a price file cannot: the exchange's zone, and that the prices are as traded. */
async function describeInstrument({ folder, symbol }: FetchJob, { zone, name }: PriceHistory) {
  const path = join(folder, "instruments", `${fileNameOf(symbol)}.csv`);
  if (existsSync(path)) return;
  const row = { name, zone, price_basis: "raw" };
  await writeAtomically(path, toCsv(Object.keys(row), [row]));
}
