import type { AttributeResult } from "../../runs/attribute.js";
import type { Learned } from "../../runs/optimize/optimize-result.js";
import type { RunResult } from "../../runs/run-result.js";
import { BY_RULES } from "../../runs/run-notices.js";
import { isAttributed } from "../attribution-tables.js";
import { modelsOf } from "../run-tables.js";
import { openAgents } from "./agent-sentences.js";
import { allAccounts, isComparison } from "./comparison-sentences.js";
import { learnedBy } from "./prompt-sentences.js";
import { decisionCounts, failedAudits, neverTraded } from "./result-sentences.js";
import { listOf, rough } from "./wording.js";

/** Another run like this one. */
export interface NextRun {
  readonly command: string;
  /** A team to compare this one with. */
  readonly rival?: string;
  /** The options that change. False or undefined takes one away. */
  readonly options?: {
    readonly dryRun?: boolean;
    readonly totalCalls?: number | undefined;
    readonly without?: readonly string[];
  };
  /** A limit on its cost in dollars, for a user who has set none. */
  readonly maxCost?: number;
}

export interface NextStep {
  readonly advice: string;
  readonly run?: NextRun;
}

/** Fewer failed decisions than this share are not worth a run of their own. */
const FAILURES_TO_RETRY = 0.05;
const MORE_DATA = "add symbols or days to narrow the intervals";
const OTHER_DATA = "repeat it on other days or symbols before you rely on it";

export function nextStep(run: RunResult): NextStep {
  const { command, team } = run;
  if (run.dryRun) return afterDryRun(run);
  const accounts = allAccounts(run);
  const { all, failed } = decisionCounts(accounts);
  if (failedAudits(accounts).length > 0) return { advice: "mend what the audit found" };
  if (failed > FAILURES_TO_RETRY * all) {
    const advice =
      "mend the failure that the notes name, and run it again, which asks only what has no answer yet";
    return { advice, run: { command } };
  }
  if (neverTraded(accounts) && command !== "paper") {
    return { advice: "widen the window, or read the report's decisions for why it kept out" };
  }
  if (isComparison(run)) {
    const open = run.differences.some(({ verdict }) => verdict === "inconclusive");
    return { advice: open ? MORE_DATA : OTHER_DATA };
  }
  if (isAttributed(run)) return afterAttribution(run);
  const learned = learnedBy(run);
  if (learned) return afterOptimization(learned);
  if (command === "paper") return { advice: "run it again once a new bar has ended" };
  const players = new Set(team.agents.flatMap(({ player, fixed }) => (fixed ? [] : player)));
  if (players.size > 1)
    return priced(run, "find which agents earn their cost", { command: "attribute" });
  if (command !== "backtest" || hasPrompts(run)) return { advice: OTHER_DATA };
  return {
    advice: "set a team of agents beside it",
    run: { command: "compare", rival: "hivemind" },
  };
}

function afterDryRun(run: RunResult): NextStep {
  const { command, usage } = run;
  // The cost is a forecast, and each call first holds the most that it could cost.
  const maxCost = usage.cost ? Math.ceil(1.5 * usage.cost + 0.5) : undefined;
  const isBlunt = isAttributed(run) && !run.plan && run.power.detectable > run.power.effect;
  const advice =
    isBlunt && usage.calls > 0
      ? "name more data and give --total-calls, which spends calls on days before coalitions, or run it as it is"
      : "run it";
  return { advice, run: { command, options: { dryRun: false }, maxCost } };
}

function afterOptimization({ adopted, written }: Learned): NextStep {
  const list = { command: "prompts" };
  if (adopted.length > 0) return { advice: "list the edits", run: list };
  const advice = "add symbols or days for it to learn from";
  if (written === 0) return { advice: `keep the prompts as they are, or ${advice}` };
  return { advice: `${advice}, or list the edits that it tried`, run: list };
}

function afterAttribution(run: AttributeResult): NextStep {
  const { agents, droppable, advice } = run.overall!;
  const [worst] = agents
    .filter(({ verdict }) => verdict === "hurts")
    .sort((a, b) => a.timing.value - b.timing.value);
  // One whose timing hurts may still earn its place, through drift or the fees that it saves.
  const removal = advice.removals.find(({ name }) => name === worst?.name);
  const canGo = worst && !removal?.idle && removal?.verdict !== "worse";
  const leaving = canGo ? [worst.name] : worst ? [] : droppable;
  if (leaving.length > 0) {
    const without = [...(run.without ?? []), ...leaving];
    const advice = `backtest the team without ${listOf(leaving)}`;
    const next = { command: "backtest", options: { without } };
    // An exact study has paid for that team's answers already.
    return run.overall!.exact && !run.plan ? { advice, run: next } : priced(run, advice, next);
  }
  const { beyondFit, needDays } = openAgents(run.overall!);
  const open = !worst && needDays.length > 0;
  if (!worst && !open && beyondFit.length > 0) {
    const exact = { command: "attribute", options: { totalCalls: undefined } };
    return priced(run, "attribute it exactly", exact);
  }
  const { plan, power } = run;
  if (open && plan && plan.decisions < plan.available) {
    const wanted = Math.max(2 * plan.totalCalls, power.needed?.totalCalls ?? 0);
    const totalCalls = rough(Math.min(wanted, (plan.totalCalls * plan.available) / plan.decisions));
    if (totalCalls > plan.totalCalls) {
      const wider = { command: "attribute", options: { totalCalls } };
      return priced(run, "study more of the data, with a larger budget", wider);
    }
  }
  const budget =
    modelsOf(run).length > 0 && !run.plan ? " (--total-calls caps what that costs)" : "";
  const first = open ? MORE_DATA + budget : OTHER_DATA;
  if (!hasPrompts(run)) return { advice: first };
  const better = priced(run, "look for better prompts", { command: "optimize" });
  return { ...better, advice: `${first}, or ${better.advice}` };
}

const hasPrompts = (run: RunResult) => modelsOf(run).length > 0 || run.notices.includes(BY_RULES);

/** A step that would pay for many calls is offered as a dry run. */
function priced(run: RunResult, advice: string, next: NextRun): NextStep {
  if (modelsOf(run).length === 0) return { advice, run: next };
  return {
    advice: `see what it costs to ${advice}`,
    run: { ...next, options: { ...next.options, dryRun: true } },
  };
}
