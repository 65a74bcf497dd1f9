import { median } from "../../math/statistics.js";
import { isPair } from "../exchanges.js";
import type { PriceSeries, UnexplainedMove } from "../market.js";
import { DAY, dateInZone } from "../zoned-time.js";
import { type DataFinding, findingOf } from "./finding.js";
import { type ByBar, PriceMoves, splitRatioOf } from "./price-moves.js";

interface JumpEvidence {
  readonly listedSplits: ByBar;
  /** Whether the user has said that the prices include every split. */
  readonly declaredAdjusted: boolean;
  readonly isReal: (bar: number) => boolean;
  readonly label: (bar: number) => string;
}

/** A split leaves the value traded much as it was. News that halves a price multiplies it. */
const CRASH_VOLUME = 4;
/** Over longer than this, a price may well halve or double. */
const LONGEST_BAR = 31 * DAY;

/** Splits that prices cannot tell from a bad day, and that get only a notice. */
const SMALL_RATIOS = [5 / 4, 4 / 3];

const nameOf = (ratio: number) => {
  const shares = Number(Math.max(ratio, 1 / ratio).toFixed(2));
  return ratio > 1 ? `${shares}-for-1` : `1-for-${shares}`;
};

/** The large moves that no action accounts for. Those that may be a split are `unexplained`. */
export function findJumps(series: PriceSeries, evidence: JumpEvidence) {
  const { symbol, zone, bars, interval } = series;
  const { split } = bars;
  const { listedSplits, label } = evidence;
  const moves = new PriceMoves(bars, interval);
  const unexplained: UnexplainedMove[] = [];
  const [suspects, others]: [string[], string[]] = [[], []];
  for (const { bar, before, spansBar, move, size } of largeMoves(series)) {
    const listed = (split?.[bar] ?? 1) === 1 ? listedSplits.get(bar) : undefined;
    const isSlow = interval > DAY && (spansBar || !bars.open);
    const isDisputed = listed !== undefined && (!isSlow || size > 1.8);
    const mayBeSmallSplit =
      !isSlow && SMALL_RATIOS.some((ratio) => Math.abs(move / ratio - 1) < 0.015);
    if (size < (isSlow ? 1.8 : 1.45) && !isDisputed && (!mayBeSmallSplit || isCrash(series, bar)))
      continue;
    if (evidence.isReal(bar) || (isSlow && !looksInside(interval))) continue;

    const ratio = splitRatioOf(move) ?? (isDisputed || size > 3.5 ? move : undefined);
    const couldSplit =
      !evidence.declaredAdjusted && !isPair(symbol) && moves.opensDay(bar) && !isCrash(series, bar);
    if (ratio === undefined || !(isDisputed || couldSplit)) {
      const percent = Math.round(100 * (1 / move - 1));
      others.push(`${percent > 0 ? "+" : ""}${percent}% on ${label(bar)}`);
      continue;
    }
    suspects.push(`${label(bar)} like ${nameOf(ratio)}`);
    const date = dateInZone(bars.time[bar]!, zone);
    const [from, to] = [before, before / move].map((price) => Number(price.toPrecision(6)));
    const advice = !isDisputed
      ? `none is listed. If it was one, add the row "${symbol},${date},${Number(ratio.toPrecision(6))}" to splits.csv in the data folder, under "symbol,ex_date,split", or give it in a "split" column.`
      : `the ${nameOf(listed)} listed there is not applied. Correct its ratio, or pass --price-basis raw if the prices are as traded.`;
    const message = `${symbol} goes from ${from} to ${to} on ${date}, like a ${nameOf(ratio)} split, but ${advice} If the move was real, pass --real-moves ${symbol}:${date}${isDisputed ? "" : ", or --price-basis split-adjusted if the prices include every split"}.`;
    unexplained.push({ time: bars.time[bar]!, ratio, message });
  }
  const remedy =
    "A run through one is refused, and adjusted bars begin after it, until it is listed in splits.csv or --real-moves";
  const findings: DataFinding[] = [
    ...findingOf("jump", "jump", "that may be an unadjusted split", suspects).map((finding) => ({
      ...finding,
      message: `${finding.message} ${remedy}.`,
    })),
    ...findingOf("jump", "large move", "taken as real", others),
  ];
  return { unexplained, findings };
}

const looksInside = (interval: number) => interval > DAY && interval <= LONGEST_BAR;

/** The moves of a fifth or more, after the bar's own actions. */
function largeMoves({ bars, interval }: PriceSeries) {
  const { close, open = close, split, dividend } = bars;
  const isLong = looksInside(interval);
  const found = [];
  for (let bar = 1; bar < close.length; bar++) {
    const before = close[bar - 1]! / (split?.[bar] ?? 1) - (dividend?.[bar] ?? 0);
    const gap = before / open[bar]!;
    const spansBar = isLong && gap < 1.2 && gap > 1 / 1.2;
    const move = spansBar ? before / close[bar]! : gap;
    if (move < 1.2 && 1 / move < 1.2) continue;
    found.push({ bar, before, spansBar, move, size: Math.max(move, 1 / move) });
  }
  return found;
}

/** Both shares and value must surge, since a split by itself multiplies one or the other. */
function isCrash({ bars: { volume, close } }: PriceSeries, bar: number): boolean {
  if (!volume) return false;
  const usual = median(volume.subarray(Math.max(0, bar - 20), bar));
  const surge = (volume[bar]! / usual) * Math.min(1, close[bar]! / close[bar - 1]!);
  return usual > 0 && surge >= CRASH_VOLUME;
}
