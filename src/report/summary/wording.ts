import type { Measurement } from "../../prompts/store/prompt-version.js";
import { count, signed } from "../format.js";

/** Sentences, of which those that do not apply are left out. */
export type Sentences = readonly (string | false | undefined)[];

/** Returns closer than this round to the same figure. */
export const LEVEL = 0.0005;
const MAX_NAMED = 6;
const list = new Intl.ListFormat("en-GB");
const onePlace = new Intl.NumberFormat("en-US", {
  minimumFractionDigits: 1,
  maximumFractionDigits: 1,
  signDisplay: "exceptZero",
});

export function listOf(names: readonly string[]): string {
  const more = names.length - MAX_NAMED + 1;
  return list.format(more > 1 ? [...names.slice(0, MAX_NAMED - 1), `${more} more`] : names);
}

export const capitalised = (text: string) => text[0]!.toUpperCase() + text.slice(1);

export const counted = (amount: number, thing: string) =>
  `${count(amount)} ${thing}${amount === 1 ? "" : "s"}`;

export const rough = (amount: number) => Number(amount.toPrecision(2));

export const returnText = (fraction: number) => `${onePlace.format(100 * fraction)}%`;

/** The size of a difference between two returns. */
export function pointsText(difference: number): string {
  const size = onePlace.format(100 * Math.abs(difference)).replace("+", "");
  return size === "0.0" ? "under 0.1 points" : `${size} points`;
}

export function standing(own: number, rival: number, name: string): string {
  if (Math.abs(own - rival) < LEVEL) return `level with ${name}`;
  return `${pointsText(own - rival)} ${own > rival ? "ahead of" : "behind"} ${name} (${returnText(rival)})`;
}

export const measureNames: Record<Measurement["measure"], string> = {
  calls: "correlation of calls with later returns",
  shapley: "Shapley value",
  "rule swap": "Sharpe ratio over that of its rule",
  training: "share of training tests passed, less the share failed",
  score: "mean score",
  "left out": "Sharpe ratio over that of the team without it",
  sharpe: "Sharpe ratio",
};

export const rangeText = ({ low, high }: { low: number; high: number }, level = 0.9) =>
  `${count(100 * level)}% interval ${signed(low)} to ${signed(high)}`;
