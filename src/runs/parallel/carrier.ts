import { abortCheck } from "../../engine/abort-check.js";
import { Backtester } from "../../engine/backtester.js";
import { ProgressMeter } from "../../engine/progress-meter.js";
import type { Session } from "../../engine/session.js";
import { leaveOut } from "../../graphs/leave-out.js";
import { teamContext } from "../../graphs/open-context.js";
import type { TeamSpec } from "../../graphs/team.js";
import { isPrebuilt } from "../../graphs/team-source.js";
import type { ModelGateway } from "../../models/gateway.js";
import type { Store } from "../../store/open-store.js";
import { packRecord } from "../packed-record.js";
import { runTask, type TaskName, type Terms } from "./account-tasks.js";
import { pack, unpack } from "./bytes.js";
import { openPacked, packMarket } from "./packed-market.js";

export interface AccountJob {
  readonly task: TaskName;
  /** Index into the session's accounts. */
  readonly account: number;
  readonly terms: Terms<TaskName>;
}

/** Has jobs played elsewhere: on threads, or on a queue's workers. */
export interface Carrier {
  /** The packed result, or why the job could not be played there. Closing ends every job. */
  play(job: AccountJob): Promise<Uint8Array | { fault: string }>;
  close(): Promise<void>;
}

/** A team that reads more symbols than this for one account will read them for the next as well. */
const FEW_SYMBOLS = 16;

/** All that a run's accounts need elsewhere, apart from the team's code. */
export const packSession = (session: Session, Memory?: Parameters<typeof pack>[1]) =>
  pack(contentsOf(session), Memory);

function contentsOf({ market, symbols, accounts, options, context }: Session) {
  const { rebalance, benchmark, without } = options;
  const { rules } = context.services;
  return {
    market: packMarket(market),
    symbols,
    accounts,
    options: { rebalance, benchmark, without, rules },
  };
}

/** The far end of a carrier: it plays the jobs of the run that `bytes` hold, one at a time. */
export function openSession(team: TeamSpec, bytes: Uint8Array, signal?: AbortSignal) {
  const { market, symbols, accounts, options } = unpack<ReturnType<typeof contentsOf>>(bytes);
  const { agents, ...hooks } = leaveOut(team, options.without);
  const byRules = { ...hooks, agents: agents.map((each) => ({ ...each, model: undefined })) };
  const gateway = absent<ModelGateway>();
  const session = {
    ...teamContext(byRules, options, gateway, absent<Store>()),
    isPrebuilt: isPrebuilt(team),
    options,
    symbols: Object.freeze(symbols),
    accounts,
    progress: new ProgressMeter(() => gateway.usage()),
    traced: false,
    checkAborted: signal && abortCheck(signal),
    notices: [],
  };
  let open = openPacked(market);

  return async ({ task, account, terms }: AccountJob): Promise<Uint8Array> => {
    if (open.read.size <= FEW_SYMBOLS) open = openPacked(market);
    const backtester = new Backtester({ ...session, market: open.market }, accounts[account]!);
    const played = await runTask(task, backtester, terms);
    if (!("record" in played)) return pack(played);
    const record = packRecord(played.record);
    if (!record) throw new Error("An agent read or answered something that is not plain data.");
    return pack({ ...played, record });
  };
}

/** A rule that uses the run's store fails here, and so the run goes on where the store is. */
function absent<Service extends object>(): Service {
  return new Proxy({} as Service, {
    get() {
      throw new Error("The run's store is not there.");
    },
  });
}
