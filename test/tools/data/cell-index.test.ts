import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { Notices } from "../../../src/tools/data/notices.js";
import { CellIndex, PADDING } from "../../../src/tools/data/table/cell-index.js";
import { MAX_COLUMNS } from "../../../src/tools/data/table/grid-size.js";
import { Grid } from "../../../src/tools/data/table/grid.js";
import { readGrids } from "../../../src/tools/data/table/read-grids.js";
import { readNumbers } from "../../../src/tools/data/table/read-numbers.js";
import { tableOf } from "../../../src/tools/data/table/table-of.js";
import { folderOf } from "./data-files.js";

const padded = (text: string) => Buffer.from(text + PADDING);
const indexOf = (text: string, delimiter = ",") => new CellIndex(padded(text), delimiter).read();
const gridOf = async (text: string | Buffer) =>
  (await readGrids(`${folderOf({ "a.csv": text })}/a.csv`, "a.csv"))[0]!;
const rowsOf = (grid: Grid) => Array.from({ length: grid.height }, (_, row) => grid.cells(row));
const firstColumn = (text: string, delimiter?: string) => {
  const { numbers, height } = indexOf(text, delimiter);
  return [...numbers[0]!.subarray(0, height)];
};

test("the cells are Papa Parse's wherever the index does not give up", () => {
  const pieces = [
    "a",
    "é",
    "1",
    "2345",
    ".",
    "-",
    ",",
    ",",
    "\n",
    "\r\n",
    '"x,y"',
    '"1"',
    '""',
    '"',
    " ",
  ];
  const filled = (rows) =>
    rows.map((row) => row.map((cell) => cell.trim())).filter((row) => row.join(""));
  let read = 0;
  const check = (parts) => {
    const text = parts.join("");
    const index = indexOf(text);
    if (index.hasStrayQuote || index.hasStrayReturn) return;
    read++;
    const { data, errors } = Papa.parse(text.replaceAll("\r", ""), {
      delimiter: ",",
      newline: "\n",
    });
    expect(errors).toEqual([]);
    const rows = rowsOf(new Grid(index, ","));
    expect(filled(rows)).toEqual(filled(data));
    index.numbers.forEach((values, column) =>
      rows.forEach((cells, row) => {
        if (!Number.isNaN(values[row]))
          expect(values[row]).toBe(Number(cells[column]!.replace(",", ".") || NaN));
      }),
    );
  };
  fc.assert(fc.property(fc.array(fc.constantFrom(...pieces)), check), { seed: 1, numRuns: 5000 });
  expect(read).toBeGreaterThan(1000);
});

test("a grid gives back any cells that it was built from", () => {
  const unit = fc.constantFrom("a", "1", "日", "😀", '"', "\t", "\n", "\r", ",", " ");
  const check = (rows: string[][]) => {
    expect(rowsOf(Grid.ofRows(rows))).toEqual(rows.map((row) => row.map((cell) => cell.trim())));
  };
  const row = fc.array(fc.string({ unit }), { minLength: 1 });
  fc.assert(fc.property(fc.array(row), check), { seed: 1, numRuns: 1000 });
});

const digits = (most: number) =>
  fc.string({ unit: fc.nat(9).map(String), maxLength: most, size: "max" });
/** The exact decimal halfway between two neighbouring doubles, cut to some length, or one digit off. */
const nearTie = fc
  .tuple(
    fc.bigInt(2n ** 52n, 2n ** 53n - 1n),
    fc.integer({ min: 0, max: 45 }),
    fc.integer({ min: 17, max: 45 }),
    fc.bigInt(-1n, 1n),
  )
  .map(([mantissa, halvings, length, off]) => {
    const exact = `${(2n * mantissa + 1n) * 5n ** BigInt(halvings)}`;
    const cut = `${BigInt(exact.slice(0, length)) + off}`;
    const point = exact.length - halvings;
    return `${cut.slice(0, point)}.${cut.slice(point)}`;
  });
