import type { Backtester } from "../engine/backtester.js";
import { RereadTurn } from "../engine/reread-turn.js";
import type { AccountRecord, DecisionRecord, Turn } from "../nodes/account-record.js";
import { compress, decompress } from "./parallel/bytes.js";

/** The record of a run by rules, less its timeline. Its turns would be most of the run's memory. */
export interface PackedRecord extends Omit<AccountRecord, "timeline" | "decisions"> {
  /** Compressed, and apart from their turns, which are seldom read. */
  readonly decisions: Uint8Array;
  readonly turns: Uint8Array;
  readonly silent: readonly string[];
}

/** Anything deeper is taken for a cycle. */
const DEEPEST = 32;
const packs = new WeakMap<
  AccountRecord,
  Pick<PackedRecord, "decisions" | "silent"> & { read(): DecisionRecord[] }
>();
type Turns = Record<string, Turn | Omit<Turn, "market">>;

/** Undefined if an agent read or answered something that a copy would change, such as a function. */
export function packRecord(record: AccountRecord): PackedRecord | undefined {
  const { timeline: _timeline, ...rest } = record;
  const turns = record.decisions.map((decision) => {
    const own: Turns = { ...decision.turns };
    for (const name in own) {
      const turn = own[name];
      if (turn instanceof RereadTurn) own[name] = { answer: turn.answer, account: turn.account };
    }
    return own;
  });
  if (!isPlain(turns)) return undefined;
  return {
    ...rest,
    decisions: compress(record.decisions.map((each) => ({ ...each, turns: {} }))),
    turns: compress(turns),
    silent: silentAgents(record),
  };
}

/** Its decisions are unpacked when they are first read. */
export function unpackRecord(packed: PackedRecord, backtester: Backtester): AccountRecord {
  // Its arrays are copied, since they may be views of a block that holds every coalition's returns.
  const { silent, equity, baselines, turns: _turns, ...rest } = packed;
  const [decisions, turns] = [packed.decisions.slice(), packed.turns.slice()];
  function read() {
    const all = decompress<Turns[]>(turns);
    return decompress<DecisionRecord[]>(decisions).map((decision, at) => {
      const own = all[at]!;
      for (const name in own) {
        const turn = own[name]!;
        if (!("market" in turn)) own[name] = new RereadTurn(turn, backtester, decision.bar, name);
      }
      return { ...decision, turns: own as DecisionRecord["turns"] };
    });
  }
  let kept: DecisionRecord[] | undefined;
  const record = {
    ...rest,
    equity: equity.slice(),
    baselines: baselines.map((each) => ({ ...each, equity: each.equity.slice() })),
    timeline: backtester.account.timeline,
    get decisions() {
      return (kept ??= read());
    },
  };
  packs.set(record, { decisions, silent, read });
  return record;
}

/** A record's decisions, for one pass. A packed record stays packed. */
export const decisionsInFull = (record: AccountRecord): readonly DecisionRecord[] =>
  packs.get(record)?.read() ?? record.decisions;

/** The same, for a pass that needs no rule's turn. */
export function decisionsInBrief(record: AccountRecord): readonly DecisionRecord[] {
  const packed = packs.get(record);
  return packed ? decompress(packed.decisions) : record.decisions;
}

/** The agents that had nothing to read at any decision. */
export function silentAgents(record: AccountRecord): readonly string[] {
  return (
    packs.get(record)?.silent ??
    Object.keys(record.decisions[0]?.turns ?? {}).filter((name) =>
      record.decisions.every(({ turns }) => turns[name]?.answer.status === "abstained"),
    )
  );
}

function isPlain(value: unknown, depth = 0): boolean {
  if (typeof value !== "object") return typeof value !== "function" && typeof value !== "symbol";
  if (value === null || value instanceof Date || ArrayBuffer.isView(value)) return true;
  const isData = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
  if (!isData || depth > DEEPEST) return false;
  for (const part of Object.values(value)) if (!isPlain(part, depth + 1)) return false;
  return true;
}
