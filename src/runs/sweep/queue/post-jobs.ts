import { randomUUID } from "node:crypto";
import { BudgetError, InputError, messageOf, TradegraphError } from "../../../errors.js";
import { connectQueue, type JobRef, PREFIX } from "./connect-queue.js";
import { PostedWork, QUEUE_NAMES, type WorkKind } from "./posted-work.js";

export const POLL_MS = 100;
const MAX_OUTAGE_MS = 60_000;
const CLOSE_MS = 1_000;

/** A job that fails says so in its report. It is retried only when a worker hands it back. */
const JOB_OPTIONS = {
  attempts: 1_000_000,
  backoff: { type: "fixed", delay: 250 },
  removeOnComplete: true,
  removeOnFail: true,
};

/** The owner's side of a sweep or a run on a queue. Workers drop its jobs once it is closed. */
export async function openPosting<Outcome>(
  kind: WorkKind,
  url: string,
  log: (line: string) => void = () => {},
) {
  const { redis, bullmq, address } = await connectQueue(url, log);
  const id = randomUUID();
  const posted = new PostedWork<Outcome>(redis, kind, id);
  const queue = new bullmq.Queue<JobRef>(QUEUE_NAMES[kind], { connection: redis, prefix: PREFIX });
  queue.on("error", () => {});
  const patiently = <Result>(work: Promise<Result>) =>
    within(MAX_OUTAGE_MS, work).catch((error) => {
      if (error instanceof TradegraphError) throw error;
      throw new TradegraphError(
        `The queue at ${address} failed (${messageOf(error)}). Run it again to go on.`,
      );
    });
  let seen = 0;

  async function gather() {
    if (!(await posted.keepAlive())) {
      throw new TradegraphError(
        `The queue no longer has this ${kind}: Redis lost its data, or this process was suspended. Run it again, with persistence on.`,
      );
    }
    const { reports, ...spending } = await posted.news(seen);
    seen += reports.length;
    const outcomes = reports.map((report) => {
      if ("outcome" in report) return report;
      const Kind = [InputError, BudgetError].find(({ name }) => name === report.error.name);
      throw new (Kind ?? TradegraphError)(report.error.message);
    });
    return { ...spending, outcomes };
  }

  return {
    redis,
    async post(order: object, data: Uint8Array) {
      await patiently(posted.post(order, data));
      if ((await patiently(queue.getWorkersCount())) === 0) {
        log(`Waiting for a worker: tradegraph worker --queue ${address}`);
      }
    },
    async add(jobs: readonly Omit<JobRef, "id">[]) {
      const entries = jobs.map((job) => ({
        name: kind,
        data: { ...job, id },
        opts: { ...JOB_OPTIONS, jobId: `${id}-${job.index}` },
      }));
      await patiently(queue.addBulk(entries));
    },
    /** What was spent so far, and the outcomes that are new. It throws a job's error. */
    gather: () => patiently(gather()),
    async close() {
      await within(CLOSE_MS, Promise.all([posted.close(), queue.close()])).catch(() => {});
      redis.disconnect();
    },
  };
}

function within<Result>(ms: number, work: Promise<Result>): Promise<Result> {
  let timer: NodeJS.Timeout;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`no answer for ${ms / 1000} s`)), ms).unref();
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}
