import type { AccountRecord, Turn } from "../../nodes/account-record.js";
import { decisionsInFull } from "../../runs/packed-record.js";
import type { RunResult } from "../../runs/run-result.js";
import { DAY, isoInZone } from "../../tools/data/zoned-time.js";
import type { DecisionData } from "../browser/page-data.js";
import { count } from "../format.js";
import { type Content, html, packed } from "../html/html.js";
import { panel } from "../html/layout.js";
import type { ValuePool } from "./value-pool.js";

/** For a whole page. Accounts share them equally, and each keeps its latest decisions. */
const MAX_TURNS = 100_000;
const LARGEST_POOL = 40_000_000;
const MAX_DECISIONS_AN_ACCOUNT = 10_000;

/** Each decision, opened to what every agent read and answered. The values go into `pool`. */
export function decisionsFigure(run: RunResult, record: AccountRecord, pool: ValuePool): Content {
  const { agents } = run.team;
  const { time, zone, interval } = record.timeline;
  const all = decisionsInFull(record);
  // A lone rule that decides once, as a baseline does, has nothing to explain.
  if (all.length * agents.length < 2) return false;
  const accounts = run.results.length;
  const most = Math.min(MAX_DECISIONS_AN_ACCOUNT, Math.ceil(MAX_TURNS / accounts / agents.length));
  const full = pool.size + LARGEST_POOL / accounts;

  const decisions: DecisionData["decisions"][number][] = [];
  for (const { bar, action, answer, turns } of all.slice(-most).reverse()) {
    if (pool.size > full) break;
    const stamp = isoInZone(time[bar]!, zone).slice(0, interval < DAY ? 16 : 10);
    const outcome = answer.status === "answered" ? action : `${action} (${answer.status})`;
    decisions.push({
      time: time[bar]!,
      label: `${stamp.replace("T", " ")} · ${outcome}`,
      turns: agents.map(({ name }) => pooledTurn(turns[name], pool)),
    });
  }
  const data: DecisionData = {
    omitted: decisions.length < all.length,
    agents: agents.map(({ name, reads }) => ({ name, reads })),
    decisions: decisions.reverse(),
  };
  const notes = [
    "Choose a decision, or open a day from a chart; open an agent for its input and answer.",
    data.omitted &&
      `To keep this file small, it holds the latest ${count(decisions.length)} of ${count(all.length)} decisions.`,
    run.masked && "Inputs are shown before names and dates were scrubbed from their text.",
  ];
  return panel(
    "",
    html`<div class="decisions" data-packed="${packed(JSON.stringify(data))}"></div>`,
    notes,
  );
}

function pooledTurn(
  turn: Turn | undefined,
  pool: ValuePool,
): DecisionData["decisions"][number]["turns"][number] {
  // A paper book's oldest entries hold the deciding agent's answer alone.
  if (!turn) return ["not recorded", null, null, null, null];
  const { answer, market, account, memory } = turn;
  const by = answer.status === "answered" ? answer.by : answer.status;
  const said = answer.status === "failed" ? answer.reason : answer.output;
  return [by, pool.add(said), pool.add(market), pool.add(account), pool.add(memory)];
}
