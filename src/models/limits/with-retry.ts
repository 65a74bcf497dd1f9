import { setTimeout as sleep } from "node:timers/promises";
import { TradegraphError } from "../../errors.js";
import { type Failure, type Middleware, type ModelResponse, replied } from "../pipeline.js";

/** By default about 20 s in all for a faulty server, and over a minute for a rate limit. */
const MAX_RETRIES: Partial<Record<Failure["kind"], number>> = {
  server: 6,
  unreachable: 6,
  silence: 6,
  busy: 9,
};
/** About half an hour. With no spare capacity, OpenAI answers 429 and Google 503. */
const MAX_FLEX_RETRIES = 66;
/** A server that has never replied is more likely a wrong address than a passing fault. */
const MAX_RETRIES_BEFORE_ANY_REPLY = 2;
const MAX_GIVEN_UP_IN_A_ROW = 3;
const MAX_BACKOFF_MS = 30_000;
const MAX_DOUBLINGS = 7;
export const MAX_RETRY_AFTER_MS = 300_000;

/** Queues a request, and sends it again after a passing fault. A fault that lasts stops the run. */
export const withRetry: Middleware = (next, context) => {
  const { endpoint, cache, queue, retryDelayMs, stopped, stop } = context;
  const wait = (ms: number) => sleep(ms, undefined, { signal: stopped });
  let replies = 0;
  let givenUpInARow = 0;

  function backoff({ kind, retryAfterMs = 0 }: Failure, retries: number): number | undefined {
    const unproven = replies === 0 && (kind === "unreachable" || kind === "silence");
    const waitsForCapacity = endpoint.flex && (kind === "busy" || kind === "server");
    const most = unproven
      ? MAX_RETRIES_BEFORE_ANY_REPLY
      : waitsForCapacity
        ? MAX_FLEX_RETRIES
        : (MAX_RETRIES[kind] ?? 0);
    if (retries >= most || retryAfterMs > MAX_RETRY_AFTER_MS) return undefined;
    const delay = retryDelayMs * 2 ** Math.min(retries, MAX_DOUBLINGS) * (1 + Math.random() / 2);
    return Math.max(retryAfterMs, Math.min(delay, MAX_BACKOFF_MS));
  }

  async function stopIfHopeless(failure: Failure, agent: string) {
    const { kind, detail, retryAfterMs, unsupported } = failure;
    const aboutRequest = kind === "rejected" || kind === "format";
    if (kind === "refusal" || kind === "too-long") return;
    if (kind === "server" || kind === "silence") givenUpInARow++;
    const hopeless =
      kind === "busy" ||
      kind === "unreachable" ||
      // Every question of this agent would fail alike, while the others were paid for.
      (aboutRequest && unsupported) ||
      givenUpInARow >= MAX_GIVEN_UP_IN_A_ROW ||
      // A stored method shows that it replied in an earlier run.
      (replies === 0 && !(await cache.getMethod(endpoint.identity)));
    if (!hopeless) return;
    const remedy = aboutRequest
      ? "If it names a parameter, set that with --model-param KEY=VALUE, or remove it with KEY=null."
      : "Check the model and its server.";
    const when = retryAfterMs ? ` in ${Math.ceil(retryAfterMs / 1000)} s` : "";
    throw stop(
      new TradegraphError(
        `${endpoint.label} keeps failing, last for ${agent}: ${detail}. ${remedy} Every answer is stored: run it again${when} to go on.`,
      ),
    );
  }

  return async (request) => {
    let faults = 0;
    let rateLimits = 0;
    let repliesSeen = 0;

    // After a server's fault it keeps its place in the queue, so an outage draws few requests.
    // After a rate limit it gives its place up, as there may be fewer, and returns how long for.
    async function attempt(): Promise<ModelResponse | number> {
      for (;;) {
        const response = await next(request);
        if (replied(response)) {
          replies++;
          givenUpInARow = 0;
          return response;
        }
        stopped.throwIfAborted();
        // A rate limit that lets others through will let this request through too.
        if (replies > repliesSeen) rateLimits = 0;
        repliesSeen = replies;
        const failure = response.failure!;
        const waitMs = backoff(failure, failure.kind === "busy" ? rateLimits++ : faults++);
        if (waitMs === undefined) {
          await stopIfHopeless(failure, request.agent);
          return response;
        }
        if (failure.kind === "busy") return waitMs;
        await wait(waitMs);
      }
    }

    let outcome = await queue.add(request.priority ?? 0, attempt);
    while (typeof outcome === "number") {
      await wait(outcome);
      outcome = await queue.add(Number.MIN_SAFE_INTEGER, attempt);
    }
    return outcome;
  };
};
