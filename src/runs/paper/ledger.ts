import { TradegraphError } from "../../errors.js";
import type { Store } from "../../store/open-store.js";
import type { Ticket } from "../../tools/brokers/broker.js";
import { amountsOf } from "../../tools/trading/order.js";
import type { BarEntry, Entry, LedgerEntry } from "./entries.js";

/** One book's entries. Everything else about the book is worked out from them. */
export class Ledger {
  readonly entries: LedgerEntry[] = [];
  /** When the kill switch was on. The last has no end while it still is. */
  readonly halts: { from: number; to: number }[] = [];
  readonly #byKind = new Map<string, LedgerEntry[]>();
  readonly #reviews = new Map<string, LedgerEntry & { kind: "review" }>();
  readonly #equity = new Map<string, number>();
  #lastAt = "";
  /** How many of the entries are in the store. */
  #stored: number;

  constructor(
    readonly store: Store,
    readonly book: string,
    readonly now: number,
  ) {
    const sql = "SELECT entry FROM ledger WHERE book = ? ORDER BY position";
    for (const { entry } of store.all<{ entry: string }>(sql, book)) {
      this.#index(JSON.parse(entry) as LedgerEntry);
    }
    this.#stored = this.entries.length;
  }

  /** Gives each stored decision its `answers`, which are most of a book's bytes. */
  readAnswers(): this {
    const sql = "SELECT position, answers FROM ledger_answers WHERE book = ? AND position < ?";
    const rows = this.store.all<{ position: number; answers: string }>(
      sql,
      this.book,
      this.#stored,
    );
    // Rules give the same answers again and again.
    const parsed = new Map<string, unknown>();
    for (const { position, answers: text } of rows) {
      const answers = parsed.get(text) ?? parsed.set(text, JSON.parse(text)).get(text);
      Object.assign((this.entries[position] as BarEntry).decision!, { answers });
    }
    return this;
  }

  append(entry: Entry): void {
    this.defer(entry);
    this.flush();
  }

  /** Adds an entry that a rerun would make again, and so may wait for the next write. */
  defer(entry: Entry): void {
    this.#index({ ...entry, at: new Date(this.now).toISOString() });
  }

  /** Refused if another process has written since this one read, so no two act on one bar. */
  flush(): void {
    const { store, book, entries } = this;
    if (this.#stored === entries.length) return;
    store.transaction(() => {
      for (let position = this.#stored; position < entries.length; position++) {
        const { entry, answers } = apart(entries[position]!);
        const sql = "INSERT OR IGNORE INTO ledger VALUES (?, ?, ?)";
        if (!store.run(sql, book, position, JSON.stringify(entry)).changes) {
          throw new TradegraphError(
            `Another run is writing to the book "${book}", so this one stopped.`,
          );
        }
        if (!answers) continue;
        store.run(
          "INSERT INTO ledger_answers VALUES (?, ?, ?)",
          book,
          position,
          JSON.stringify(answers),
        );
      }
    });
    this.#stored = entries.length;
  }

  /** The entries of one kind, oldest first. A kind that belongs to an account needs its name. */
  all<Kind extends Entry["kind"]>(kind: Kind, account = "") {
    const found: readonly unknown[] = this.#byKind.get(`${kind} ${account}`) ?? [];
    return found as readonly (LedgerEntry & { kind: Kind })[];
  }

  /** An account's bars, each as it was last recorded. */
  bars(account: string): BarEntry[] {
    const all = this.all("bar", account);
    if (!all.some(({ doubtful }) => doubtful)) return [...all];
    return [...new Map(all.map((bar) => [bar.time, bar])).values()];
  }

  /** An account's equity as it was last recorded. */
  equityOf(account: string): number | undefined {
    return this.#equity.get(account);
  }

  get opened() {
    return this.all("opened")[0];
  }

  get halted(): boolean {
    return this.halts.at(-1)?.to === Infinity;
  }

  /** Nothing known before the kill switch was last released may be acted on. */
  get resumedAt(): number {
    return this.halts.at(-1)?.to ?? -Infinity;
  }

  /** Whether a bar's orders may take effect; undefined while they await review. */
  released(bar: BarEntry): boolean | undefined {
    return !bar.needsApproval || this.reviewOf(bar)?.approved;
  }

  /** Tickets that only renew earlier orders and exits need no verdict. */
  releasedTickets(bar: BarEntry): readonly Ticket[] {
    if (this.released(bar)) return bar.tickets;
    const ordered = new Set(bar.orders.flatMap((order) => Object.keys(amountsOf(order))));
    return bar.tickets.filter(({ symbol }) => !ordered.has(symbol));
  }

  reviewOf({ account, time, needsApproval }: BarEntry) {
    return needsApproval ? this.#reviews.get(`${time} ${account}`) : undefined;
  }

  /** An account's released tickets whose outcome is not yet recorded. */
  openTickets(account: string): Ticket[] {
    const bars = this.bars(account);
    const settled = new Set(bars.flatMap(({ outcomes }) => outcomes.map(({ id }) => id)));
    return bars.flatMap((bar) => this.releasedTickets(bar)).filter(({ id }) => !settled.has(id));
  }

  #index(entry: LedgerEntry): void {
    this.entries.push(entry);
    const key = `${entry.kind} ${"account" in entry ? entry.account : ""}`;
    if (!this.#byKind.get(key)?.push(entry)) this.#byKind.set(key, [entry]);
    if ("equity" in entry) this.#equity.set(entry.account, entry.equity);
    if (entry.kind === "review") this.#reviews.set(`${entry.time} ${entry.account}`, entry);
    if (entry.kind !== "halted" && entry.kind !== "resumed") return void (this.#lastAt = entry.at);
    // Under a simulated clock, a switch thrown in its future counts from the step before it.
    if (Date.parse(entry.at) <= this.now) this.#lastAt = entry.at;
    const at = Date.parse(this.#lastAt);
    if (entry.kind === "halted") this.halts.push({ from: at, to: Infinity });
    else this.halts.at(-1)!.to = at;
  }
}

function apart(entry: LedgerEntry): { entry: LedgerEntry; answers?: object } {
  if (entry.kind !== "bar" || !entry.decision) return { entry };
  const { answers = {}, ...decision } = entry.decision;
  return Object.keys(answers).length > 0 ? { entry: { ...entry, decision }, answers } : { entry };
}
