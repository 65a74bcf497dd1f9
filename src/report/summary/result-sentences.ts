import type { Curve } from "../../nodes/account-record.js";
import { differencesOf } from "../../runs/compare/differences.js";
import type { AccountResult, RunResult } from "../../runs/run-result.js";
import { DAY, startOfDay, wallOf } from "../../tools/data/zoned-time.js";
import { mean, sum } from "../../tools/math/statistics.js";
import { returnsOf } from "../../tools/metrics/index.js";
import { isAttributed } from "../attribution-tables.js";
import { count, decimal, signed } from "../format.js";
import { costsOf } from "./trading-costs.js";
import {
  capitalised,
  counted,
  LEVEL,
  listOf,
  pointsText,
  rangeText,
  returnText,
  type Sentences,
  standing,
} from "./wording.js";

type Accounts = readonly AccountResult[];

const MAX_BARS_RESAMPLED = 100_000;

/** The same team with its prompts as declared, which a run with learned ones has as a baseline. */
export const STATIC = "static";

export const meanReturn = (curves: readonly Pick<Curve, "metrics">[]) =>
  mean(curves.map(({ metrics }) => metrics.totalReturn));

export const neverTraded = (accounts: Accounts) =>
  accounts.every(({ record }) => record.log.fills.length === 0);

/** One baseline in every account: the one named, or else the first that is not the team itself. */
export function baselineCurves(accounts: Accounts, name?: string): Curve[] {
  const wanted = name ?? accounts[0]!.baselines.find((each) => each.name !== STATIC)?.name;
  const curves = accounts.flatMap(
    ({ record }) => record.baselines.find((each) => each.name === wanted) ?? [],
  );
  return curves.length === accounts.length ? curves : [];
}

/** Which accounts, and whether their prices are real. */
export function placeOf({ data }: RunResult, accounts: Accounts): string {
  const { symbols } = accounts[0]!.record.timeline;
  const made = data.synthetic ? "synthetic " : "";
  if (accounts.length > 1) return `on average over ${counted(accounts.length, `${made}account`)}`;
  if (symbols.length > 1) return `on a portfolio of ${counted(symbols.length, `${made}symbol`)}`;
  return data.synthetic ? "on a synthetic market" : `on ${symbols[0]}`;
}

/** The result against the baseline, how much of it is costs, and whether it is more than luck. */
export function resultSentences(run: RunResult): Sentences {
  const { team, without, results } = run;
  const name = without?.length ? `${team.name} without ${listOf(without)}` : team.name;
  const own = meanReturn(results);
  const rivals = baselineCurves(results);
  const rival = rivals[0]?.name;
  if (neverTraded(results)) {
    const meanwhile = rival ? `, while ${rival} returned ${returnText(meanReturn(rivals))}` : "";
    return [`${name} made no trade${meanwhile} ${placeOf(run, results)}.`];
  }
  const plan = isAttributed(run) ? run.plan : undefined;
  const part = plan && plan.decisions < plan.available ? "On the days that the study drew, " : "";
  const beside = rival ? `, ${standing(own, meanReturn(rivals), rival)}` : "";
  const wins = rivals.filter(
    ({ metrics }, at) => results[at]!.metrics.totalReturn > metrics.totalReturn,
  );
  const won =
    rivals.length > 1
      ? `, and beat it in ${wins.length > 0 ? count(wins.length) : "none"} of them`
      : "";
  return [
    `${part}${name} returned ${returnText(own)} ${placeOf(run, results)}${beside}${won}.`,
    costSentence(results, rivals),
    luckSentence(results, rivals),
    benchmarkSentence(run),
    replicatesSentence(results),
  ];
}

function costSentence(accounts: Accounts, rivals: readonly Curve[]): string | false {
  const { kinds, lost } = costsOf(accounts);
  if (Number.isNaN(lost)) return false;
  if (lost === 0) return "It paid no fees or slippage.";
  const gap = meanReturn(rivals) - meanReturn(accounts);
  const whole = gap >= LEVEL && lost > gap ? ", which is more than that gap" : "";
  return `${capitalised(kinds)} cost it ${pointsText(lost)}${whole}.`;
}

