import type { SweepResult } from "../../runs/sweep/run-sweep.js";
import { count, decimal, percent } from "../format.js";
import { CONFIDENCE, isAhead, isSound } from "../sweep-sections.js";
import { returnText } from "./wording.js";

/** A sweep's answer in words, a paragraph each. A dry run has none. */
export function sweepSummary({ variants }: SweepResult): string[] {
  const [best] = variants;
  if (!best) return [];
  const { team, model, account, period, totalReturn, sharpe, deflatedSharpe, baseline } = best;
  if (sharpe === null) return ["No variant has a Sharpe ratio above 0."];
  const name = `${team} by ${model === "rule" ? "rules" : model} on ${account} (${period})`;
  const many = variants.length > 1;
  const ahead = `Of all the variants, ${count(variants.filter(isAhead).length)} had a higher Sharpe ratio than their baseline.`;
  const lead = many ? `The best of ${count(variants.length)} variants is ${name}. It` : name;
  const luck = isSound(best)
    ? `reaches ${count(100 * CONFIDENCE)}%, so luck alone is unlikely to explain it`
    : `is below ${count(100 * CONFIDENCE)}%, so it may well be luck`;
  return [
    `${lead} returned ${returnText(totalReturn)} with a Sharpe ratio of ${decimal(sharpe)}, against its baseline's ${returnText(baseline.totalReturn)} and ${decimal(baseline.sharpe)}.`,
    `Its deflated Sharpe ratio of ${percent(deflatedSharpe)} ${luck}.${many ? ` ${ahead}` : ""}`,
  ];
}
