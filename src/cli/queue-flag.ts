import type { Command } from "commander";
import { InputError, TradegraphError } from "../errors.js";
import { countFlag } from "./parse-flags.js";

export interface QueueFlags {
  queue?: string | true;
}

/** Unlike a sweep, a run reads the variable only when asked to, since it needs no queue. */
export const addParallelFlags = (command: Command) =>
  command
    .option(
      "--threads <n>",
      "for a run by rules (default: 1, or the cores for a long run of a prebuilt team)",
      countFlag,
    )
    .option("--queue [url]", "let workers help: redis://HOST:PORT (default: TRADEGRAPH_QUEUE)");

/** What a command on a queue needs: its workers must hear of an interruption, or they would go on. */
export function queueOptionsOf({ queue }: QueueFlags, bar: { clear(): void }) {
  const url = queue === true ? process.env.TRADEGRAPH_QUEUE : queue;
  if (queue && !url) throw new InputError("Give --queue a URL, or set TRADEGRAPH_QUEUE.");
  if (!url) return {};
  const interrupted = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.once(signal, () => {
      interrupted.abort(new TradegraphError("Interrupted. Run it again to go on."));
    });
  }
  function log(line: string) {
    bar.clear();
    console.error(line);
  }
  return { queue: url, signal: interrupted.signal, log };
}
