import { CellIndex, PADDING } from "./cell-index.js";
import type { DecimalMark } from "./parse-number.js";

const RETURN = 13;
const QUOTE = 34;
const COMMA = 44;
const POINT = 46;

const SHORT_CELL = 12;
/** Short cells that were read lately, by a hash of their bytes. Symbols, dates and blanks repeat. */
const recentCells = Array<string>(4096).fill("");

/** Rows of text cells, held as offsets into UTF-8, so that a million rows cost no object for each cell. */
export class Grid {
  readonly bytes: Buffer;
  readonly height: number;
  private readonly cellStarts: Int32Array;
  private readonly firstCells: Int32Array;

  constructor(
    private readonly index: CellIndex,
    /** The file's separator; empty for a workbook or JSON, whose numbers have no locale. */
    readonly delimiter: string,
  ) {
    this.bytes = index.bytes;
    this.height = index.height;
    this.cellStarts = index.cellStarts;
    this.firstCells = index.firstCells;
  }

  static ofRows(rows: readonly (readonly string[])[], delimiter = ""): Grid {
    return Grid.build((add) => rows.forEach(add), delimiter);
  }

  /** From a parser that hands over one row at a time, so that they are never all in memory. */
  static build(feed: (add: (row: readonly string[]) => void) => void, delimiter: string): Grid {
    const wrap = (cell: string) =>
      /[\t\n\r"]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
    const lines: string[] = [];
    feed((row) => lines.push(row.map(wrap).join("\t")));
    const bytes = Buffer.from([...lines, PADDING].join("\n"));
    return new Grid(new CellIndex(bytes, "\t").read(), delimiter);
  }

  width(row: number): number {
    return row >= 0 && row < this.height ? this.firstCells[row + 1]! - this.firstCells[row]! : 0;
  }

  /** Where a cell begins in `bytes`. A cell that the row lacks is empty. */
  start(row: number, column: number): number {
    if (column >= this.width(row)) return 0;
    const start = this.cellStarts[this.firstCells[row]! + column]!;
    return this.bytes[start] === QUOTE ? start + 1 : start;
  }

  end(row: number, column: number): number {
    if (column >= this.width(row)) return 0;
    let end = this.cellStarts[this.firstCells[row]! + column + 1]! - 1;
    if (end > 0 && this.bytes[end - 1] === RETURN) end--;
    return end > 0 && this.bytes[end - 1] === QUOTE ? end - 1 : end;
  }

  cell(row: number, column: number): string {
    const start = this.start(row, column);
    const end = this.end(row, column);
    if (end - start > SHORT_CELL) return this.decode(start, end);
    let hash = 0;
    for (let at = start; at < end; at++) hash = (hash * 61 + this.bytes[at]!) & 4095;
    const recent = recentCells[hash]!;
    if (recent.length === end - start && this.spells(recent, start)) return recent;
    const text = this.decode(start, end);
    if (text.length === end - start) recentCells[hash] = text;
    return text;
  }

  cells(row: number): string[] {
    return Array.from({ length: this.width(row) }, (_, column) => this.cell(row, column));
  }

  /** Whether the bytes from `start` on are this text, which must be ASCII to match. */
  spells(text: string, start: number): boolean {
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code !== this.bytes[start + at] || code > 127) return false;
    }
    return true;
  }

  /** A column's plain numbers by row, and NaN for other cells. Either mark counts as a decimal mark. */
  numbers(column: number): Float64Array | undefined {
    return this.index.numbers[column];
  }

  /** The row from which a column holds only plain numbers. */
  plainFrom(column: number): number {
    return this.numbers(column) ? this.index.plainFrom[column]! : this.height;
  }

  /** A row from which none is empty. */
  get filledFrom(): number {
    return this.index.numbers.reduce(
      (row, _, column) => Math.min(row, this.plainFrom(column)),
      this.height,
    );
  }

  /** The row from which all are equally wide. */
  get evenFrom(): number {
    return this.index.evenFrom;
  }

  /** Whether a plain number is written with a mark other than this one. */
  hasOtherMark(row: number, column: number, mark?: DecimalMark): boolean {
    const end = this.end(row, column);
    for (let at = this.start(row, column); at < end; at++) {
      const code = this.bytes[at];
      if (code === POINT || code === COMMA) return code !== mark?.charCodeAt(0);
    }
    return false;
  }

  /** Whether that is so of any in the column. */
  mixesMarks(column: number, mark?: DecimalMark): boolean {
    return (this.index.marks[column]! & ~(mark === "." ? 1 : mark === "," ? 2 : 0)) !== 0;
  }

  isEmpty(row: number): boolean {
    const start = this.start(row, 0);
    const code = this.bytes[start]!;
    const beginsFilled = code > 32 && code < 127 && start < this.end(row, 0);
    return !beginsFilled && !this.cells(row).some(Boolean);
  }

  private decode(start: number, end: number): string {
    const text = this.bytes.toString("utf8", start, end);
    return (this.bytes[start - 1] === QUOTE ? text.replaceAll('""', '"') : text).trim();
  }
}
