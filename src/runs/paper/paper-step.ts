import { randomUUID } from "node:crypto";
import type { AccountPlan } from "../../engine/plan-accounts.js";
import { type Session, withSession } from "../../engine/session.js";
import { InputError } from "../../errors.js";
import type { TeamSpec } from "../../graphs/team.js";
import type { Usage } from "../../models/limits/usage-meter.js";
import { parseOptions } from "../../parse-options.js";
import { isoInZone, parseBound } from "../../tools/data/zoned-time.js";
import {
  type AccountState,
  buildTimeline,
  type OpenOrder,
  unexplainedMoves,
} from "../../tools/trading/index.js";
import { runNotices } from "../run-notices.js";
import type { RunResult } from "../run-result.js";
import { advanceAccount } from "./advance-account.js";
import type { BookAccount } from "./book-account.js";
import { bookRun } from "./book-run.js";
import { bookSettings, recordedSettings } from "./book-settings.js";
import type { BarEntry, LedgerEntry } from "./entries.js";
import { ExecutionClient } from "./execution-client.js";
import type { Ledger } from "./ledger.js";
import { brokerOf, withBook } from "./open-book.js";
import { PaperStepError } from "./paper-step-error.js";
import { type PaperOptions, paperOptions } from "./paper-options.js";
import { planBook } from "./plan-book.js";
import { reviewOrders } from "./review-orders.js";
import { remaining, studyBook } from "./study-book.js";

export type { PaperOptions };

export interface PaperAccount {
  readonly symbol: string;
  readonly time: string;
  readonly account: AccountState;
  /** Since the book opened, in cash and after costs. */
  readonly profit: number;
  /** The orders that wait, and the positions' exits. */
  readonly openOrders: readonly OpenOrder[];
}

export interface PaperResult {
  readonly book: string;
  readonly halted: boolean;
  /** What this call added to the ledger: nothing, if there was no new bar. */
  readonly entries: readonly LedgerEntry[];
  readonly accounts: readonly PaperAccount[];
  /** Bars whose orders await a verdict. They lapse when the next bar ends. */
  readonly waiting: readonly BarEntry[];
  readonly usage?: Usage;
  readonly notices: readonly string[];
  readonly study?: RunResult;
  /** With `record`, once the book has made a decision. It is left out of the JSON. */
  readonly run?: RunResult;
}

const MIN_BARS_TO_STUDY = 3;
/** A vendor gets this many bars to list a split, before a step that waits for it counts as failed. */
const BARS_TO_LIST_SPLIT = 5;

/** Takes a paper book through every bar that has ended since its last step. Safe to call at any time. */
export async function paperStep(team: TeamSpec, options: PaperOptions = {}): Promise<PaperResult> {
  parseOptions("paperStep", paperOptions, options);
  return withBook(options.book ?? team.name, options, async (ledger) => {
    const { book, halted, entries } = ledger;
    const before = entries.length;
    const failures: string[] = [];
    const done = halted ? {} : await step(ledger, team, options, failures);
    const idle = { book, halted, accounts: [], waiting: [], notices: [] };
    const result = { ...idle, entries: entries.slice(before), ...done };
    Object.defineProperty(result, "run", { enumerable: false });
    if (failures.length > 0) throw new PaperStepError(failures, result);
    return result;
  });
}

