import type { Backtester } from "../../engine/backtester.js";
import { DecisionStep } from "../../graphs/decision-step.js";
import { type HistoryEntry, historyEntry } from "../../graphs/memory.js";
import type { DecisionRecord } from "../../nodes/account-record.js";
import { countUpTo } from "../../tools/data/count-up-to.js";
import { exchangeOf } from "../../tools/data/exchanges.js";
import { viewAt } from "../../tools/data/view-at.js";
import { DAY } from "../../tools/data/zoned-time.js";
import { type Order, Simulation, type Timeline } from "../../tools/trading/index.js";
import { deciderOf } from "../account-result.js";
import { answerOf, type BarEntry, type Decision, type TicketOutcome } from "./entries.js";
import type { Ledger } from "./ledger.js";
import { barsOf, nearlyEqual, quoteAt, scaled } from "./quotes.js";

/** One account of a book: a backtest's simulation, whose orders are collected for the ledger. */
export class BookAccount {
  readonly simulation: Simulation;
  /** The present bar's orders. Undefined while the bar may not be acted on. */
  orders: Order[] | undefined;
  readonly decided: { bar: number; decision: Decision }[] = [];
  /** Kept only where an agent has memory. */
  readonly #history: HistoryEntry[] | undefined;
  readonly #timeline: Timeline;
  readonly #sessionStart: number;
  /** Orders that were approved after the open which they were meant for. */
  #late?: { orders: readonly Order[]; approvedAt: number };

  /** With `direct`, new orders go straight to the simulated market. */
  constructor(
    private readonly backtester: Backtester,
    private readonly data: Timeline,
    { direct, broker }: { direct: boolean; broker: boolean },
  ) {
    const { interval, symbols, zone } = (this.#timeline = backtester.account.timeline);
    this.#sessionStart = interval < DAY ? 0 : exchangeOf({ symbol: symbols[0]!, zone }).open;
    this.#history = backtester.team.agents.some(({ memory }) => memory) ? [] : undefined;
    const rules = broker ? { ...backtester.rules, latency: 0 } : backtester.rules;
    this.simulation = new Simulation(this.#timeline, rules, {
      broker,
      route: (order) => {
        if (this.orders?.push(order) && direct) this.simulation.place(order);
      },
    });
  }

  get plan() {
    return this.backtester.account;
  }

  /** Plays the recorded orders and a broker's fills over the first `length` bars. */
  replay(ledger: Ledger, length: number, simulated: boolean): this {
    const recorded = ledger.bars(this.backtester.account.name);
    const entries = new Map(recorded.map((entry) => [Date.parse(entry.time), entry]));
    const standing = recorded.findLast(({ decision }) => decision?.instructed);
    for (let bar = 0; bar < length; bar++) {
      const entry = entries.get(this.#timeline.time[bar]!);
      this.playBar(bar, entry?.outcomes ?? [], entry?.cancelled);
      if (!entry) continue;
      this.settle(entry.adopted);
      let placed = ledger.released(entry) ? entry.orders : [];
      // Whoever approves after an open has seen it, so the order waits for the first one after.
      const approvedAt = Date.parse(ledger.reviewOf(entry)?.at ?? "");
      if (simulated && approvedAt > this.#opensAt(bar + 1)) {
        this.#late = { orders: placed, approvedAt };
        placed = [];
      }
      const before = entry.needsApproval ? 0 : (entry.decision?.after ?? 0);
      for (const order of placed.slice(0, before)) this.simulation.place(order);
      if (entry.decision) this.#note(bar, entry.decision);
      // A strategy is code, which no ledger can hold, so it is made again from the recorded answer.
      if (entry === standing && entry.decision?.instructed === "strategy") {
        const strategy = this.#stepAt(bar).instruct(
          answerOf(entry.decision),
          this.simulation.account,
        );
        if (strategy) this.simulation.instruct(strategy);
      }
      for (const order of placed.slice(before)) this.simulation.place(order);
    }
    return this;
  }

