import { isUtf8 } from "node:buffer";
import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { extname } from "node:path";
import { InputError, messageOf } from "../../../errors.js";
import { PADDING } from "./cell-index.js";
import { textOf } from "./cell-values.js";
import { delimitedGrid } from "./delimited-grid.js";
import { Grid } from "./grid.js";

export const EXTENSIONS = [
  ".csv",
  ".tsv",
  ".txt",
  ".xlsx",
  ".json",
  ".parquet",
  ".feather",
  ".arrow",
];

const TEXT_LIMIT = 500;
const UNPACKED_LIMIT = 200;
const LIMITS_IN_MB: Record<string, number> = { ".json": 200, ".xlsx": 50 };

/** A file's cells: one grid, or one for each sheet of a workbook. `name` is for messages. */
export async function readGrids(path: string, name: string, encoding = "utf-8"): Promise<Grid[]> {
  const extension = extname(path).toLowerCase();
  if ([".xls", ".ods", ".zip", ".gz"].includes(extension)) {
    throw new InputError(`${name}: ${extension} files are not read. Save it as .csv or .xlsx.`);
  }
  const limit = LIMITS_IN_MB[extension] ?? TEXT_LIMIT;
  if (statSync(path).size > limit * 1e6) {
    throw new InputError(
      `${name} is over the limit of ${limit} MB. Split it into several files in one folder, such as prices/SYMBOL/2024.csv.`,
    );
  }
  try {
    if (extension === ".xlsx") return await workbookGrids(path);
    if ([".parquet", ".feather", ".arrow"].includes(extension)) {
      const { featherGrid, parquetGrid } = await import("./columnar-grid.js");
      return [await (extension === ".parquet" ? parquetGrid : featherGrid)(readFileSync(path))];
    }
    const utf8 = readPadded(path, encoding);
    if (extension !== ".json") return [delimitedGrid(utf8, name)];
    const { jsonRows } = await import("../vendor/json-rows.js");
    return [Grid.ofRows(jsonRows(JSON.parse(utf8.toString())).map((row) => row.map(textOf)))];
  } catch (error) {
    if (error instanceof InputError) throw error;
    const remedy =
      /encod/i.test(messageOf(error)) && !/parquet|feather|arrow/.test(extension)
        ? " Save it as UTF-8, or name its encoding, as in --encoding gbk, utf-16le or windows-1252."
        : "";
    throw new InputError(`${name} cannot be read: ${messageOf(error)}.${remedy}`, { cause: error });
  }
}

/** A text file as UTF-8 with no byte order mark, and then `PADDING`. */
function readPadded(path: string, encoding: string): Buffer {
  const decoder = new TextDecoder(encoding, { fatal: true });
  if (decoder.encoding !== "utf-8")
    return Buffer.from(decoder.decode(readFileSync(path)) + PADDING);

  // To decode or copy a long file would cost as much as to read it.
  const { size } = statSync(path);
  const bytes = Buffer.allocUnsafe(size + PADDING.length);
  const file = openSync(path, "r");
  let length = 0;
  try {
    for (let count = 1; count > 0; length += count)
      count = readSync(file, bytes, length, size - length, null);
  } finally {
    closeSync(file);
  }
  if (!isUtf8(bytes.subarray(0, length))) throw new Error("it is not encoded as UTF-8");
  const start = bytes.toString("utf8", 0, Math.min(3, length)) === "\ufeff" ? 3 : 0;
  return bytes.subarray(start, length + bytes.write(PADDING, length));
}

async function workbookGrids(path: string): Promise<Grid[]> {
  const { default: readWorkbook } = await import("read-excel-file/node");
  const { unzipSync } = await import("fflate");
  const bytes = readFileSync(path);
  let unpacked = 0;
  unzipSync(bytes, { filter: ({ originalSize }) => ((unpacked += originalSize), false) });
  if (unpacked > UNPACKED_LIMIT * 1e6) {
    throw new RangeError(`unpacked, it is over the limit of ${UNPACKED_LIMIT} MB. Save it as CSV`);
  }
  const sheets = await readWorkbook(bytes);
  return sheets.map(({ data }) => Grid.ofRows(data.map((row) => row.map(textOf))));
}
