import type { AccountRecord, DecisionRecord } from "../nodes/account-record.js";
import { isoInZone } from "../tools/data/zoned-time.js";
import type { Backtester, CoalitionAccount } from "../engine/backtester.js";
import { decisionsInBrief } from "./packed-record.js";
import { benchmarkMetrics, recordAccount } from "./record-account.js";
import type { AccountResult } from "./run-result.js";

/** The result of the live account, with a use case's own fields added. */
export async function accountResult<Extra extends object>(
  backtester: Backtester,
  live: Pick<CoalitionAccount, "simulation" | "decisions">,
  extra: Extra,
): Promise<AccountResult & Extra> {
  return resultOfRecord(backtester, await recordAccount(backtester, live), extra);
}

export async function resultOfRecord<Extra extends object>(
  backtester: Backtester,
  record: AccountRecord,
  extra: Extra,
): Promise<AccountResult & Extra> {
  const { market, context } = backtester.session;
  const { time, zone } = record.timeline;
  const stampOf = (bar: number) => isoInZone(time[bar]!, zone);
  // Accounts decide at the same times, so they share the texts of those.
  const stamps = context.services.memo(`stamps in ${zone}`, () => new Map<number, string>());
  const decidedAt = (bar: number) =>
    stamps.get(time[bar]!) ?? stamps.set(time[bar]!, stampOf(bar)).get(time[bar]!)!;
  const decidedBy = { model: 0, rule: 0, failed: 0, abstained: 0 };
  const decisions = decisionsInBrief(record);
  for (const decision of decisions) decidedBy[deciderOf(decision)]++;
  let equity: AccountResult["equity"] | undefined;

  const result = {
    symbol: record.name,
    metrics: { ...record.metrics, ...benchmarkMetrics(record, backtester.session) },
    // A million dated points cost more than the backtest, so they wait until they are read.
    get equity() {
      return (equity ??= Array.from(record.equity, (value, bar) => ({
        time: stampOf(bar),
        value,
      })));
    },
    decisions: decisionsOf(decisions, record, decidedAt),
    decidedBy,
    baselines: record.baselines.map(({ name, metrics }) => ({ name, metrics })),
    audit: await backtester.team.audit?.(record, market, context.services),
    ...extra,
    record,
  };
  return Object.defineProperty(result, "record", { enumerable: false });
}

export type Decider = keyof AccountResult["decidedBy"];

/** Who stands behind a decision: a model if any agent's answer came from one. */
export function deciderOf({ answer, turns }: DecisionRecord): Decider {
  if (answer.status !== "answered") return answer.status;
  const asked = Object.values(turns).some(
    (turn) => "by" in turn.answer && turn.answer.by === "model",
  );
  return asked ? "model" : "rule";
}

/** The team's decisions, and between them the orders of any strategy that trades bar by bar. */
function decisionsOf(
  decisions: readonly DecisionRecord[],
  { log }: AccountRecord,
  stampOf: (bar: number) => string,
) {
  const rows = new Map<number, AccountResult["decisions"][number]>();
  for (const decision of decisions) {
    const { bar, action, answer } = decision;
    const row = { time: stampOf(bar), action, by: deciderOf(decision) };
    rows.set(bar, answer.status === "failed" ? { ...row, reason: answer.reason } : row);
  }
  for (const { bar, order } of log.orders) {
    const row = rows.get(bar) ?? { time: stampOf(bar), action: "trade", by: "rule" };
    rows.set(bar, { ...row, action: order.action ?? row.action });
  }
  return [...rows.keys()].sort((a, b) => a - b).map((bar) => rows.get(bar)!);
}
