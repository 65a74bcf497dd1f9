import { columnsWorthKeeping, estimateShape, MAX_CELLS, refuseTooManyCells } from "./grid-size.js";
import { longDecimal, TENS } from "./long-decimal.js";

const [NEWLINE, RETURN, SPACE, QUOTE, COMMA, MINUS, POINT] = [10, 13, 32, 34, 44, 45, 46];

/** Follows the text, so that it can be read four bytes at a time with no test for its end. */
export const PADDING = "\n\n\n\n";

/** Any longer, and it might be too large for a double. */
const MAX_DIGITS = 300;
/** V8 makes better code of a function that is called often than of one long loop. */
const ROWS_PER_CALL = 32;

/**
 * Where the cells of delimited UTF-8 lie, and the values of the plain numbers among them, from one
 * pass over its bytes. A plain number is digits, with at most a minus and one point or comma.
 */
export class CellIndex {
  readonly bytes: Buffer;
  height = 0;
  /** A cell ends one byte before the next begins. */
  cellStarts: Int32Array;
  /** Each row's place in `cellStarts`. */
  firstCells: Int32Array;
  /** By column and row, with NaN for other cells. Columns that few rows reach may be left out. */
  numbers: Float64Array[];
  /** The marks in each column's numbers: 1 for a point, 2 for a comma, and 3 for both. */
  readonly marks: Uint8Array;
  /** The row from which each column holds only plain numbers. */
  readonly plainFrom: Int32Array;
  /** The row from which all are equally wide. */
  evenFrom = 0;
  /** Whether a quote does more than wrap a cell. The index then stops short. */
  hasStrayQuote = false;
  /** Whether a carriage return does more than end a row together with a newline. */
  hasStrayReturn = false;

  private readonly words: DataView;
  private readonly separator: number;
  /** Where the lines that have arrived end. */
  private end = 0;

  /** `padded` ends with `PADDING`. */
  constructor(
    padded: Buffer,
    readonly delimiter: string,
  ) {
    const separator = (this.separator = delimiter.charCodeAt(0));
    const bytes = (this.bytes = padded.subarray(0, -PADDING.length));
    this.words = new DataView(padded.buffer, padded.byteOffset, padded.length);
    const { rows, columns } = estimateShape(bytes, separator);
    this.firstCells = new Int32Array(rows + 1);
    this.cellStarts = new Int32Array(Math.min(MAX_CELLS, rows * columns) + 1);
    this.numbers = Array.from({ length: columns }, () => new Float64Array(rows));
    this.marks = new Uint8Array(columns);
    this.plainFrom = new Int32Array(columns);
  }

  /** Goes on through the whole rows among the first so many bytes. */
  read(arrived = Infinity): this {
    const { bytes } = this;
    this.end = arrived >= bytes.length ? bytes.length : bytes.lastIndexOf(NEWLINE, arrived - 1) + 1;
    // What looked like a stray quote may only have been cut off.
    this.hasStrayQuote = false;
    while (this.position < this.end && !this.hasStrayQuote) {
      if (this.height + 1 === this.firstCells.length) this.addRows();
      const until = Math.min(this.height + ROWS_PER_CALL, this.firstCells.length - 1);
      if (!this.readRows(until)) this.cellStarts = this.enlarged(this.cellStarts);
    }
    return this;
  }

  private get position(): number {
    return this.cellStarts[this.firstCells[this.height]!]!;
  }