/** Over fewer bars, an annualised Sharpe ratio can run into the tens and means nothing. */
const MIN_BARS_FOR_SHARPE = 20;

function luckSentence(accounts: Accounts, rivals: readonly Curve[]): string | false {
  const isShort = accounts.some(({ record }) => record.timeline.length < MIN_BARS_FOR_SHARPE);
  if (rivals.length === 0 || isShort) return false;
  const { value, low, high, verdict } = sharpeGap(accounts, rivals);
  if (verdict === "same") return false;
  const sharpe = mean(accounts.map(({ metrics }) => metrics.sharpe ?? 0));
  const ratios = `Its ${accounts.length > 1 ? "mean " : ""}Sharpe ratio is ${decimal(sharpe)} against ${decimal(sharpe - value)}`;
  if (verdict === "inconclusive") return `${ratios}, a gap that could be luck.`;
  return `${ratios}, a measurable gap on these days (${rangeText({ low, high })}).`;
}

/** The accounts' Sharpe ratio less their rivals', as traded, with whole dates resampled. */
function sharpeGap(accounts: Accounts, rivals: readonly Curve[]) {
  // Resampling a long run bar by bar takes longer than trading it.
  const byDay = accounts.some(({ record }) => record.timeline.length > MAX_BARS_RESAMPLED);
  const dates = accounts.map(({ record: { timeline } }) => {
    const stamps = timeline.time.subarray(1);
    if (timeline.interval < DAY) return byDay ? stamps.map(startOfDay) : stamps;
    return stamps.map((stamp) => startOfDay(wallOf(stamp, timeline.zone)));
  });
  const side = (curves: readonly Curve[]) => ({
    name: curves[0]!.name,
    accounts: accounts.map(({ record: { name, timeline, rules } }, at) => ({
      name,
      timeline,
      replicate: 0,
      returns: returnsOf(curves[at]!.equity, rules.cash),
      dates: dates[at]!,
      failed: undefined,
    })),
  });
  return differencesOf([side(rivals), side(accounts.map(({ record }) => record))])[0]!;
}

function benchmarkSentence({ benchmark, results }: RunResult): string | false {
  const known = results.filter(({ metrics }) => typeof metrics.beta === "number");
  if (!benchmark || known.length === 0) return false;
  const average = (key: "alpha" | "beta") => mean(known.map(({ metrics }) => metrics[key]!));
  return `Against ${benchmark}, its ${known.length > 1 ? "mean " : ""}beta is ${signed(average("beta"))} and its alpha ${returnText(average("alpha"))} a year.`;
}

function replicatesSentence(accounts: Accounts): string | false {
  const returns = (accounts[0]!.replicates ?? []).map((_, at) =>
    meanReturn(accounts.map(({ replicates }) => replicates![at]!)),
  );
  return (
    returns.length > 1 &&
    `That is the first of ${returns.length} replicates, which returned ${returnText(Math.min(...returns))} to ${returnText(Math.max(...returns))}.`
  );
}

/** How many of the team's decisions there were, and how many failed. */
export function decisionCounts(accounts: Accounts) {
  return {
    all: sum(accounts.flatMap(({ decidedBy }) => Object.values(decidedBy))),
    failed: sum(accounts.map(({ decidedBy }) => decidedBy.failed)),
  };
}

export const failedAudits = (accounts: Accounts) =>
  accounts.filter(({ audit }) => audit?.some(({ passed }) => !passed));

/** What went wrong, and so changes how every figure is to be read. */
export function mishapSentences(accounts: Accounts): Sentences {
  const named = (some: Accounts) => listOf([...new Set(some.map(({ symbol }) => symbol))]);
  const { all, failed } = decisionCounts(accounts);
  const ruined = accounts.filter(({ record }) => record.equity.at(-1) === 0);
  const failing = accounts.filter(({ decidedBy }) => decidedBy.failed > 0);
  const where = failing.length < accounts.length ? `, in ${named(failing)},` : ",";
  return [
    ruined.length > 0 && `${named(ruined)} went bankrupt.`,
    failed > 0 &&
      `${count(failed)} of ${counted(all, "decision")} failed${where} and left the position as it was.`,
  ];
}