  playBar(
    bar: number,
    outcomes: readonly TicketOutcome[],
    cancelled?: BarEntry["cancelled"],
  ): void {
    if (cancelled) {
      this.simulation.cancel(cancelled === "after the open");
      this.#late = undefined;
    }
    this.simulation.advanceTo(bar, () => this.settle(outcomes));
    if (!this.#late || this.#late.approvedAt > this.#opensAt(bar + 1)) return;
    for (const order of this.#late.orders) this.simulation.place(order);
    this.#late = undefined;
  }

  /** `failure` is why an earlier step's decision failed. Its time is past, so it is not asked again. */
  async decide(bar: number, failure?: string): Promise<Decision> {
    const step = this.#stepAt(bar);
    const account = {
      ...this.simulation.account,
      ...(this.#history && { history: this.#history }),
    };
    const after = this.orders?.length ?? 0;
    const lapse = (reason: string) => {
      const answer = { status: "failed", reason } as const;
      const { instruction, action } = step.decide(answer, account);
      return { instruction, decision: { bar, action, answer, turns: {} } };
    };
    const { instruction, decision } =
      failure === undefined ? await this.backtester.decide(bar, step, account) : lapse(failure);
    const { action, answer } = decision;
    const others = Object.entries((decision as DecisionRecord).turns).filter(
      ([name]) => name !== this.backtester.dag.sink,
    );
    const recorded = {
      action,
      by: deciderOf(decision),
      answer: answer.status === "failed" ? answer.reason : answer.output,
      instructed: instruction && (typeof instruction === "function" ? "strategy" : "order"),
      answers: Object.fromEntries(others.map(([name, turn]) => [name, turn.answer])),
      after,
    } as const;
    this.#note(bar, recorded);
    if (instruction) this.simulation.instruct(instruction);
    return recorded;
  }

  settle(outcomes: readonly TicketOutcome[]): void {
    for (const { symbol, fill, status, closes, wanted } of outcomes) {
      if (!fill) continue;
      const isWhole = Math.abs(fill.shares) >= Math.abs(wanted ?? 0);
      const source = closes ? "exit" : isWhole ? "rest of order" : "part of order";
      this.simulation.settle(
        symbol,
        fill.shares,
        fill.price,
        status === "adopted" ? undefined : source,
      );
    }
  }

  /** Whether a halt took away the orders that were waiting at this bar, and when. */
  haltAt(bar: number, halts: Ledger["halts"]): BarEntry["cancelled"] {
    const { knownAt, tracks } = this.#timeline;
    const during = halts.filter(({ from, to }) => from <= knownAt[bar]! && to >= knownAt[bar - 1]!);
    if (during.length === 0) return undefined;
    const hasOpen = tracks.every(({ bars }) => bars.open);
    const followsOpen = hasOpen && during.every(({ from }) => from > this.#opensAt(bar));
    return followsOpen ? "after the open" : true;
  }

  #note(bar: number, decision: Decision): void {
    this.decided.push({ bar, decision });
    if (!this.#history) return;
    const { team, dag } = this.backtester;
    const answers = { ...decision.answers, [dag.sink]: answerOf(decision) };
    const time = this.#timeline.knownAt[bar]!;
    this.#history.push(historyEntry(team.agents, answers, this.simulation.account, time));
  }

  #opensAt(bar: number): number {
    return (this.#timeline.time[bar] ?? Infinity) + this.#sessionStart;
  }

  /** The team at a bar. It sees prices on the book's scale, whatever the vendor has rescaled since. */
  #stepAt(bar: number): DecisionStep {
    const { data, backtester } = this;
    const step = backtester.stepAt(bar);
    const { market } = backtester.session;
    const dataBar = countUpTo(data.time, this.#timeline.time[bar]!) - 1;
    const rescaled = data.tracks.flatMap(({ bars, rows }, asset) => {
      const own = this.#timeline.tracks[asset]!;
      const scale = own.bars.close[own.rows[bar]!]! / bars.close[rows[dataBar]!]!;
      if (!scale || nearlyEqual(scale, 1)) return [];
      const quotes = Array.from(bars.time, (_, row) => scaled(quoteAt(bars, row), scale));
      const series = market.prices.get(data.symbols[asset]!)!;
      return [
        [series.symbol, { ...series, bars: barsOf(quotes, bars.time, bars.knownAt) }] as const,
      ];
    });
    if (rescaled.length === 0) return step;
    const prices = new Map([...market.prices, ...rescaled]);
    const { time, symbol, symbols } = step.view;
    return new DecisionStep(
      step.context,
      step.team,
      (of = symbol) => viewAt({ ...market, prices }, { time, symbol: of, symbols }),
      bar,
    );
  }
}
