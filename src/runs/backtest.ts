import { z } from "zod";
import { Backtester } from "../engine/backtester.js";
import { type RunOptions, runOptions } from "../engine/run-options.js";
import { type Session, withSession } from "../engine/session.js";
import type { TeamSpec } from "../graphs/team.js";
import { parseOptions } from "../parse-options.js";
import { resultOfRecord } from "./account-result.js";
import { onQueue, type QueueOptions, queueOptions } from "./on-queue.js";
import { AccountRunner } from "./parallel/account-runner.js";
import { runAccounts } from "./run-accounts.js";
import type { RunResult } from "./run-result.js";

export interface BacktestOptions extends RunOptions, QueueOptions {
  /** For a run by rules. Default: 1, or in a long run of a prebuilt team, one for each core up to 8. */
  threads?: number;
}

export const backtestOptions = runOptions.extend({
  ...queueOptions.shape,
  threads: z.int().min(1).max(256).optional(),
});

/** Trades a team through past data, beside the baselines. */
export async function backtest(team: TeamSpec, options: BacktestOptions = {}): Promise<RunResult> {
  parseOptions("backtest", backtestOptions, options);

  function work(session: Session): Promise<RunResult> {
    const runner = new AccountRunner(session, team, options);
    return runAccounts("backtest", session, async (account, replicate) => {
      const backtester = new Backtester(session, account, { replicate });
      const { record } = await runner.run("backtest", backtester, {});
      return resultOfRecord(backtester, record, {});
    }).finally(() => runner.close());
  }
  return onQueue(options, (settled) => withSession(team, settled, work));
}
