export const MAX_COLUMNS = 10_000;
export const MAX_CELLS = 60_000_000;

const NEWLINE = 10;
const SAMPLE = { lines: 100, bytes: 1_000_000 };

export function refuseTooManyCells(count: number): void {
  if (count > MAX_CELLS) throw new RangeError("it is over the limit of 60 million cells");
}

/** From the first lines, since growing step by step is slow. */
export function estimateShape(bytes: Buffer, separator: number): { rows: number; columns: number } {
  let [lines, width, widest, at] = [1, 1, 1, 0];
  for (; at < Math.min(bytes.length, SAMPLE.bytes) && lines < SAMPLE.lines; at++) {
    if (bytes[at] === separator) widest = Math.max(widest, ++width);
    else if (bytes[at] === NEWLINE) {
      lines++;
      width = 1;
    }
  }
  const rows = Math.min(MAX_CELLS, Math.ceil((1.1 * lines * (bytes.length + 1)) / (at + 1)));
  return { rows, columns: Math.min(widest, MAX_COLUMNS, columnsWorthKeeping(bytes, rows)) };
}

/** A few wide rows above many narrow ones must not cost the memory of a full rectangle. */
export const columnsWorthKeeping = ({ length }: Buffer, rows: number) =>
  Math.ceil(Math.min(2 * length, 2 * MAX_CELLS) / rows);
