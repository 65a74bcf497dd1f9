import { z } from "zod";
import { parseOptions } from "../../parse-options.js";
import { policyNames } from "../../policy.js";
import { defaultMacro } from "./macro-indicators.js";
import { defaultPositionLimits } from "./position-limits.js";
import { defaultProbabilityLimits } from "./prediction.js";
import { defaultThreshold } from "./sideways-threshold.js";
import { defaultSignalTiers } from "./signal-tier.js";

const groups = {
  threshold: defaultThreshold,
  macro: defaultMacro,
  probabilities: defaultProbabilityLimits,
  tiers: defaultSignalTiers,
  limits: defaultPositionLimits,
  /** Advice to the decision agent, not a limit. */
  takeProfit: { gain: 0.15, afterDays: 5 },
  news: { days: 7, halfLifeDays: 3, minImportance: 0, maxArticles: 10 },
  announcements: { days: 7, eventDays: 5, warningFromDay: 10, maxListed: 20 },
  listing: { minDays: 365 },
};
type Groups = typeof groups;

export type ReitsSettings = Groups & { language: string; policy: "default" | "paper" };

export type ReitsOptions = { [Group in keyof Groups]?: Partial<Groups[Group]> } & {
  /** The language that models write their prose in. Default: English. */
  language?: string;
  /** "paper" gives the system as published: forecasts are not calibrated, and their leader is bounded. */
  policy?: ReitsSettings["policy"];
};

/** Infinity switches a limit off. NaN would do so too, without a word. */
const amount = z.custom((value) => typeof value === "number" && value >= 0, "expected 0 or more");

const groupSchema = (defaults: object) =>
  z
    .strictObject(
      Object.fromEntries(
        Object.entries(defaults).map(([name, usual]) => [
          name,
          (Array.isArray(usual) ? z.array(z.unknown()) : amount).default(usual),
        ]),
      ),
    )
    .prefault({});

const reitsOptions = z.strictObject({
  ...Object.fromEntries(Object.entries(groups).map(([name, group]) => [name, groupSchema(group)])),
  language: z.string().default("English"),
  policy: z.enum(policyNames).default("default"),
});

export const reitsSettings = (options: ReitsOptions = {}) =>
  parseOptions("The REITs team", reitsOptions, options) as ReitsSettings;
