import { once } from "node:events";
import type { Queue, Worker } from "bullmq";
import type { Redis } from "ioredis";
import { InputError, messageOf, TradegraphError } from "../../../errors.js";
import type { AccountJob } from "../../parallel/carrier.js";

export const PREFIX = "tradegraph";

const CONNECT_MS = 4_000;

export interface JobRef {
  /** Of its sweep or run. */
  id: string;
  index: number;
  /** A sweep's jobs are listed in its order instead. */
  job?: AccountJob;
}

interface Connection {
  redis: Redis;
  bullmq: { Queue: typeof Queue; Worker: typeof Worker };
  /** Safe to print. */
  address: string;
}

/** A connection that is up. From then on it reconnects for ever, and commands wait for it. */
export async function connectQueue(
  url: string,
  log: (line: string) => void = () => {},
): Promise<Connection> {
  const { protocol, host } = URL.canParse(url) ? new URL(url) : { protocol: "", host: "" };
  if (!/^rediss?:$/.test(protocol) || !host) {
    throw new InputError(
      "The queue must be a URL such as redis://127.0.0.1:6379. Percent-encode any password in it.",
    );
  }
  const address = `${protocol}//${host}`;
  const [bullmq, ioredis] = await loadPeers();
  const redis = new ioredis.Redis(url, {
    maxRetriesPerRequest: null,
    retryStrategy: (attempt) => Math.min(attempt * 100, 1_000),
    disconnectTimeout: 100,
  });
  // The client reports every failed attempt, and prints those that nobody listens for.
  redis.on("error", () => {});
  try {
    await once(redis, "ready", { signal: AbortSignal.timeout(CONNECT_MS) });
  } catch (error) {
    redis.disconnect();
    // No cause is attached: the client's errors hold the command, and so the password.
    const { name, code } = Object(error);
    const reason = name === "AbortError" ? "no answer" : messageOf(error) || code;
    throw new TradegraphError(
      `The queue at ${address} cannot be reached (${reason}). Check that Redis is running there, and the URL's password.`,
    );
  }
  let up = true;
  redis.on("reconnecting", () => {
    if (up) log(`Lost the queue at ${address}. Waiting for it.`);
    up = false;
  });
  redis.on("ready", () => {
    log(`The queue at ${address} is back.`);
    up = true;
  });
  return { redis, bullmq, address };
}

async function loadPeers() {
  try {
    return await Promise.all([import("bullmq"), import("ioredis")]);
  } catch (error) {
    if (Object(error).code !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new InputError("A queue needs two more packages: npm install bullmq ioredis");
  }
}