  /** False if `cellStarts` has no room for a row. Most of a long file's time is spent here. */
  private readRows(until: number): boolean {
    const { bytes, words, separator, cellStarts, firstCells, numbers, marks } = this;
    const last = this.end | 0;
    const tens = TENS;
    let row = this.height | 0;
    let cell = firstCells[row]!;
    let at = cellStarts[cell]!;
    let width = row > 0 ? cell - firstCells[row - 1]! : 0;
    while (row < until && at < last) {
      let column = 0;
      for (let code = 0; code !== NEWLINE; column++) {
        let word = words.getInt32(at, true);
        let isWrapped = false;
        let isNegative = false;
        if ((word & 255) < 48) {
          if ((isWrapped = (word & 255) === QUOTE)) word = words.getInt32(++at, true);
          while ((word & 255) === SPACE) word = words.getInt32(++at, true);
          if ((isNegative = (word & 255) === MINUS)) word = words.getInt32(++at, true);
        }

        // Every cell is tried as a number, whose digits make `whole` wherever its mark is.
        const start = at;
        let whole = 0;
        let markAt = -1;
        let mark = 0;
        for (; ; word = words.getInt32(at, true)) {
          // This leaves each digit as its value, and any other byte over 9.
          const digits = word ^ 0x30303030;
          if ((((digits + 0x76767676) | digits) & 0x80808080) === 0) {
            // Four digits: one product joins them in pairs, and another joins the pairs.
            const pairs = (Math.imul(digits, 10) + (digits >>> 8)) & 0x00ff00ff;
            whole = whole * 10_000 + (Math.imul(pairs, 0x00640001) >>> 16);
            at += 4;
            continue;
          }
          const first = digits & 255;
          const second = (digits >>> 8) & 255;
          const third = (digits >>> 16) & 255;
          const count = first > 9 ? 0 : second > 9 ? 1 : third > 9 ? 2 : 3;
          if (count > 0) whole = whole * 10 + first;
          if (count > 1) whole = whole * 10 + second;
          if (count > 2) whole = whole * 10 + third;
          at += count;
          code = (word >>> (8 * count)) & 255;
          if (mark !== 0) break;
          if (code === POINT) mark = 1;
          else if (code === COMMA && (separator !== COMMA || isWrapped)) mark = 2;
          else break;
          markAt = at++;
        }

        const end = at;
        let isPlain = end - start > (mark === 0 ? 0 : 1) && end - start < MAX_DIGITS;
        if (isWrapped || (code !== separator && code !== NEWLINE)) {
          at = this.endOfCell(end, isWrapped) | 0;
          if (this.hasStrayQuote) return true;
          code = words.getUint8(at);
          if (at - end > (isWrapped ? 1 : 0) + (bytes[at - 1] === RETURN ? 1 : 0)) isPlain = false;
        }
        cellStarts[++cell] = ++at;
        if (column >= numbers.length) continue;
        if (isPlain) {
          const decimals = mark === 0 ? 0 : end - markAt - 1;
          // One division of two exact numbers rounds just as `Number` does.
          const isExact = whole < 2 ** 53 && decimals <= 22;
          const size = isExact ? whole / tens[decimals]! : longDecimal(bytes, start, markAt, end);
          numbers[column]![row] = isNegative ? -size : size;
          if (mark & ~marks[column]!) marks[column]! |= mark;
        } else this.skip(row, column);
      }
      if (cell >= cellStarts.length) return false;
      if (column !== width) this.evenFrom = row;
      for (width = column; column < numbers.length; column++) this.skip(row, column);
      firstCells[(this.height = ++row)] = cell;
    }
    return true;
  }

  private skip(row: number, column: number): void {
    this.numbers[column]![row] = NaN;
    this.plainFrom[column] = row + 1;
  }

  /** The place of the separator or newline after a cell, from some way into it. */
  private endOfCell(from: number, isWrapped: boolean): number {
    const { bytes, separator } = this;
    let at = from;
    for (; isWrapped; at++) {
      if (at >= this.end) return this.giveUp();
      if (bytes[at]! > QUOTE) continue;
      if (bytes[at] === RETURN) this.hasStrayReturn = true;
      if (bytes[at] === QUOTE && (++at === bytes.length || bytes[at] !== QUOTE)) break;
    }
    for (; at < bytes.length; at++) {
      const code = bytes[at];
      if (code === separator || code === NEWLINE) break;
      if (code === RETURN) this.hasStrayReturn ||= bytes[at + 1] !== NEWLINE;
      else if (isWrapped || code === QUOTE) return this.giveUp();
    }
    return at;
  }

  private giveUp(): number {
    this.hasStrayQuote = true;
    return -1;
  }

  private addRows(): void {
    const rows = (this.firstCells = this.enlarged(this.firstCells)).length - 1;
    const kept = this.numbers.slice(0, columnsWorthKeeping(this.bytes, rows));
    this.numbers = kept.map((values) => {
      const larger = new Float64Array(rows);
      larger.set(values);
      return larger;
    });
  }

  private enlarged(offsets: Int32Array): Int32Array {
    refuseTooManyCells(offsets.length);
    const times = 1.25 * Math.min(4, this.bytes.length / this.position);
    const larger = new Int32Array(Math.min(MAX_CELLS + 1, Math.ceil(times * offsets.length)));
    larger.set(offsets);
    return larger;
  }
}
