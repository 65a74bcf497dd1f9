import { z } from "zod";
import type { RunOptions } from "../engine/run-options.js";
import { callback } from "../parse-options.js";

export interface QueueOptions {
  /** A `redis://` or `rediss://` URL. Its workers ask the models, or play the accounts of a run by rules. */
  queue?: string;
  /** Told when the run is waiting for a worker or for the queue. */
  log?: (line: string) => void;
}

export const queueOptions = z.strictObject({ queue: z.string().optional(), log: callback() });

/** Does a run with the help of a queue's workers, if the options name one. A dry run needs none. */
export async function onQueue<Result>(
  options: RunOptions & QueueOptions,
  run: (options: RunOptions) => Promise<Result>,
): Promise<Result> {
  if (options.queue === undefined || options.dryRun) return run(options);
  const { withWorkers } = await import("./sweep/queue/with-workers.js");
  return withWorkers(options.queue, options, run);
}
