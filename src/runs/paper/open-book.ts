import { InputError } from "../../errors.js";
import { parseOptions } from "../../parse-options.js";
import { borrowStore } from "../../store/borrow-store.js";
import { alpacaBroker } from "../../tools/brokers/alpaca-broker.js";
import type { Broker } from "../../tools/brokers/broker.js";
import type { LedgerEntry } from "./entries.js";
import { ExecutionClient } from "./execution-client.js";
import { Ledger } from "./ledger.js";
import { type BookOptions, bookOptions } from "./book-options.js";

export async function withBook<Result>(
  name: string,
  { store: given, now = Date.now() }: BookOptions,
  work: (ledger: Ledger) => Result | Promise<Result>,
): Promise<Result> {
  const { store, release } = borrowStore(given);
  try {
    return await work(new Ledger(store, name, now));
  } finally {
    release();
  }
}

/** Undefined for the simulator. */
export function brokerOf(ledger: Ledger, options: BookOptions): Broker | undefined {
  const broker = options.broker ?? ledger.opened?.broker ?? "simulator";
  if (typeof broker !== "string") return broker;
  if (broker === "alpaca") return alpacaBroker();
  if (broker === "simulator") return undefined;
  throw new InputError(
    `There is no broker "${broker}". Use simulator or alpaca, or pass your own.`,
  );
}

async function withOpenedBook<Result>(
  owner: string,
  ...[name, options, work]: Parameters<typeof withBook<Result>>
): Promise<Result> {
  parseOptions(owner, bookOptions, options);
  return withBook(name, options, (ledger) => {
    if (ledger.opened) return work(ledger);
    throw new InputError(
      `${ledger.store.path} has no paper book "${name}". Check --store and --book.`,
    );
  });
}

/** A book's entries, oldest first. */
export function paperLedger(book: string, options: BookOptions = {}): Promise<LedgerEntry[]> {
  return withOpenedBook("paperLedger", book, options, (ledger) => ledger.readAnswers().entries);
}

/** The kill switch: waiting orders are cancelled, and no step does anything until `resumePaper`. */
export function haltPaper(book: string, options: BookOptions = {}): Promise<void> {
  return withOpenedBook("haltPaper", book, options, async (ledger) => {
    if (!ledger.halted) ledger.append({ kind: "halted" });
    const broker = brokerOf(ledger, options);
    if (!broker) return;
    const client = new ExecutionClient(broker, ledger);
    const accounts = new Set(ledger.entries.flatMap((e) => (e.kind === "bar" ? e.account : [])));
    await Promise.all(Array.from(accounts, (account) => client.settle(account)));
  });
}

/** Trading goes on from the next bar to end. Those in between are only marked. */
export function resumePaper(book: string, options: BookOptions = {}): Promise<void> {
  return withOpenedBook("resumePaper", book, options, (ledger) => {
    if (ledger.halted) ledger.append({ kind: "resumed" });
  });
}
