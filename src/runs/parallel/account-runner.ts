import { isDeepStrictEqual } from "node:util";
import PQueue from "p-queue";
import type { Backtester } from "../../engine/backtester.js";
import { isLongRun } from "../../engine/reread-turn.js";
import type { Session } from "../../engine/session.js";
import { InputError } from "../../errors.js";
import type { TeamSpec } from "../../graphs/team.js";
import type { AccountRecord } from "../../nodes/account-record.js";
import { asksModel } from "../../nodes/agent.js";
import { type PackedRecord, packRecord, unpackRecord } from "../packed-record.js";
import { type Played, runTask, type TaskName, type Terms } from "./account-tasks.js";
import { unpack } from "./bytes.js";
import type { AccountJob, Carrier } from "./carrier.js";
import { type CarrierOptions, chooseCarrier } from "./choose-carrier.js";

/** Rules seldom wait, so more accounts at once would only hold more of them in memory. */
const ACCOUNTS_BY_RULES = 8;

/** What any task gives. */
interface Result {
  readonly record?: AccountRecord;
}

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
    const { progress, accounts } = this.session;
    const job = { task, account: accounts.indexOf(backtester.account), terms };
    const decisions = backtester.steps.length * (terms.coalitions?.length ?? 1);
    progress.expect(decisions);

    const played = await this.#playElsewhere(job, backtester);
    if (played) {
      progress.advance(decisions);
      if (job.account === accounts.length - 1) await this.#requireSameHere(job, backtester, played);
      return played as Played<Name>;
    }
    const playHere = () => {
      // A play tells progress what to expect by itself.
      progress.expect(-decisions);
      return this.#playHere(job, backtester) as Promise<Played<Name>>;
    };
    return this.#isLong || terms.coalitions ? this.#turns.add(playHere) : playHere();
  }

  /** Lets go of the threads or the queue, and of any account that has not begun. */
  close(): Promise<void> {
    this.#isOver = true;
    this.session.options.signal?.removeEventListener("abort", this.#release);
    return this.#release();
  }

  async #playElsewhere(job: AccountJob, backtester: Backtester): Promise<Result | undefined> {
    const carrier = await (this.#carrier ??= chooseCarrier(
      this.session,
      this.declared,
      this.options,
    ));
    if (!carrier || this.#closing) return undefined;
    const reply = await carrier.play(job);
    if (reply instanceof Uint8Array) {
      const { record, ...rest } = unpack<{ record?: PackedRecord }>(reply);
      return { ...rest, record: record && unpackRecord(record, backtester) };
    }
    // A fault of the team's own is met again here, and so is told as it always is.
    if (this.options.queue && !this.#closing) {
      this.options.log?.(`The run goes on here. ${reply.fault}`);
    }
    void this.#release();
    return undefined;
  }

  async #playHere({ task, terms }: AccountJob, backtester: Backtester): Promise<Result> {
    this.session.options.signal?.throwIfAborted();
    if (this.#isOver) throw new Error("The run is over.");
    const played = (await runTask(task, backtester, terms)) as Result;
    const packed = this.#isLong && played.record && packRecord(played.record);
    return packed ? { ...played, record: unpackRecord(packed, backtester) } : played;
  }

  /**
   * A module's digest does not cover the environment and the files that it reads, or what it keeps
   * in variables. The last account shows all three, since others were played before it there.
   */
  async #requireSameHere(job: AccountJob, backtester: Backtester, there: Result): Promise<void> {
    if (this.session.isPrebuilt) return;
    const figuresOf = ({ record, ...rest }: Result) => [record?.equity, rest];
    const here = await this.#playHere(job, backtester);
    if (isDeepStrictEqual(figuresOf(here), figuresOf(there))) return;
    const [place, flag] = this.options.queue ? ["worker", "--queue"] : ["thread", "--threads"];
    throw new InputError(
      `${this.declared.name} trades ${backtester.account.name} differently on a ${place} than it does here. Its code may keep something in a variable from one account to the next, draw random numbers, or read an environment variable or a file that differs there. Mend that, or run it without ${flag}.`,
    );
  }

  readonly #release = (): Promise<void> =>
    (this.#closing ??= Promise.resolve(this.#carrier).then(
      (carrier) => carrier?.close(),
      () => {},
    ));
}
