import type { Turn } from "../nodes/account-record.js";
import type { DecisionStep } from "../graphs/decision-step.js";
import type { Session } from "./session.js";

const LONG_RUN_BARS = 50_000;

/** Whether it has several accounts, and too many bars to keep what rules read at each. */
export function isLongRun({ accounts }: Pick<Session, "accounts">): boolean {
  let bars = 0;
  for (const { timeline } of accounts) bars += timeline.length;
  return accounts.length > 1 && bars > LONG_RUN_BARS;
}

interface Steps {
  stepAt(bar: number): DecisionStep;
}

/**
 * A turn that does not keep what it read of the market, but reads that again whenever asked. It is
 * for prebuilt teams, since a user's `market` function may give something else the second time.
 */
export class RereadTurn implements Turn {
  /** An own property, so that a copy or JSON of the turn has it too. */
  static readonly #market = {
    enumerable: true,
    get(this: RereadTurn) {
      return this.#steps.stepAt(this.#bar).read(this.#agent).market;
    },
  };
  readonly answer: Turn["answer"];
  readonly account: unknown;
  declare readonly market: unknown;
  readonly #steps: Steps;
  readonly #bar: number;
  readonly #agent: string;

  constructor(turn: Omit<Turn, "market">, steps: Steps, bar: number, agent: string) {
    this.answer = turn.answer;
    this.account = turn.account;
    this.#steps = steps;
    this.#bar = bar;
    this.#agent = agent;
    Object.defineProperty(this, "market", RereadTurn.#market);
  }
}
