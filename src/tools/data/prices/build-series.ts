import { InputError } from "../../../errors.js";
import type { DataOptions } from "../data-options.js";
import { type Exchange, exchangeOf } from "../exchanges.js";
import { mapBars } from "../map-bars.js";
import { type Bars, isSuspended, type PriceSeries } from "../market.js";
import type { ExDate } from "../records/read-ex-dates.js";
import type { Table } from "../table/table.js";
import { DAY, dateInZone, dateOfWall, instantOf, isoInZone } from "../zoned-time.js";
import { applyActions } from "./apply-actions.js";
import { barEnds, stampInstants } from "./bar-times.js";
import { exchangeOfRows } from "./exchange-of-rows.js";
import { findGaps } from "./find-gaps.js";
import { findJumps } from "./find-jumps.js";
import { type DataFinding, findingOf } from "./finding.js";
import type { ListedAction } from "./listed-actions.js";
import { PriceMoves } from "./price-moves.js";
import { readPriceRows } from "./read-price-rows.js";
import { soundRows } from "./sound-rows.js";

export interface ReadSeries {
  readonly series: PriceSeries;
  readonly exchange: Exchange;
  /** The closes as the file has them, before any scaling to an adjusted close. */
  readonly writtenClose: Float64Array;
  readonly findings: readonly DataFinding[];
}

interface SeriesOptions extends DataOptions {
  readonly currency?: string;
  /** A wall-time midnight. */
  readonly delistedOn?: number;
}

/** One symbol's price tables as sound bars, each with the instant at which it became knowable. */
export function buildSeries(
  symbol: string,
  tables: readonly Table[],
  exDates: readonly ExDate[],
  { zone: declaredZone, priceBasis, barStamp, realMoves, currency, delistedOn }: SeriesOptions,
): ReadSeries {
  const { notices } = tables[0]!;
  const rows = readPriceRows(tables);
  const exchange = declaredZone
    ? exchangeOf({ symbol, zone: declaredZone })
    : exchangeOfRows(symbol, rows, notices);
  const { zone } = exchange;
  const { time, isDaily } = stampInstants(rows, exchange);
  const label = (instant: number) => (isDaily ? dateInZone : isoInZone)(instant, zone);
  const { order: everyRow, findings, ...sorting } = soundRows(symbol, rows.fields, time, label);
  const end = delistedOn === undefined ? Infinity : instantOf(delistedOn + DAY, zone);
  const order = everyRow.subarray(0, everyRow.findLastIndex((row) => time[row]! < end) + 1);
  if (order.length === 0) {
    throw new InputError(
      `${symbol} has no bars up to its delist_date, ${dateOfWall(delistedOn!)}. Correct the date, or empty the cell.`,
    );
  }
  const late = [...everyRow.subarray(order.length)].map((row) => time[row]!);
  findings.push(...findingOf("delisted", "bar", "after its delist_date left out", late, label));

  const isUntouched = sorting.isUntouched && order.length === time.length;
  const pick = (column: Float64Array) =>
    isUntouched ? column : new Float64Array(order.length).map((_, index) => column[order[index]!]!);
  const { adjustedClose, dividend, split, ...quotes } = sorting.fields;
  const sound = mapBars(
    { ...quotes, length: time.length, time, knownAt: time, extra: rows.extra },
    pick,
  );
  const { interval, knownAt, stampedAtEnd } = barEnds(sound.time, isDaily, exchange, barStamp);
  if (stampedAtEnd && !barStamp) {
    notices.add(
      symbol,
      "stamps are taken to mark each bar's end. Pass --bar-stamp to change that.",
    );
  }

  // Taken from every row, so that a dividend on a bar that was left out is still paid.
  const inColumn = (kind: ListedAction["kind"], values: Float64Array = new Float64Array()) => {
    const actions: ListedAction[] = [];
    values.forEach(
      (value, row) =>
        value && actions.push({ kind, value, time: time[row]! - Number(stampedAtEnd) }),
    );
    return actions;
  };
  const listed = exDates.map(({ day, ...action }) => ({ ...action, time: instantOf(day, zone) }));
  const labelBar = (bar: number) => label(sound.time[bar]!);
  const isReal = (bar: number) => {
    const date = dateInZone(sound.time[bar]!, zone);
    return !!realMoves?.some((each) => each === date || each === `${symbol}:${date}`);
  };
  const moves = new PriceMoves({ ...sound, knownAt }, interval);
  const { bars, basis, remark, listedSplits, ...applied } = applyActions(moves, {
    symbol,
    exchange,
    isDaily,
    isReal,
    label: labelBar,
    declared: priceBasis,
    fromYfinance: rows.fromYfinance,
    adjustedClose: adjustedClose && pick(adjustedClose),
    actions: [
      inColumn("dividend", dividend),
      inColumn("split", split),
      inColumn("capital gain", rows.extra.capital_gains ?? rows.extra.capital_gain),
      listed,
    ],
  });
  if (remark) notices.add(symbol, remark);

  const delistedAt = delistedOn === undefined ? undefined : instantOf(delistedOn, zone);
  const series = { symbol, zone, interval, basis, bars, currency, delistedAt };
  const declaredAdjusted = priceBasis !== undefined && priceBasis !== "raw";
  const jumps = findJumps(series, { listedSplits, declaredAdjusted, isReal, label: labelBar });
  const idle = suspendedBars(bars);
  findings.push(
    ...applied.findings,
    ...jumps.findings,
    ...findingOf("suspended", "bar", "with no trades, through which orders wait", idle, labelBar),
  );
  for (const { message } of findings) notices.add(symbol, message);
  findings.push(...findGaps(series, exchange, label));
  return {
    series: { ...series, unexplained: jumps.unexplained },
    exchange,
    writtenClose: sound.close,
    findings,
  };
}

function suspendedBars(bars: Bars): number[] {
  const found: number[] = [];
  for (let bar = 1; bar < bars.length; bar++) if (isSuspended(bars, bar)) found.push(bar);
  return found;
}