const decimal = fc
  .oneof(
    fc.tuple(digits(20), digits(26)).map((parts) => parts.join(".")),
    digits(35),
    fc.double({ min: 1e-6, max: 1e20, noNaN: true }).map(String),
    nearTie,
  )
  .filter((text) => /\d/.test(text));

test.each([
  ["bare", (cells) => firstColumn(cells.join("\n"))],
  ["quoted, with CRLF", (cells) => firstColumn(cells.map((cell) => `"${cell}"\r\n`).join(""))],
  ["with a decimal comma", (cells) => firstColumn(cells.join(";x\n").replaceAll(".", ","), ";")],
])("plain numbers are exactly what Number reads: %s", (_, read) => {
  const signed = fc.tuple(fc.constantFrom("", "", "-"), decimal).map((parts) => parts.join(""));
  const cells = fc.sample(signed, { seed: 1, numRuns: 10_000 });
  expect(read(cells)).toEqual(cells.map(Number));
});

test("rows are whole where the first lines are unlike the rest", () => {
  const long = Array.from({ length: 300 }, () => ["1", "x".repeat(100)]);
  const short = Array.from({ length: 9000 }, (_, row) => [`${row}`, ...Array(row % 7).fill("2")]);
  const text = [...long, ...short].join("\n");
  expect(rowsOf(new Grid(indexOf(text), ","))).toEqual([...long, ...short]);
  expect(firstColumn(text).slice(300)).toEqual(short.map((_, row) => row));
});

test("one endless line, as lone carriage returns make, costs no array for each cell", async () => {
  const text = "1,2,3\r".repeat(100_000);
  expect(indexOf(text).numbers.length).toBeLessThanOrEqual(MAX_COLUMNS);
  expect((await gridOf(text)).cells(99_999)).toEqual(["1", "2", "3"]);
});

test("a cell with the other mark is not read as its column's, and a second reading agrees", async () => {
  const grid = await gridOf('date,volume\n2024-01-02,2.5\n2024-01-03,"1,234"\n');
  const table = tableOf(grid, ["date"], { file: "a.csv", options: {}, notices: new Notices() });
  expect([...readNumbers(table, 1), ...readNumbers(table, 1)]).toEqual([2.5, 1234, 2.5, 1234]);
});

test("the index is the same however the bytes arrive", () => {
  const cell = fc.constantFrom("1", "23456.5", "", "é", '"a\nb"', '"\n""\n"', '"7"');
  const lines = fc.array(fc.array(cell, { minLength: 1 }).map((cells) => cells.join()));
  const summary = (index: CellIndex) => [
    index.hasStrayQuote,
    rowsOf(new Grid(index, ",")),
    index.numbers.map((values) => [...values.subarray(0, index.height)]),
  ];
  const check = (rows: string[], step: number) => {
    const whole = padded(rows.join("\n"));
    const bytes = Buffer.from(whole);
    const index = new CellIndex(bytes, ",");
    bytes.fill(0, 0, bytes.length - PADDING.length);
    for (let arrived = step; arrived < bytes.length + step; arrived += step) {
      whole.copy(bytes, 0, 0, arrived);
      index.read(arrived);
    }
    expect(summary(index)).toEqual(summary(indexOf(rows.join("\n"))));
  };
  fc.assert(fc.property(lines, fc.integer({ min: 1, max: 20 }), check), { seed: 1, numRuns: 500 });
});

test("a file of several parts is read whole, and its last byte is checked for UTF-8", async () => {
  const row = (at: number) => [`${at}`, `${"é".repeat(200)}\n${at}`];
  const rows = Array.from({ length: 12_000 }, (_, at) => row(at));
  const text = `\ufeff${Papa.unparse(rows, { newline: "\n" })}`;
  expect(rowsOf(await gridOf(text))).toEqual(rows);
  await expect(gridOf(Buffer.concat([Buffer.from(text), Buffer.of(10, 0xe9)]))).rejects.toThrow(
    /a.csv.*UTF-8.*--encoding/,
  );
});
