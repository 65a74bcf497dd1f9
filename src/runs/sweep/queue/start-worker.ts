import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { hostname } from "node:os";
import { deserialize } from "node:v8";
import type { Job } from "bullmq";
import { messageOf, TradegraphError } from "../../../errors.js";
import { DEFAULT_CONCURRENCY, sharing } from "../../../models/gateway-options.js";
import { parseOptions } from "../../../parse-options.js";
import type { Market } from "../../../tools/data/market.js";
import { keepFileOrder } from "../../../tools/data/record-order.js";
import { loadTeam } from "../../load-team.js";
import { isModule } from "../plan-sweep.js";
import { jobsAtOnce, runJob } from "../run-job.js";
import { describeJob } from "../sweep-job.js";
import { type WorkerOptions, workerOptions } from "../sweep-options.js";
import { withContext } from "../with-context.js";
import { connectQueue, PREFIX, type JobRef } from "./connect-queue.js";
import { PostedWork, QUEUE_NAMES, type WorkKind } from "./posted-work.js";
import { joinRun } from "./queue-carrier.js";
import { REQUEST_QUEUE, type RequestRef } from "./queued-request.js";
import { redisBudget } from "./redis-budget.js";
import { redisCache } from "./redis-cache.js";
import { requestServer } from "./serve-request.js";
import { acceptOrder, type WorkOrder } from "./work-order.js";

export interface SweepWorker {
  /** Stores the answers in flight, hands its jobs back to the queue, and disconnects. */
  close(): Promise<void>;
}

const MAX_STALLS = 10;

/** Gives what plays the jobs of one sweep or run. */
type Join = (posted: PostedWork<unknown>) => Promise<(job: JobRef) => Promise<unknown>>;

/** Does the jobs of any sweep or run on the queue, and makes runs' requests, until it is closed. */
export async function runWorker(options: WorkerOptions): Promise<SweepWorker> {
  parseOptions("runWorker", workerOptions, options);
  const { teams = [], concurrency = DEFAULT_CONCURRENCY, leaseMs = 30_000, log } = options;
  for (const file of teams) await loadTeam(file);
  const own = { ...options, teams: teams.filter(isModule) };

  const { redis, bullmq, address } = await connectQueue(options.queue, log);
  const name = `Worker ${process.pid} on ${hostname()}`;
  const pulse = `${PREFIX}:worker:${randomUUID()}`;
  const beat = () => void redis.set(pulse, name, "PX", leaseMs).catch(() => {});
  beat();
  const heart = setInterval(beat, leaseMs / 4);
  redis.on("ready", beat);
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const common = { cache: redisCache(redis, pulse), sharing: sharing(concurrency) };

  const joinSweep: Join = async (posted) => {
    const order = await posted.order<WorkOrder>();
    const accepted = await acceptOrder(order, own);
    const market: Market = deserialize(await posted.data());
    const inputs = { ...accepted, market: market.synthetic ? market : keepFileOrder(market) };
    const { limits, jobs } = order;
    const budget = redisBudget(redis, { ledger: posted.key, pulse }, limits);
    const shared = { ...common, budget, ...limits };
    log?.(`Joined a sweep of ${jobs.length} jobs.`);
    return ({ index }) =>
      withContext(describeJob(jobs[index]!), () =>
        runJob(inputs, jobs[index]!, shared, closing.signal),
      );
  };

  const joinAccounts: Join = async (posted) => {
    const play = await joinRun(posted, { name, files: own.teams, signal: closing.signal });
    log?.("Joined a run by rules.");
    return ({ job }) => play(job!);
  };

  function workerFor(kind: WorkKind, join: Join, concurrency: number) {
    // Jobs come in the order they were queued, so only the latest owner's market is kept.
    let latest: { id: string; runner: ReturnType<Join> } | undefined;
    async function work({ data, stalledCounter }: Job<JobRef>): Promise<void> {
      const posted = new PostedWork(redis, kind, data.id);
      if (!(await posted.isOpen())) return;
      if (latest?.id !== data.id) latest = { id: data.id, runner: join(posted) };
      const { runner } = latest;
      const ending = await withContext(name, async () => {
        const run = await runner;
        if (stalledCounter < MAX_STALLS) return run(data);
        throw new TradegraphError(
          `${stalledCounter} workers died or fell silent on one job. Give them more memory, or a longer --lease.`,
        );
      }).then(
        (outcome) => ({ outcome }),
        (error) => {
          closing.signal.throwIfAborted();
          return { error: { name: String(Object(error).name), message: messageOf(error) } };
        },
      );
      await posted.deliver({ index: data.index, ...ending });
    }
    return new bullmq.Worker(QUEUE_NAMES[kind], work, { ...settings, concurrency });
  }

  const settings = {
    connection: redis,
    prefix: PREFIX,
    lockDuration: leaseMs,
    stalledInterval: Math.ceil(leaseMs / 2),
    runRetryDelay: 1_000,
    // Past its own limit BullMQ would drop the job, and its owner would never hear of it.
    maxStalledCount: Number.MAX_SAFE_INTEGER,
  };
  const { allowUrls = [] } = options;
  const serve = requestServer(redis, { name, allowUrls, queue: common.sharing.queue });
  const workers = [
    workerFor("sweep", joinSweep, jobsAtOnce(concurrency)),
    // Rules keep the core busy, so a second account would only be kept from another worker.
    workerFor("run", joinAccounts, 1),
    new bullmq.Worker<RequestRef>(REQUEST_QUEUE, (job) => serve(job.data), {
      ...settings,
      concurrency,
    }),
  ];
  for (const worker of workers) {
    worker.on("error", (error) => {
      if (redis.status === "ready" && error.message) log?.(error.message);
    });
  }
  await Promise.all(workers.map((worker) => worker.waitUntilReady()));
  log?.(`${name} is taking jobs from ${address}.`);

  return {
    async close() {
      closing.abort(new TradegraphError("The worker was stopped."));
      await Promise.all(workers.map((worker) => worker.close(redis.status !== "ready")));
      clearInterval(heart);
      redis.disconnect();
    },
  };
}
