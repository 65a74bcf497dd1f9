import { readFileSync, statSync } from "node:fs";
import { extname } from "node:path";
import { InputError, messageOf } from "../../../errors.js";
import { textOf } from "./cell-values.js";
import { delimitedGrid } from "./delimited-grid.js";
import { Grid } from "./grid.js";
import { readText } from "./read-text.js";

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
    if (extension !== ".json") return [await delimitedGrid(readText(path, encoding), name)];
    const text = new TextDecoder(encoding, { fatal: true }).decode(readFileSync(path));
    const { jsonRows } = await import("../vendor/json-rows.js");
    return [Grid.ofRows(jsonRows(JSON.parse(text)).map((row) => row.map(textOf)))];
  } catch (error) {
    if (error instanceof InputError) throw error;
    const remedy =
      /encod/i.test(messageOf(error)) && !/parquet|feather|arrow/.test(extension)
        ? " Save it as UTF-8, or name its encoding, as in --encoding gbk, utf-16le or windows-1252."
        : "";
    throw new InputError(`${name} cannot be read: ${messageOf(error)}.${remedy}`, { cause: error });
  }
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
