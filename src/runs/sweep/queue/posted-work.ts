import type { Redis } from "ioredis";
import { InputError } from "../../../errors.js";
import { PREFIX } from "./connect-queue.js";

/** A sweep's jobs are backtests. A run's are its accounts, where rules alone play them. */
export const QUEUE_NAMES = { sweep: "jobs", run: "accounts" } as const;
export type WorkKind = keyof typeof QUEUE_NAMES;

/** Work that nobody waits for ends after this long, and its workers stop spending. */
const ABANDONED_MS = 90_000;
/** Redis takes 512 MiB in one value. */
const MAX_DATA_MB = 500;
/** An account's report can be a megabyte. */
const REPORTS_AT_ONCE = { sweep: 200, run: 20 };

const DELIVER = `
if redis.call('EXISTS', KEYS[1]) == 1 and redis.call('HSETNX', KEYS[1], 'done:' .. ARGV[1], 1) == 1 then
  local place = redis.call('HINCRBY', KEYS[1], 'reports', 1) - 1
  redis.call('HSET', KEYS[1], 'report:' .. place, ARGV[2])
end`;

type JobReport<Outcome> = { index: number } & (
  | { outcome: Outcome }
  | { error: { name: string; message: string } }
);

/** A sweep or a run as one Redis hash: its order, data, budget and the reports of its jobs. */
export class PostedWork<Outcome> {
  readonly key: string;

  constructor(
    private readonly redis: Redis,
    private readonly kind: WorkKind,
    id: string,
  ) {
    this.key = `${PREFIX}:${kind}:${id}`;
  }

  async post(order: object, { buffer, byteOffset, length }: Uint8Array): Promise<void> {
    if (length > MAX_DATA_MB * 1e6) {
      throw new InputError(
        `A queue carries ${MAX_DATA_MB} MB of data, and this ${this.kind} has more. Name fewer symbols.`,
      );
    }
    const data = Buffer.from(buffer, byteOffset, length);
    await this.redis.hset(this.key, { order: JSON.stringify(order), data });
    await this.keepAlive();
  }

  /** False if the work is gone. */
  async keepAlive(): Promise<boolean> {
    return (await this.redis.pexpire(this.key, ABANDONED_MS)) === 1;
  }

  async isOpen(): Promise<boolean> {
    return (await this.redis.exists(this.key)) === 1;
  }

  async order<Order>(): Promise<Order> {
    return JSON.parse((await this.redis.hget(this.key, "order"))!);
  }

  async data(): Promise<Buffer> {
    return (await this.redis.hgetBuffer(this.key, "data"))!;
  }

  /** Only a job's first report is kept, however often the job ran. */
  async deliver(report: JobReport<Outcome>): Promise<void> {
    await this.redis.eval(DELIVER, 1, this.key, report.index, JSON.stringify(report));
  }

  /** What was spent so far, and some of the reports after the first `seen`, which it takes away. */
  async news(seen: number) {
    const counts = await this.redis.hmget(this.key, "calls", "spent", "reports");
    const [calls = 0, spent = 0, delivered = 0] = counts.map(Number);
    const length = Math.min(delivered - seen, REPORTS_AT_ONCE[this.kind]);
    const fields = Array.from({ length }, (_, at) => `report:${seen + at}`);
    const texts = length > 0 ? await this.redis.hmget(this.key, ...fields) : [];
    if (length > 0) await this.redis.hdel(this.key, ...fields);
    const reports = texts.flatMap((text): JobReport<Outcome>[] => (text ? [JSON.parse(text)] : []));
    return { calls, spent, reports };
  }

  async close(): Promise<void> {
    await this.redis.del(this.key, `${this.key}:holds`);
  }
}
