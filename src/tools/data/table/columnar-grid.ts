import { z } from "zod";
import { HOUR, MINUTE, offsetAt } from "../zoned-time.js";
import { textOf } from "./cell-values.js";
import { refuseTooManyCells } from "./grid-size.js";
import { Grid } from "./grid.js";

interface Column {
  readonly name: string;
  readonly values: ArrayLike<unknown>;
  /** The zone of a column of instants. Timestamps without one are what some clock showed. */
  readonly zone?: string;
  readonly isFloat32: boolean;
}

/** What pandas stores beside a frame. A plain row count is described here, and has no column. */
const pandasMetadata = z.object({
  index_columns: z.array(z.unknown()),
  columns: z.array(
    z.object({
      field_name: z.unknown(),
      metadata: z.object({ timezone: z.string().nullish() }).nullish(),
    }),
  ),
});
const pandasOf = (json = '{"index_columns":[],"columns":[]}') =>
  pandasMetadata.parse(JSON.parse(json));

export async function parquetGrid(bytes: Uint8Array): Promise<Grid> {
  const { parquetMetadata, parquetReadObjects, parquetSchema } = await import("hyparquet");
  const { compressors } = await import("hyparquet-compressors");
  const file = new Uint8Array(bytes).buffer;
  const metadata = parquetMetadata(file);
  const fields = parquetSchema(metadata).children.map(({ element }) => element);
  refuseTooManyCells(Number(metadata.num_rows) * fields.length);
  const pandas = pandasOf(metadata.key_value_metadata?.find(({ key }) => key === "pandas")?.value);
  const columns: Column[] = [];
  for (const { name, type, logical_type: logical, converted_type: converted } of fields) {
    const rows = await parquetReadObjects({ file, metadata, compressors, columns: [name] });
    const isInstant =
      logical?.type === "TIMESTAMP" ? logical.isAdjustedToUTC : converted?.startsWith("TIMESTAMP");
    const named = pandas.columns.find((each) => each.field_name === name)?.metadata?.timezone;
    const zone = named ?? (isInstant ? "UTC" : undefined);
    columns.push({ name, values: rows.map((row) => row[name]), zone, isFloat32: type === "FLOAT" });
  }
  return gridOf(columns, pandas.index_columns);
}

export async function featherGrid(bytes: Uint8Array): Promise<Grid> {
  const arrow = await import("@uwdata/flechette");
  const { CompressionType, Precision, Type } = arrow;
  const { decompressZstd } = await import("hyparquet-compressors");
  const { default: lz4 } = await import("lz4js");
  for (const [type, decode] of [
    [CompressionType.LZ4_FRAME, lz4.decompress],
    // A block that did not compress comes back as a view, which may not be aligned.
    [CompressionType.ZSTD, (packed: Uint8Array) => decompressZstd(packed).slice()],
  ] as const) {
    arrow.setCompressionCodec(type, {
      encode: (raw) => raw,
      ...arrow.getCompressionCodec(type),
      decode,
    });
  }
  const table = arrow.tableFromIPC(new Uint8Array(bytes), { useDate: true, useBigInt: true });
  refuseTooManyCells(table.numRows * table.numCols);
  const columns = table.schema.fields.map(({ name, type }, index) => ({
    name,
    values: [...table.getChildAt(index)],
    zone: (type.typeId === Type.Timestamp && type.timezone) || undefined,
    isFloat32: type.typeId === Type.Float && type.precision === Precision.SINGLE,
  }));
  return gridOf(columns, pandasOf(table.schema.metadata?.get("pandas")).index_columns);
}

/** The frame as `to_csv` would write it, with its index first. */
function gridOf(stored: readonly Column[], index: readonly unknown[]): Grid {
  const isIndex = ({ name }: Column) => Number(index.includes(name));
  const columns = stored.toSorted((a, b) => isIndex(b) - isIndex(a));
  return Grid.build((add) => {
    add(columns.map(({ name }) => name.replace(/^__index_level_\d+__$/, "")));
    for (let row = 0; row < (columns[0]?.values.length ?? 0); row++) {
      add(columns.map((column) => cellOf(column.values[row], column)));
    }
  }, "");
}

function cellOf(value: unknown, { zone, isFloat32 }: Column): string {
  if (value instanceof Date) return stampOf(value.getTime(), zone);
  if (!isFloat32 || typeof value !== "number") return textOf(value);
  // 10.1 is stored as 10.100000381…; the shortest decimal that gives the same bits is what was meant.
  const shortest = [7, 8].map((digits) => Number(value.toPrecision(digits)));
  return String(shortest.find((each) => Math.fround(each) === value) ?? value);
}

function stampOf(time: number, zone?: string): string {
  const [, sign, hours, minutes] = /([+-])(\d\d):(\d\d)$/.exec(zone ?? "") ?? [];
  const offset = sign
    ? Number(`${sign}1`) * (Number(hours) * HOUR + Number(minutes) * MINUTE)
    : offsetAt(time, zone ?? "UTC");
  const wall = new Date(time + offset).toISOString().replace(/(\.000)?Z$/, "");
  if (!zone) return wall;
  return `${wall}${offset < 0 ? "-" : "+"}${new Date(Math.abs(offset)).toISOString().slice(11, 16)}`;
}
