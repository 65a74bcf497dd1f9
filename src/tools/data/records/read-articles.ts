import type { Exchange } from "../exchanges.js";
import type { Announcement, Article } from "../market.js";
import { counted } from "../notices.js";
import { type Fields, recordsInCell, textOf } from "../table/cell-values.js";
import { DATE, keyOf, type Names, names, RELEASED, SUMMARY, TITLE } from "../table/column-names.js";
import { holdsNumbers, readNumbers } from "../table/read-numbers.js";
import { datedRows } from "../table/dated-rows.js";
import { readStamps } from "../table/read-stamps.js";
import {
  columnFor,
  columnsNamed,
  missingColumn,
  sampleOf,
  type Table,
  textAt,
  understand,
} from "../table/table.js";
import { listingKey, rootOf, symbolOfRecord } from "../table/tickers.js";
import { dateOfWall } from "../zoned-time.js";
import { knownInstants } from "./known-instants.js";

export const PUBLISHED = [...RELEASED, ...DATE, ...names("created_at created posted_at")];
const SENTIMENT =
  names(`ticker_sentiment_score sentiment_score sentiment polarity compound ticker_sentiment_label
  sentiment_label 情感 情绪 stimmung`);
/** The tone of a whole story, which a symbol that it mentions need not share. */
const OVERALL_SENTIMENT = names(
  "overall_sentiment_score overall_sentiment overall_sentiment_label",
);
const IMPORTANCE = names("importance relevance_score relevance match_score score 重要性");
const TYPE = names("doc_type_2 type doc_type announcement_type category form 公告类型 类型 typ");
const REASON = names("sentiment_reason reason");
export const EVENT_DATE = names("event_date");
/** The REITs authors' mark on announcements that are to be ignored. */
const IGNORED = 100;

const TONES: readonly (readonly [RegExp, number])[] = [
  [/^somewhat.bullish/i, 0.5],
  [/^somewhat.bearish/i, -0.5],
  [/^(positi|bullish|利好|正面|积极)/i, 1],
  [/^(n[eé]gati|bearish|利空|负面|消极)/i, -1],
  [/^(neutr|中性)/i, 0],
];

export function readNews(whole: Table, exchange: Exchange): Article[] {
  const { table, items, sentiment } = readItems(whole, exchange);
  const column = columnFor(table, "importance", IMPORTANCE);
  const importance =
    column === undefined
      ? ownValues(table, IMPORTANCE)?.map((cell) => Number(cell || NaN))
      : readNumbers(table, column, { lenient: true });
  const offScale = sentiment.some((value) => Math.abs(value) > 1);
  if (offScale)
    table.notices.add(table.file, "sentiment is not on a scale of -1 to 1, so it is not used.");
  return items
    .map(
      (item, index) =>
        item &&
        present(item, {
          sentiment: offScale ? undefined : sentiment[index],
          importance: importance?.[index],
        }),
    )
    .filter((item) => item !== undefined);
}

export function readAnnouncements(whole: Table, exchange: Exchange): Announcement[] {
  const { table, items, sentiment } = readItems(whole, exchange);
  const [type, reason] = [columnFor(table, "type", TYPE), columnFor(table, "reason", REASON)];
  const event = columnFor(table, "event date", EVENT_DATE);
  const eventDays =
    event === undefined ? undefined : readStamps(table, event, { lenient: true }).wall;
  if (sentiment.includes(IGNORED)) {
    table.notices.add(table.file, `announcements with a sentiment of ${IGNORED} are ignored.`);
  }
  return items.flatMap((item, index) => {
    const [row, tone, day = NaN] = [table.rows[index]!, sentiment[index]!, eventDays?.[index]];
    if (!item || tone === IGNORED) return [];
    return present(item, {
      type: textAt(table, row, type),
      sentiment: ([-1, 0, 1] as const)[Math.sign(tone) + 1],
      reason: textAt(table, row, reason),
      eventDate: Number.isNaN(day) ? undefined : dateOfWall(day),
    });
  });
}

const MAX_TITLE = 200;

function readItems(whole: Table, exchange: Exchange) {
  const { table, stamps } = datedRows(whole, PUBLISHED, "published");
  const knownAt = knownInstants(table, stamps, exchange, {
    zone: table.options.newsZone,
    remedy: "Pass --news-zone to say which.",
  });
  const [title, summary] = [columnFor(table, "title", TITLE), columnFor(table, "summary", SUMMARY)];
  if (title === undefined && summary === undefined)
    throw missingColumn(table, "the headline", "title");
  const items = Array.from(table.rows, (row, index) => {
    const text = textAt(table, row, summary);
    const headline = textAt(table, row, title) ?? text?.slice(0, MAX_TITLE);
    if (!headline) return undefined;
    return {
      knownAt: knownAt[index]!,
      symbol: table.symbol,
      title: headline,
      summary: text === headline ? undefined : text,
    };
  });
  const empty = items.filter((item) => !item).length;
  if (empty > 0) table.notices.add(table.file, `${counted(empty, "row")} with no text left out.`);
  return { table, items, sentiment: readSentiment(table) };
}

function readSentiment(table: Table): Float64Array {
  const own = ownValues(table, SENTIMENT);
  if (own) return Float64Array.from(own, (cell) => (/\d/.test(cell) ? Number(cell) : toneOf(cell)));
  const overall = columnsNamed(table.headers, OVERALL_SENTIMENT);
  const columns = [...columnsNamed(table.headers, SENTIMENT), ...(table.symbol ? [] : overall)];
  if (columns.length === 0 && overall.length > 0) {
    table.notices.add(
      table.file,
      `a story's overall sentiment is not its symbol's, so it is not used. Head the column "sentiment" to use it.`,
    );
  }
  const scores = columns.find((column) => holdsNumbers(table, column));
  if (scores !== undefined) return readNumbers(table, understand(table, scores, "sentiment"));
  const labels = columns.at(-1);
  if (labels !== undefined) understand(table, labels, "sentiment");
  return Float64Array.from(table.rows, (row) => toneOf(textAt(table, row, labels) ?? ""));
}

function toneOf(label: string): number {
  const key = keyOf(label).replace("somewhat", "somewhat ");
  return TONES.find(([pattern]) => pattern.test(key))?.[1] ?? NaN;
}

/** Where a story has a record for each symbol that it mentions, one field of this symbol's records. */
function ownValues(table: Table, field: Names): string[] | undefined {
  const { symbol, grid, rows, headers } = table;
  const keyIn = (record: Fields) =>
    Object.keys(record)[columnsNamed(Object.keys(record), field)[0] ?? -1];
  const column = headers.findIndex((_, each) =>
    sampleOf(table, each)
      .flatMap(recordsInCell)
      .some((record) => symbolOfRecord(record) && keyIn(record)),
  );
  if (!symbol || column < 0) return undefined;
  if (!table.understood.has(headers[column]!)) understand(table, column, "sentiment");
  return Array.from(rows, (row) => {
    const records = recordsInCell(grid.cell(row, column));
    const [same, alike] = [listingKey, rootOf].map((key) =>
      records.find((record) => key(symbolOfRecord(record)) === key(symbol)),
    );
    const record = same ?? alike ?? {};
    return textOf(record[keyIn(record) ?? ""]);
  });
}

/** One record of both, without the fields that have no value. */
function present<Item extends object, More extends object>(item: Item, more: More): Item & More {
  const record: Record<string, unknown> = {};
  for (const part of [item, more] as Record<string, unknown>[]) {
    for (const name in part) {
      const value = part[name];
      if (value !== undefined && !Number.isNaN(value)) record[name] = value;
    }
  }
  return record as Item & More;
}
