import fc from "fast-check";
import { expect, test } from "vitest";
import { parseIsoStamp } from "../../../src/tools/data/table/parse-iso-stamp.js";
import { parseNumber } from "../../../src/tools/data/table/parse-number.js";
import { parseStamp } from "../../../src/tools/data/table/parse-stamp.js";

test("the ISO fast path agrees with Date.parse", () => {
  const dates = fc.date({ min: new Date("1900"), max: new Date("2100"), noInvalidDate: true });
  const check = (date, length, zone) => {
    const text = `${date.toISOString().slice(0, 23)}000`.slice(0, length) + zone;
    const stamp = { wall: 0, offset: 0 };
    const isRead = parseIsoStamp(Buffer.from(text), 0, text.length, stamp);
    return isRead && stamp.wall - stamp.offset === Date.parse(text);
  };
  const lengths = fc.constantFrom(16, 19, 23, 26);
  fc.assert(fc.property(dates, lengths, fc.constantFrom("Z", "-04:00", "+05:30"), check), {
    seed: 1,
  });
});

test.each([
  ["$1,234.50", ".", 1234.5],
  ["1.234,5 €", ",", 1234.5],
  ["1\u202f234,5", ",", 1234.5],
  ["CHF 1’234.5", ".", 1234.5],
  ["₹12,34,567.5", ".", 1234567.5],
  ["65.59K", ".", 65590],
  ["1,2 Mio.", ",", 1.2e6],
  ["2.5B", ".", 2.5e9],
  ["3.1亿", ".", 3.1e8],
  ["($12.5)", ".", -12.5],
  ["−1.5E+3", ".", -1500],
  ["１２.５", ".", 12.5],
  ["1,23", ".", NaN],
  ["0,123", ".", NaN],
  ["1.5", ",", NaN],
  ["0x10", ".", NaN],
  ["1e999", ".", NaN],
  ["about 5", ".", NaN],
])("%s with the mark %s is %d", (cell, mark, expected) => {
  expect(parseNumber(cell, mark)).toBe(expected);
});

test.each([
  ...[
    "20240315",
    "2024.03.15",
    "15.03.2024",
    "15-Mar-24",
    "March 15th, 2024",
    "15. März 2024",
    "ven. 15 mars 2024",
    "15 de marzo de 2024",
    "2024年3月15日",
    "45366",
  ].map((cell) => [cell, "2024-03-15T00:00"]),
  ...[
    "15/03/2024 3:30 PM",
    "20240315T153000",
    "202403151530",
    "45366.6458333",
    "2024年3月15日 下午3:30",
  ].map((cell) => [cell, "2024-03-15T15:30"]),
  ...[
    "1710531000",
    "1710531000000",
    "1710531000000000",
    "1710531000000000000",
    "Fri, 15 Mar 2024 19:30:00 GMT",
    "Fri Mar 15 19:30:00 +0000 2024",
    "Mar 15, 2024 3:30PM EDT",
    "2024-03-15 15:30 ET",
    "20240315  15:30:00 US/Eastern",
    "2024-03-15T20:30:00.000+0100",
  ].map((cell) => [cell, "2024-03-15T19:30Z"]),
])("%s is %s", (cell, expected) => {
  const { wall, offset } = parseStamp(cell, "dmy");
  const zone = Number.isNaN(offset) ? "" : "Z";
  expect(new Date(wall - (offset || 0)).toISOString().slice(0, 16) + zone).toBe(expected);
});

test.each([
  "2024-02-30",
  "2024-03",
  "2024-03-15 25:00",
  "2024-03-15 10:00 CST",
  "3 days ago",
  "1.71E+12",
  "42",
])("%s is not a date", (cell) => {
  expect(parseStamp(cell, "dmy").wall).toBeNaN();
});
