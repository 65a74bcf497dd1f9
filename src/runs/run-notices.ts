import { cutoffOf, modelLabel } from "../models/model-choice.js";
import { withdrawalNotice } from "../models/providers/known-models.js";
import { asksModel } from "../nodes/agent.js";
import { dateInZone } from "../tools/data/zoned-time.js";
import { silentAgents } from "./packed-record.js";
import type { AccountResult } from "./run-result.js";
import type { Session } from "../engine/session.js";

export const BY_RULES = "No model was used: every agent ran its rule.";

/** What a reader must know about who decided, before trusting the figures. */
export function runNotices(session: Session, results: readonly AccountResult[]): string[] {
  const { team, options, market, accounts } = session;
  const asking = team.agents.filter(asksModel);
  const notices: string[] = [];
  if (options.dryRun)
    notices.push("Dry run: nothing was sent. Calls, tokens and cost are estimates.");
  const idlers = new Map<string, string[]>();
  for (const { symbol, record } of results) {
    if (record.equity.at(-1) === 0) notices.push(`${symbol}: the account went bankrupt.`);
    const silent = silentAgents(record);
    const idle = team.agents.filter(({ name }) => silent.includes(name));
    if (idle.length > 0) {
      const names = [...new Set(idle.map(({ player }) => player))].join(", ");
      idlers.set(names, [...(idlers.get(names) ?? []), symbol]);
    }
    const [first, ...more] = record.log.refusals;
    if (first) {
      const others = more.length > 0 ? ` and ${more.length} more were` : " was";
      notices.push(`${symbol}: an order${others} refused or cut: ${first.reason}`);
    }
  }
  for (const [names, symbols] of idlers) {
    const where =
      symbols.length > 1 && symbols.length === results.length
        ? "In every account,"
        : `${symbols.join(", ")}:`;
    notices.push(
      `${where} the data gave ${names} nothing to read on any day, so the run says nothing of ${names.includes(",") ? "their" : "its"} worth.`,
    );
  }
  if (asking.length === 0) {
    const prompted = team.agents.some((agent) => agent.prompt !== undefined);
    return prompted ? [...notices, BY_RULES] : notices;
  }

  for (const { symbol, decidedBy, decisions } of results) {
    const { model, rule, failed, abstained } = decidedBy;
    if (rule + failed + abstained === 0) continue;
    const reason = decisions.find((decision) => decision.reason)?.reason;
    notices.push(
      `${symbol}: ${model} of ${model + rule + failed + abstained} decisions made by the model.` +
        (abstained ? ` On ${abstained} the team had nothing to read.` : "") +
        (failed ? ` On ${failed} an agent failed and the position was kept; first: ${reason}` : ""),
    );
  }

  notices.push(...asking.flatMap(({ model }) => withdrawalNotice(modelLabel(model)) ?? []));

  const starts = accounts.map(({ timeline }) => dateInZone(timeline.time[0]!, timeline.zone));
  const start = starts.sort()[0]!;
  const remedy = options.mask
    ? "Masking makes recall harder, but cannot rule it out."
    : "Test on later days, or use --mask.";
  for (const { model } of market.synthetic ? [] : asking) {
    const cutoff = cutoffOf(model);
    if (cutoff === null) {
      notices.push(
        `No training cut-off is declared for ${modelLabel(model)}, so it may know this period. If you know it, give --cutoff.`,
      );
    } else if (start <= cutoff) {
      notices.push(
        `The backtest starts on ${start}, before the training cut-off of ${modelLabel(model)} (${cutoff}), so the model may remember what happened. ${remedy}`,
      );
    }
  }
  return notices;
}
