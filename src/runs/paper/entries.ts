import type { Answer } from "../../nodes/agent.js";
import type { Lesson } from "../../prompts/store/lesson.js";
import type { Ticket, TicketState } from "../../tools/brokers/broker.js";
import type { MarketRules, Order } from "../../tools/trading/index.js";
import type { Fill } from "../../tools/trading/trade-log.js";
import type { Decider } from "../account-result.js";
import type { Settings } from "./book-settings.js";

/** What is fixed for the life of a book, but that its symbols may grow. */
export interface Terms {
  readonly team: string;
  readonly symbols: readonly string[];
  readonly interval: number;
  readonly synthetic: boolean;
  /** Kept apart from `rules`, which outrank them, so that an edit to the team is not ignored. */
  readonly teamRules: Partial<MarketRules>;
  readonly rules: MarketRules;
  readonly broker: string;
  /** The first bar that it may trade. */
  readonly from: string;
}

/**
 * One symbol's bar, by column, in the shares in which it was first seen. `rescale` is the factor by
 * which the vendor has since divided all earlier prices. It is booked within `split`.
 */
export type Quote = Readonly<Record<string, number>>;

export interface BookBar<Value = Quote> {
  /** The bar's stamp in the exchange's zone. */
  readonly time: string;
  readonly knownAt: number;
  readonly quotes: Readonly<Record<string, Value>>;
}

export type TicketOutcome = Ticket & TicketState;

/** All that happened in one account at one bar. */
export interface BarEntry extends BookBar {
  readonly kind: "bar";
  readonly account: string;
  /** A halt cancelled the orders that were waiting as this bar opened, or after it had. */
  readonly cancelled?: boolean | "after the open";
  /** The simulator's, at the prices as first seen. */
  readonly fills?: readonly Omit<Fill, "bar" | "time">[];
  /** It was only marked, for fear of an unlisted split. A later entry for the bar replaces this one. */
  readonly doubtful?: boolean;
  /** What became of earlier tickets at the broker. */
  readonly outcomes: readonly TicketOutcome[];
  /** Differences from the broker's positions that were taken over, at the close. */
  readonly adopted: readonly TicketOutcome[];
  readonly decision?: {
    readonly action: string;
    readonly by: Decider;
    /** The deciding agent's output, or why there is none. */
    readonly answer: unknown;
    /** The other agents' answers. Absent before `readAnswers`, and in a book that kept none. */
    readonly answers?: Readonly<Record<string, Answer>>;
    readonly instructed?: "order" | "strategy";
    /** How many of the bar's orders a standing strategy had placed before it. */
    readonly after: number;
  };
  readonly orders: readonly Order[];
  readonly tickets: readonly Ticket[];
  /** The orders take effect only if a review approves them before the next bar. */
  readonly needsApproval: boolean;
  readonly equity: number;
}

/** An entry about one account at the bar with this stamp. */
type AtBar<Kind, Fields> = Readonly<{ kind: Kind; account: string; time: string } & Fields>;

/** The data changed under recorded bars. A quote of null was withdrawn. */
type Correction = { bars: readonly BookBar<Quote | null>[]; equityBefore: number; equity: number };

/** A book that `grows` named no symbols, and takes in those that join the universe. */
export type Entry =
  | (Readonly<{ kind: "opened"; id: string; settings?: Settings; grows?: boolean }> & Terms)
  | Readonly<{ kind: "added"; since: Readonly<Record<string, number>> }>
  | Readonly<{ kind: "settings"; settings: Settings; changed: readonly string[] }>
  | BarEntry
  | AtBar<"correction", Correction>
  | AtBar<"failed", { reason: string }>
  | AtBar<"lessons", { lessons: Readonly<Record<string, readonly Lesson[]>> }>
  | AtBar<"review", { approved: boolean }>
  | Readonly<{ kind: "sent"; id: string; status: string }>
  | Readonly<{ kind: "halted" | "resumed" }>;

/** `at` is when it was written, in UTC. */
export type LedgerEntry = Entry & { readonly at: string };

export type Decision = NonNullable<BarEntry["decision"]>;

/** The deciding agent's. */
export function answerOf({ by, answer }: Decision): Answer {
  if (by === "failed") return { status: by, reason: String(answer) };
  return by === "abstained" ? { status: by } : { status: "answered", by, output: answer };
}
