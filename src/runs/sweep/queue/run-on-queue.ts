import { setTimeout as sleep } from "node:timers/promises";
import { serialize } from "node:v8";
import type { SweepPlan } from "../plan-sweep.js";
import { runHere } from "../run-here.js";
import type { Scoreboard } from "../scoreboard.js";
import type { JobOutcome } from "../sweep-job.js";
import type { SweepOptions } from "../sweep-options.js";
import { openPosting, POLL_MS } from "./post-jobs.js";
import { redisCache } from "./redis-cache.js";
import { writeOrder } from "./work-order.js";

/** Posts the sweep, queues its jobs and gathers their reports. However it ends, spending stops. */
export async function runOnQueue(plan: SweepPlan, board: Scoreboard, options: SweepOptions) {
  const posting = await openPosting<JobOutcome>("sweep", options.queue!, options.log);
  try {
    if (options.dryRun) return await runHere(plan, board, redisCache(posting.redis), options);
    await posting.post(await writeOrder(plan, options), serialize(plan.market));
    await posting.add(plan.jobs.map((_, index) => ({ index })));
    for (;;) {
      const { calls, spent, outcomes } = await posting.gather();
      for (const { index, outcome } of outcomes) board.record(index, outcome);
      // Only the ledger knows of jobs that are still running, or that died with their worker.
      const usage = { ...board.usage, calls, cost: board.usage.cost === null ? null : spent };
      board.tell(usage);
      if (board.done === board.total) return void (board.usage = usage);
      await sleep(POLL_MS);
      options.signal?.throwIfAborted();
    }
  } finally {
    await posting.close();
  }
}
