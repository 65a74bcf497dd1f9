import { Piscina } from "piscina";
import type { Session } from "../../engine/session.js";
import { messageOf } from "../../errors.js";
import type { TeamSource } from "../../graphs/team-source.js";
import { type AccountJob, type Carrier, packSession } from "./carrier.js";

const filename = new URL("thread.js", import.meta.url).href;

export interface ThreadData {
  readonly source: TeamSource;
  /** The packed session, in memory that all the threads share. */
  readonly bytes: Uint8Array;
}

export function threadCarrier(session: Session, source: TeamSource, count: number): Carrier {
  const workerData: ThreadData = { source, bytes: packSession(session, SharedArrayBuffer) };
  const threads = new Piscina<AccountJob, Uint8Array>({
    // A thread must not inherit flags such as --input-type.
    execArgv: [],
    workerData,
    minThreads: 0,
    maxThreads: count,
    idleTimeout: 60_000,
    recordTiming: false,
  });
  // A thread that fails between jobs is replaced.
  threads.on("error", () => {});
  return {
    play: (job) => threads.run(job, { filename }).catch((error) => ({ fault: messageOf(error) })),
    close: () => threads.destroy(),
  };
}
