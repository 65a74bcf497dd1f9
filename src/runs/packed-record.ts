import type { Backtester } from "../engine/backtester.js";
import { RereadTurn } from "../engine/reread-turn.js";
import type { AccountRecord, DecisionRecord, Turn } from "../nodes/account-record.js";
import { compress, decompress } from "./parallel/bytes.js";

/** A record less its timeline, with its decisions compressed. They would be most of a run's memory. */
export interface PackedRecord extends Omit<AccountRecord, "timeline" | "decisions"> {
  readonly decisions: Uint8Array;
  readonly silent: readonly string[];
}

/** Anything deeper is taken for a cycle. */
const DEEPEST = 32;
const unread = new WeakMap<AccountRecord, Pick<PackedRecord, "silent"> & { read: Reader }>();
type Reader = () => readonly DecisionRecord[];
type Turns = Record<string, Turn | Omit<Turn, "market">>;

/** Undefined if an agent read or answered something that a copy would change, such as a function. */
export function packRecord(record: AccountRecord): PackedRecord | undefined {
  const { timeline: _timeline, ...rest } = record;
  const decisions = record.decisions.map((decision) => {
    const turns: Turns = { ...decision.turns };
    for (const name in turns) {
      const turn = turns[name];
      if (turn instanceof RereadTurn) turns[name] = { answer: turn.answer, account: turn.account };
    }
    return { ...decision, turns };
  });
  if (!isPlain(decisions)) return undefined;
  return { ...rest, decisions: compress(decisions), silent: silentAgents(record) };
}

/** Its decisions are unpacked when they are first read. */
export function unpackRecord(packed: PackedRecord, backtester: Backtester): AccountRecord {
  const { silent, equity, baselines, ...rest } = packed;
  // Its arrays are copied, since they may be views of a block that holds every coalition's returns.
  const bytes = packed.decisions.slice();
  function read() {
    const decisions = decompress<DecisionRecord[]>(bytes);
    for (const decision of decisions) {
      const turns: Turns = decision.turns;
      for (const name in turns) {
        const turn = turns[name]!;
        if (!("market" in turn)) turns[name] = new RereadTurn(turn, backtester, decision.bar, name);
      }
    }
    return decisions;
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
  unread.set(record, { silent, read: () => kept ?? read() });
  return record;
}

/** A record's decisions for one pass over them. Unlike `record.decisions`, it leaves them packed. */
export const readDecisions = (record: AccountRecord) =>
  unread.get(record)?.read() ?? record.decisions;

/** The agents that had nothing to read at any decision. */
export function silentAgents(record: AccountRecord): readonly string[] {
  return (
    unread.get(record)?.silent ??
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
