/** The powers of ten that a double holds exactly. */
export const TENS = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/** So many digits always fit in a double. */
const EXACT_DIGITS = 15;
/** Far more than the error in the correction below, and far less than its size. */
const MARGIN = 1e-9;

/**
 * The digits from `start` to `end`, with a decimal mark at `markAt` unless that is -1, rounded as
 * `Number` rounds them. It is for those too many for a double, which Python writes for most prices.
 * The sum and the division carry their rounding errors, so only a near tie needs `Number` itself.
 */
export function longDecimal(bytes: Buffer, start: number, markAt: number, end: number): number {
  let head = 0;
  let tail = 0;
  let digits = 0;
  for (let at = start; at < end; at++) {
    if (at === markAt) continue;
    if (digits++ < EXACT_DIGITS) head = head * 10 + (bytes[at]! - 48);
    else tail = tail * 10 + (bytes[at]! - 48);
  }
  const decimals = markAt < 0 ? 0 : end - markAt - 1;
  if (digits <= 2 * EXACT_DIGITS && decimals < TENS.length) {
    const shift = TENS[digits - EXACT_DIGITS]!;
    const divisor = TENS[decimals]!;
    const shifted = head * shift;
    const quotient = (shifted + tail) / divisor;
    const product = quotient * divisor;
    const rest =
      shifted - product + tail + (productError(head, shift) - productError(quotient, divisor));
    const margin = MARGIN * Number.EPSILON * quotient;
    const value = quotient + (rest / divisor - margin);
    if (value === quotient + (rest / divisor + margin)) return value;
  }
  return Number(bytes.toString("latin1", start, end).replace(",", "."));
}

/** What rounding takes from `a * b`, exactly, by Dekker's method. */
function productError(a: number, b: number): number {
  const aHigh = highHalf(a);
  const bHigh = highHalf(b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

function highHalf(value: number): number {
  const scaled = (2 ** 27 + 1) * value;
  return scaled - (scaled - value);
}
