import { InputError } from "../../../errors.js";
import { ascends } from "../record-order.js";
import { rowRange } from "../table/table.js";
import { type DataFinding, findingOf } from "./finding.js";
import type { PriceRows } from "./read-price-rows.js";

/** Adjusting prices leaves errors in the last digits; vendors' closes stray a little further. */
const ROUNDING = 1e-6;
const STRAY = 0.005;
const OPENING_ROWS = 100;
const MENDED = ["open", "high", "low", "volume"] as const;

const FLAWS = {
  empty: ["empty", "row", "with no close left out"],
  impossible: ["impossible", "impossible bar", "left out"],
  stray: ["impossible", "bar", "with an open or close just outside the range, which was widened"],
  incomplete: ["incomplete", "bar", "with no open, high or low, where the close stands in"],
  unordered: [
    "unordered",
    "row",
    "out of order, now sorted. Check that no day and month were swapped",
  ],
  repeated: ["duplicate", "duplicate row", "left out"],
  conflicting: [
    "duplicate",
    "duplicate stamp",
    "with different prices, where the last row is kept",
  ],
} as const;

/** The rows that make possible bars, oldest first and one for each stamp. `fields` has them mended. */
export function soundRows(
  symbol: string,
  written: PriceRows["fields"],
  time: Float64Array,
  label: (time: number) => string,
): {
  order: Int32Array;
  fields: PriceRows["fields"];
  isUntouched: boolean;
  findings: DataFinding[];
} {
  const flawed = new Map<keyof typeof FLAWS, number[]>();
  const flag = (flaw: keyof typeof FLAWS, row: number) => {
    if (!flawed.get(flaw)?.push(row)) flawed.set(flaw, [row]);
  };

  const suspects = suspectRows(written);
  const fields = { ...written };
  if (suspects.length > 0) for (const name of MENDED) fields[name] &&= fields[name].slice();
  const dropped = new Set(
    suspects.filter((row) => {
      const flaw = inspect(fields, row);
      if (flaw) flag(flaw, row);
      return flaw === "empty" || flaw === "impossible";
    }),
  );

  let order = rowRange(0, time.length);
  if (dropped.size > 0) order = order.filter((row) => !dropped.has(row));
  const ascending = ascends(
    dropped.size > 0 ? Float64Array.from(order, (row) => time[row]!) : time,
  );
  if (!ascending) {
    for (const row of turnsOf(order, time)) flag("unordered", row);
    const sorted = [...order].sort((a, b) => time[a]! - time[b]!);
    const lastOfStamp = sorted.filter((row, index) => {
      const next = sorted[index + 1] ?? -1;
      if (time[next] !== time[row]) return true;
      flag(fields.close[next] === fields.close[row] ? "repeated" : "conflicting", row);
      return false;
    });
    order = Int32Array.from(lastOfStamp);
  }

  const findings = [...flawed].flatMap(([flaw, rows]) => {
    const [kind, noun, outcome] = FLAWS[flaw];
    return findingOf(kind, noun, outcome, rows, (row) => label(time[row]!));
  });
  const refuse = (remedy: string) =>
    new InputError(`${symbol}: ${[...findings.map(({ message }) => message), remedy].join(" ")}`);
  const early = [...(flawed.get("impossible") ?? []), ...(flawed.get("stray") ?? [])].filter(
    (row) => row < OPENING_ROWS,
  );
  if (2 * early.length > Math.min(time.length, OPENING_ROWS)) {
    throw refuse("That is too many: check that the header names the columns in their true order.");
  }
  if ((flawed.get("conflicting")?.length ?? 0) > Math.max(2, time.length / 4)) {
    throw refuse(
      "That is too many: add a symbol column, or the time of day, to tell the rows apart.",
    );
  }
  if (order.length === 0) throw refuse("No bars were found in its prices.");
  return { order, fields, isUntouched: ascending && dropped.size === 0, findings };
}

/** The rows that are not plainly sound. */
function suspectRows(fields: PriceRows["fields"]): number[] {
  const { close, open = close, high = close, low = close, volume = close } = fields;
  const suspects: number[] = [];
  for (let row = 0; row < close.length; row++) {
    const top = high[row]!;
    const bottom = low[row]!;
    const isInRange =
      bottom <= open[row]! && open[row]! <= top && bottom <= close[row]! && close[row]! <= top;
    if (!(isInRange && bottom > 0 && volume[row]! >= 0)) suspects.push(row);
  }
  return suspects;
}

/** The rows that step against the file's own direction, be that oldest or newest first. */
function turnsOf(order: Int32Array, time: Float64Array): Int32Array {
  const stepping = (sign: number) =>
    order.filter((row, index) => index > 0 && sign * (time[row]! - time[order[index - 1]!]!) > 0);
  const [forwards, backwards] = [stepping(1), stepping(-1)];
  return forwards.length < backwards.length ? forwards : backwards;
}

function inspect(fields: PriceRows["fields"], row: number): keyof typeof FLAWS | undefined {
  const { open, high, low, volume } = fields;
  const close = fields.close[row]!;
  if (Number.isNaN(close)) return "empty";
  const given = open ? open[row]! : close;
  const first = given || close;
  const top = Math.max(first, close);
  const bottom = Math.min(first, close);
  const highest = high ? high[row]! : top;
  const lowest = low ? low[row]! : bottom;
  const outside = Math.max(top - (highest || top), (lowest || bottom) - bottom) / close;
  const inverted = highest > 0 && highest < lowest * (1 - ROUNDING);
  if (bottom <= 0 || lowest < 0 || inverted || outside > STRAY || (volume && volume[row]! < 0)) {
    return "impossible";
  }

  if (open) open[row] = first;
  if (high) high[row] = Math.max(highest || top, top);
  if (low) low[row] = Math.min(lowest || bottom, bottom);
  if (volume) volume[row] ||= 0;
  if (!given || !highest || !lowest) return "incomplete";
  return outside > ROUNDING ? "stray" : undefined;
}
