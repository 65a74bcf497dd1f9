import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Session } from "../../../engine/session.js";
import { messageOf } from "../../../errors.js";
import type { TeamSpec } from "../../../graphs/team.js";
import type { TeamSource } from "../../../graphs/team-source.js";
import { type AccountJob, type Carrier, openSession, packSession } from "../../parallel/carrier.js";
import { openPosting, POLL_MS } from "./post-jobs.js";
import type { PostedWork } from "./posted-work.js";
import { acceptTeam, requireVersions, shapeOf, type TeamOrder, versions } from "./work-order.js";

interface RunOrder {
  readonly versions: string;
  readonly team: TeamOrder;
}

/** The packed result, in base64. */
export type AccountOutcome = { played: string } | { fault: string };
type Result = Awaited<ReturnType<Carrier["play"]>>;

/** Posts a run by rules, and has its accounts played by the queue's workers. */
export async function queueCarrier(
  session: Session,
  declared: TeamSpec,
  { name, settings, digest }: TeamSource,
  { queue, log }: { queue: string; log?: (line: string) => void },
): Promise<Carrier> {
  const team = { name: basename(name), module: digest, shape: shapeOf(declared), settings };
  const order: RunOrder = { versions: versions(), team };
  const posting = await openPosting<AccountOutcome>("run", queue, log);
  try {
    await posting.post(order, packSession(session));
  } catch (error) {
    await posting.close();
    throw error;
  }
  const unsent: { index: number; job: AccountJob }[] = [];
  const waiting: ((result: Result | Promise<Result>) => void)[] = [];
  let ending: Promise<Result> | undefined;

  /** Every job that is still out, or is yet to come, ends this way. */
  function end(result: Promise<Result>) {
    result.catch(() => {});
    ending ??= result;
    for (const settle of waiting.splice(0)) settle(ending);
  }

  async function poll() {
    while (!ending) {
      if (unsent.length > 0) await posting.add(unsent.splice(0));
      const { outcomes } = await posting.gather();
      for (const { index, outcome } of outcomes) {
        waiting[index]?.("played" in outcome ? Buffer.from(outcome.played, "base64") : outcome);
      }
      if (outcomes.length === 0) await sleep(POLL_MS);
    }
  }
  poll().catch((error: unknown) => end(Promise.reject(error)));

  return {
    play: (job) =>
      ending ?? new Promise((settle) => unsent.push({ index: waiting.push(settle) - 1, job })),
    close() {
      end(Promise.resolve({ fault: "The run is over." }));
      return posting.close();
    },
  };
}

/** A worker's side of such a run. It refuses if its results could differ from the owner's. */
export async function joinRun(
  posted: PostedWork<unknown>,
  worker: { name: string; files: readonly string[]; signal: AbortSignal },
) {
  const order = await posted.order<RunOrder>();
  requireVersions(order.versions, "run");
  const team = await acceptTeam(order.team, worker.files, "run");
  const play = openSession(team, await posted.data(), worker.signal);
  return async (job: AccountJob): Promise<AccountOutcome> => {
    try {
      return { played: Buffer.from(await play(job)).toString("base64") };
    } catch (error) {
      worker.signal.throwIfAborted();
      return { fault: `${worker.name}: ${messageOf(error)}` };
    }
  };
}
