import { randomUUID } from "node:crypto";
import { z } from "zod";
import { parseOptions } from "../../parse-options.js";
import { policyNames } from "../../policy.js";
import type { MarketView } from "../../tools/data/market-view.js";
import { type PoolServices, poolOptions } from "../connect-pools.js";
import type { Orchestrator } from "../orchestration/orchestrator.js";

/** The options that both FinAgent teams take. */
export const teamOptions = poolOptions.extend({
  /** "paper" behaves as published, where the default departs from that on purpose. */
  policy: z.enum(policyNames).default("default"),
  /** What the planner is asked to achieve. */
  goal: z.string().max(4000).default("steady returns after costs, with shallow drawdowns."),
});

/** Checked options, with an `id` that stands for them in the keys of a run's memo. */
export function teamSettings<Settings>(team: string, schema: z.ZodType<Settings>, options: object) {
  return { ...parseOptions(team, schema, options), id: randomUUID() };
}

export type PoolTeamSettings = z.output<typeof teamOptions> & { id: string };

/** What a plan is built from, at one decision time. */
export interface PlanContext<Settings> {
  readonly view: MarketView;
  readonly services: PoolServices;
  readonly settings: Settings;
  readonly orchestrator: Orchestrator;
}