async function step(
  ledger: Ledger,
  team: TeamSpec,
  given: PaperOptions,
  failures: string[],
): Promise<Partial<PaperResult>> {
  const { options: remembered, settings, changed } = bookSettings(ledger, team, given);
  const options = { ...given, ...remembered };
  if (options.record || team.agents.some(({ memory }) => memory)) ledger.readAnswers();
  const broker = brokerOf(ledger, options);
  const client = broker && new ExecutionClient(broker, ledger, options.adopt);
  const plan = await planBook(ledger, team, options, broker);
  const { market, symbols, terms, stale, length } = plan;
  if (!ledger.opened) {
    await client?.checkTerms(
      { ...terms, symbols },
      team.accounts === "portfolio" ? 1 : symbols.length,
    );
  }
  // A book that recorded no settings took the default policy's lessons from the store at each step.
  const inherits = ledger.opened && !recordedSettings(ledger);
  const learns = options.study === "optimize" || inherits;
  const prompts = options.prompts ?? options.policy ?? (learns ? "default" : undefined);
  const record = () => {
    const grows = plan.grows || undefined;
    if (!ledger.opened)
      ledger.append({ kind: "opened", id: randomUUID(), ...terms, settings, grows });
    else if (changed.length > 0) ledger.append({ kind: "settings", settings, changed });
    if (plan.added) ledger.append({ kind: "added", since: plan.added });
  };
  if (length === 0) {
    // Left unopened, a book that is always run before its day's bar ends would never start.
    record();
    const notice = `The book's first bar, from ${terms.from}, has not ended yet.`;
    return { notices: [notice, ...plan.notices] };
  }

  const { from, rules } = terms;
  const run = { ...options, data: market, symbols, from, rules, store: ledger.store };
  const doubtsOf = ({ timeline }: AccountPlan) => unexplainedMoves(plan.loaded, timeline);
  const sound = plan.accounts.every((account) => doubtsOf(account).length === 0);
  const study = sound && length >= MIN_BARS_TO_STUDY ? options.study : undefined;
  const optimized = study === "optimize" ? await studyBook(study, team, run) : undefined;

  const behind = ({ timeline }: AccountPlan) => timeline.symbols.every((each) => stale.has(each));
  const advance = async (session: Session, account: AccountPlan) => {
    const [doubt] = doubtsOf(account);
    if (doubt) {
      const overdue = account.timeline.length - doubt.bar > BARS_TO_LIST_SPLIT;
      (overdue ? failures : session.notices).push(
        `${doubt.message} Until then, ${account.name} makes no trade, and its equity may be wrong.`,
      );
    }
    const doubtfulFrom = doubt ? account.timeline.time[doubt.bar]! : Infinity;
    const trading = { client, approval: !!options.approval, prompts, doubtfulFrom, failures };
    return advanceAccount(session, inBookZone(session, account, ledger), ledger, {
      ...trading,
      behind: behind(account),
    });
  };

  // The book applies its own lessons, so the session must not look for any.
  const declared = { ...remaining(run, optimized?.usage), prompts: "static" } as const;
  const result = await withSession(team, declared, async (session) => {
    /** The bars whose orders are still meant for the next open. */
    const current = () =>
      session.accounts.flatMap((account) => {
        const bar = ledger.bars(account.name).at(-1);
        const latest = Math.max(account.timeline.knownAt.at(-1)!, ledger.resumedAt);
        return bar && bar.knownAt >= latest && !behind(account) ? [bar] : [];
      });
    const waiting = () => current().filter((bar) => ledger.released(bar) === undefined);
    if (options.verdict !== undefined && waiting().length === 0) {
      throw new InputError("No orders await a verdict. Orders lapse when the next bar ends.");
    }
    record();
    if (options.verdict !== undefined) {
      for (const bar of waiting()) await reviewOrders(ledger, bar, options.verdict);
    }
    const advancing = session.accounts.map((account) => advance(session, account));
    // One account's error must not keep another's orders from being sent.
    await Promise.allSettled(advancing);
    ledger.flush();
    await client?.send(current().flatMap((bar) => ledger.releasedTickets(bar)));
    failures.push(...(client?.failures ?? []));
    const advanced = await Promise.all(advancing);
    for (const bar of waiting()) await reviewOrders(ledger, bar);
    const notices = [...new Set([...runNotices(session, []), ...session.notices, ...plan.notices])];
    return {
      accounts: advanced.map(summaryOf),
      waiting: waiting(),
      usage: session.context.gateway.usage(),
      notices,
      run: options.record ? await bookRun({ ...session, notices }, advanced) : undefined,
    };
  });
  if (study !== "attribute") return { ...result, study: optimized };
  const learned = plan.accounts.some(({ name }) => ledger.all("lessons", name).length > 0);
  const asTraded = { ...run, prompts: prompts ?? (learned ? "learned" : undefined) };
  return { ...result, study: await studyBook(study, team, remaining(asTraded, result.usage)) };
}

function summaryOf({ plan: { name, timeline }, simulation }: BookAccount): PaperAccount {
  const { account, initial, openOrders } = simulation;
  const time = isoInZone(timeline.time[account.bars]!, timeline.zone);
  return { symbol: name, time, account, profit: account.equity - initial, openOrders };
}

/** A portfolio's stamps stay in the zone of the symbol that came first when the book opened. */
function inBookZone({ market }: Session, plan: AccountPlan, ledger: Ledger): AccountPlan {
  const {
    symbols: [first = ""],
    from,
  } = ledger.opened!;
  const { symbols } = plan.timeline;
  const zone = symbols.includes(first) && market.prices.get(first)!.zone;
  if (!zone || zone === plan.timeline.zone) return plan;
  const window = { from: parseBound(from, zone, "from") };
  return { ...plan, timeline: buildTimeline(market, [...new Set([first, ...symbols])], window) };
}
