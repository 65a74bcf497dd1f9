import { z } from "zod";
import { fingerprint } from "../../fingerprint.js";
import { policyNames } from "../../policy.js";
import { instant, type Lesson, lessonSchema, MAX_LESSONS, promptWith } from "./lesson.js";

/** One agent in one setting. What was learned in a scope is used on its symbols alone. */
export const scopeSchema = z.object({
  team: z.string(),
  agent: z.string(),
  /** The symbols of all the accounts that it was learned on, sorted. */
  symbols: z.array(z.string()),
  /** The length of a bar in milliseconds, or 0 for a graph's prompt. */
  interval: z.number(),
  /** Which synthetic market, or null for real prices from any source. */
  synthetic: z.string().nullable(),
  policy: z.enum(policyNames),
  /** Null where the agent runs its rule. */
  model: z.string().nullable(),
  masked: z.boolean(),
  /** As declared, with no lessons. */
  prompt: z.string().nullable(),
});
export type Scope = z.infer<typeof scopeSchema>;

const measurementSchema = z.object({
  /**
   * `calls`: the correlation of an agent's calls with later returns. `shapley`: its share of the
   * Sharpe ratio. `training`: the share of training tests passed, less the share failed.
   * `rule swap`: the team's Sharpe ratio less that with the agent's rule in its place.
   * `left out`: the team's Sharpe ratio less that without the agent.
   * `sharpe`: the team's Sharpe ratio. In a trial it is the edit's value less its parent's.
   * `score`: the rise in a graph's mean score on held-out inputs.
   */
  measure: z.enum(["calls", "shapley", "rule swap", "left out", "training", "sharpe", "score"]),
  value: z.number(),
  /** A 90% interval. The paper's policy has none. */
  low: z.number().nullable(),
  high: z.number().nullable(),
});
export type Measurement = z.infer<typeof measurementSchema>;

const trialSchema = z.object({
  /** `shadow`: the edit runs beside the team. `watch`: it is in force, and its parent runs beside. */
  stage: z.enum(["shadow", "watch"]),
  from: instant,
  /** When it ended, or was last looked at. */
  to: instant,
  decisions: z.int(),
  outcome: z.enum([
    "running",
    "restarted",
    "promoted",
    "declined",
    "worse",
    "inconclusive",
    "constant",
    "no effect",
    "unusable",
    "overtaken",
    "kept",
    "rolled back",
  ]),
  /** What it was judged on. Null while it is too short to measure. */
  effect: measurementSchema.nullable(),
  /** The change in the team's Sharpe ratio. */
  sharpe: measurementSchema.nullable(),
  /** In shadow: the highest e-value of the edit's lead, and what promotion takes. */
  evidence: z.object({ value: z.number(), needed: z.number() }).optional(),
});
export type Trial = z.infer<typeof trialSchema>;

export const versionSchema = z.object({
  id: z.string(),
  agent: z.string(),
  /** Null for the agent as declared, and so is `createdAt`. */
  parent: z.string().nullable(),
  createdAt: instant.nullable(),
  lessons: z.array(lessonSchema).max(MAX_LESSONS),
  /** The whole text. Null for an agent that has only a rule. */
  prompt: z.string().nullable(),
  /** The measurement for which the agent was chosen. */
  score: measurementSchema.nullable(),
  trials: z.array(trialSchema),
});
export type PromptVersion = z.infer<typeof versionSchema>;

export const changeSchema = z.object({
  agent: z.string(),
  version: z.string(),
  /** Decisions at this instant and after it use the version. */
  effectiveAt: instant,
  reason: z.enum(["inherited", "edited", "promoted", "rolled back"]),
});
export type PromptChange = z.infer<typeof changeSchema>;

/** Ids follow from content, so that a replay gives the same ones. */
const idOf = (content: unknown) => fingerprint(content).slice(0, 12);

/** The agent as declared. Its id also names the scope. */
export function baseVersion(scope: Scope): PromptVersion {
  const { agent, prompt } = scope;
  const unedited = { parent: null, createdAt: null, lessons: [], score: null, trials: [] };
  return { id: idOf(scope), agent, prompt, ...unedited };
}

export function editedVersion(
  scope: Scope,
  edit: { parent: string; createdAt: string; lessons: Lesson[]; score: Measurement | null },
): PromptVersion {
  const { parent, createdAt, lessons } = edit;
  const prompt = scope.prompt === null ? null : promptWith(scope.prompt, lessons);
  return {
    id: idOf([parent, createdAt, lessons]),
    agent: scope.agent,
    prompt,
    ...edit,
    trials: [],
  };
}

/** A graph's prompt has no market, and its edits are whole texts, with no lessons. */
export const isOfGraph = ({ interval }: Scope) => interval === 0;

export function rewrittenVersion(
  { agent }: Scope,
  edit: { parent: string; createdAt: string; prompt: string },
): PromptVersion {
  const id = idOf([edit.parent, edit.prompt]);
  return { id, agent, ...edit, lessons: [], score: null, trials: [] };
}

/** How its trials ended, in a word. An edit early in its watch stands as promoted. */
export function outcomeOf({ trials }: PromptVersion): string | undefined {
  return (trials.findLast(hasVerdict) ?? trials.at(-1))?.outcome;
}

export const hasVerdict = ({ outcome }: Trial) => outcome !== "running" && outcome !== "restarted";
