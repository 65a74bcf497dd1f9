import { availableParallelism } from "node:os";
import { Backtester } from "../../engine/backtester.js";
import type { Session } from "../../engine/session.js";
import type { TeamSpec } from "../../graphs/team.js";
import { sourceOf } from "../../graphs/team-source.js";
import type { QueueOptions } from "../on-queue.js";
import type { Carrier } from "./carrier.js";

/** What follows the play is done on one thread, so more would gain little. */
const MAX_THREADS = 8;
/** A run with fewer is over in about the time that threads take to load the team. */
const MIN_DECISIONS = 25_000;

export interface CarrierOptions extends QueueOptions {
  threads?: number;
  /** Why the use case itself keeps the accounts here. */
  obstacle?: string;
}

/** Why an account of this run by rules needs more than the team's code and the data, if it does. */
export function obstacleIn({ team, options, traced }: Session): string | undefined {
  // These run here, and may share a variable or `services.memo` with the rules.
  const hook = (["prepare", "audit", "summarise"] as const).find((name) => team[name]);
  if (hook) return `the team has a hook, \`${hook}\``;
  if ((options.prompts ?? "static") !== "static") return "it reads prompts from the store";
  if (options.mask) return "it is masked";
  return traced ? "it is traced" : undefined;
}

/** The queue if one is named, or else threads where they pay. Nothing, to play the accounts here. */
export async function chooseCarrier(
  session: Session,
  declared: TeamSpec,
  { queue, log, threads, obstacle = obstacleIn(session) }: CarrierOptions,
): Promise<Carrier | undefined> {
  const source = sourceOf(declared);
  if (obstacle || !source) {
    const reason = obstacle ?? "the team is not as `loadTeam` gave it";
    if (queue) log?.(`Workers cannot play this run, because ${reason}. It is played here.`);
    return undefined;
  }
  if (queue && !session.options.dryRun) {
    const { queueCarrier } = await import("../sweep/queue/queue-carrier.js");
    return queueCarrier(session, declared, source, { queue, log });
  }
  const count = Math.min(threads ?? defaultThreads(session), session.accounts.length);
  if (count < 2) return undefined;
  const { threadCarrier } = await import("./thread-carrier.js");
  try {
    return threadCarrier(session, source, count);
  } catch {
    // A market that a program built may hold things that cannot be copied.
    return undefined;
  }
}

function defaultThreads(session: Session): number {
  // Only its author knows whether a module can be loaded many times over, with variables apart.
  if (!session.isPrebuilt) return 1;
  let decisions = 0;
  for (const account of session.accounts) {
    decisions += new Backtester(session, account).steps.length;
    if (decisions >= MIN_DECISIONS) return Math.min(availableParallelism(), MAX_THREADS);
  }
  return 1;
}
