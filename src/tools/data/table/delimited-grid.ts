import { InputError } from "../../../errors.js";
import { CellIndex } from "./cell-index.js";
import { Grid } from "./grid.js";
import type { ArrivingText } from "./read-text.js";

/** The comma comes last and loses ties, because it is also a decimal mark. */
const DELIMITERS = ["\t", ";", "|", ","];
const SAMPLE = { bytes: 100_000, rows: 100 };

/** Most files need no parser, and Node takes long to look through this one for its exports. */
const loadPapa = async () => (await import("papaparse")).default;

export async function delimitedGrid(
  parts: AsyncIterable<ArrivingText>,
  file: string,
): Promise<Grid> {
  let begun: CellIndex | undefined;
  for await (const { padded, arrived } of parts) {
    const sample = () => withNewlines(padded.toString("utf8", 0, SAMPLE.bytes));
    (begun ??= new CellIndex(padded, await delimiterOf(sample()))).read(arrived);
  }
  const index = begun!;
  const { delimiter } = index;
  if (!index.hasStrayQuote && !index.hasStrayReturn) return new Grid(index, delimiter);

  const Papa = await loadPapa();
  const text = index.bytes.toString();
  // Papa takes a quote for text unless it is the cell's first character.
  const isSpaced = text.slice(0, text.indexOf("\n")).includes(`${delimiter} `);
  const tight = isSpaced ? text.replaceAll(`${delimiter} "`, `${delimiter}"`) : text;
  return Grid.build((add) => {
    let row = 0;
    Papa.parse<string[]>(withNewlines(tight), {
      delimiter,
      newline: "\n",
      step({ data, errors }) {
        row++;
        if (errors.length === 0) return add(data);
        throw new InputError(
          `${file}, row ${row}: a quoted cell is not closed properly. Close it, and double any quote inside it.`,
        );
      },
    });
  }, delimiter);
}

const withNewlines = (text: string) => text.replace(/\r\n?/g, "\n");

/** The one that cuts the most rows into the same number of cells, whatever titles lie above them. */
async function delimiterOf(sample: string): Promise<string> {
  if (!/[\t;|]/.test(sample) && /^[^"\n]*,/.test(sample)) return ",";
  const Papa = await loadPapa();
  const scores = DELIMITERS.map((delimiter) => {
    const rowsByWidth = new Map<number, number>();
    const { data } = Papa.parse<string[]>(sample, { delimiter, preview: SAMPLE.rows });
    for (const { length } of data) {
      if (length > 1) rowsByWidth.set(length, (rowsByWidth.get(length) ?? 0) + 1);
    }
    return Math.max(0, ...rowsByWidth.values());
  });
  return DELIMITERS[scores.indexOf(Math.max(...scores))]!;
}
