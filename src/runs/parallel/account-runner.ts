import PQueue from "p-queue";
import type { Backtester } from "../../engine/backtester.js";
import { isLongRun } from "../../engine/reread-turn.js";
import type { Session } from "../../engine/session.js";
import type { TeamSpec } from "../../graphs/team.js";
import type { AccountRecord } from "../../nodes/account-record.js";
import { asksModel } from "../../nodes/agent.js";
import { type PackedRecord, packRecord, unpackRecord } from "../packed-record.js";
import { type Played, runTask, type TaskName, type Terms } from "./account-tasks.js";
import { unpack } from "./bytes.js";
import type { Carrier } from "./carrier.js";
import { type CarrierOptions, chooseCarrier } from "./choose-carrier.js";

/** Rules seldom wait, so more accounts at once would only hold more of them in memory. */
const ACCOUNTS_BY_RULES = 8;

/** Plays a run's accounts: elsewhere if it can, and otherwise here, with the same result. */
export class AccountRunner {
  readonly #byRules: boolean;
  readonly #isLong: boolean;
  readonly #turns = new PQueue({ concurrency: ACCOUNTS_BY_RULES });
  #carrier: Promise<Carrier | undefined> | undefined;
  #closing: Promise<void> | undefined;
  #isOver = false;

  /** `declared` is the team as the caller gave it, before it was given models. */
  constructor(
    readonly session: Session,
    private readonly declared: TeamSpec,
    private readonly options: CarrierOptions,
  ) {
    this.#byRules = !session.team.agents.some(asksModel);
    this.#isLong = isLongRun(session);
    session.options.signal?.addEventListener("abort", this.#release);
  }

  async run<Name extends TaskName>(
    task: Name,
    backtester: Backtester,
    terms: Terms<Name>,
  ): Promise<Played<Name>> {
    if (!this.#byRules) return runTask(task, backtester, terms);
    const { progress, accounts, options } = this.session;
    const decisions = backtester.steps.length * (terms.coalitions?.length ?? 1);
    progress.expect(decisions);

    this.#carrier ??= chooseCarrier(this.session, this.declared, this.options);
    const account = accounts.indexOf(backtester.account);
    const carrier = await this.#carrier;
    const bytes = this.#closing ? undefined : await carrier?.play({ task, account, terms });
    if (bytes instanceof Uint8Array) {
      progress.advance(decisions);
      const { record, ...rest } = unpack<{ record?: PackedRecord }>(bytes);
      return { ...rest, record: record && unpackRecord(record, backtester) } as Played<Name>;
    }
    // A fault of the team's own is met again here, and so is told as it always is.
    if (bytes && !this.#closing) {
      if (this.options.queue) this.options.log?.(`The run goes on here. ${bytes.fault}`);
      void this.#release();
    }

    const here = async () => {
      options.signal?.throwIfAborted();
      if (this.#isOver) throw new Error("The run is over.");
      // A play tells progress what to expect by itself.
      progress.expect(-decisions);
      const played = await runTask(task, backtester, terms);
      const { record } = played as { record?: AccountRecord };
      const packed = this.#isLong && record && packRecord(record);
      if (packed) Object.assign(played, { record: unpackRecord(packed, backtester) });
      return played;
    };
    return (this.#isLong || terms.coalitions ? this.#turns.add(here) : here()) as Promise<
      Played<Name>
    >;
  }

  /** Lets go of the threads or the queue, and of any account that has not begun. */
  close(): Promise<void> {
    this.#isOver = true;
    this.session.options.signal?.removeEventListener("abort", this.#release);
    return this.#release();
  }

  readonly #release = (): Promise<void> =>
    (this.#closing ??= Promise.resolve(this.#carrier).then(
      (carrier) => carrier?.close(),
      () => {},
    ));
}
