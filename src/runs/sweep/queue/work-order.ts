import { createRequire } from "node:module";
import { z } from "zod";
import { InputError } from "../../../errors.js";
import { fingerprint } from "../../../fingerprint.js";
import type { TeamSpec } from "../../../graphs/team.js";
import type { TeamSource } from "../../../graphs/team-source.js";
import type { Limits } from "../../../models/limits/budget.js";
import { loadTeam } from "../../load-team.js";
import { checkModels } from "../check-models.js";
import { isModule, type SweepPlan } from "../plan-sweep.js";
import { type CheckedConfig, checkConfig } from "../sweep-config.js";
import type { Job, SweepInputs } from "../sweep-job.js";
import type { SweepOptions, WorkerOptions } from "../sweep-options.js";
import { moduleDigest } from "../../module-digest.js";
import type { WorkKind } from "./posted-work.js";

/**
 * What workers are told of a sweep. Base URLs and team modules appear only as hashes, so an order
 * can pick among those that a worker's operator named, and can name none of its own.
 */
export interface WorkOrder {
  readonly versions: string;
  readonly config: CheckedConfig;
  readonly teams: readonly TeamOrder[];
  readonly endpoints: string;
  readonly limits: Limits & Pick<SweepOptions, "timeoutMs" | "retryDelayMs">;
  readonly jobs: readonly Job[];
}

export interface TeamOrder {
  readonly name: string;
  /** The digest of its files, unless it is prebuilt. */
  readonly module?: string;
  readonly shape: string;
  readonly settings?: TeamSource["settings"];
}

export async function writeOrder(plan: SweepPlan, options: SweepOptions): Promise<WorkOrder> {
  const { config, modules, jobs } = plan;
  const { maxCalls, maxCost, requestsPerMinute, timeoutMs, retryDelayMs } = options;
  const teams = [...plan.teams].map(async ([name, team]) => {
    const file = modules.get(name);
    return { name, module: file && (await moduleDigest(file)), shape: shapeOf(team) };
  });
  return {
    versions: versions(),
    config: withUrls(config, urlDigest),
    teams: await Promise.all(teams),
    endpoints: fingerprint(await checkModels(plan, { ...config, dryRun: true })),
    limits: { maxCalls, maxCost, requestsPerMinute, timeoutMs, retryDelayMs },
    jobs,
  };
}

/** The order's config and teams on this machine. Refuses if its results could differ from another's. */
export async function acceptOrder(
  order: WorkOrder,
  { teams: files = [], allowUrls = [] }: WorkerOptions,
): Promise<Omit<SweepInputs, "market">> {
  requireVersions(order.versions, "sweep");
  const config = withUrls(checkConfig(order.config, "The order"), (digest, owner) =>
    allowedUrl(allowUrls, digest, owner),
  );

  const teams = new Map<string, TeamSpec>();
  for (const team of order.teams) teams.set(team.name, await acceptTeam(team, files, "sweep"));

  const needs = { ...config, maxCost: order.limits.maxCost };
  if (fingerprint(await checkModels({ config, teams }, needs)) !== order.endpoints) {
    throw new InputError(
      "Its models are not the sweep's. Give OPENAI_BASE_URL, and each such variable, one value on every machine, or none.",
    );
  }
  return { config, teams };
}

/** The team, from among those prebuilt and the modules that the worker was started with. */
export async function acceptTeam(
  { name, module, shape, settings }: TeamOrder,
  files: readonly string[],
  owner: WorkKind,
): Promise<TeamSpec> {
  const digests = await Promise.all(files.map(moduleDigest));
  const source = isModule(name) ? files[digests.indexOf(module!)] : name;
  if (!source) {
    throw new InputError(
      `It has no exact copy of ${name} and the files that this imports. Copy them, and start it with --team.`,
    );
  }
  // Nothing else, so that an order names no address.
  const team = await loadTeam(source, { language: settings?.language, policy: settings?.policy });
  if (shapeOf(team) === shape) return team;
  throw new InputError(`${name} has other agents, prompts or rules there than in the ${owner}.`);
}

export function requireVersions(theirs: string, owner: string): void {
  if (theirs === versions()) return;
  throw new InputError(`It runs ${versions()}, and the ${owner} ${theirs}. Match them.`);
}

export function allowedUrl(allowUrls: readonly string[], digest: string, owner: string): string {
  const url = allowUrls.find((allowed) => urlDigest(allowed) === digest);
  if (url) return url;
  throw new InputError(
    `It may not send its keys to the base URL of ${owner}. Start it with --allow-url and that URL.`,
  );
}

/** Node's mathematics and zod's JSON Schemas both change between releases. */
export function versions(): string {
  const { version } = createRequire(import.meta.url)("../../../../package.json");
  const { major, minor } = z.core.version;
  return `tradegraph ${version} with zod ${major}.${minor} on Node ${parseInt(process.versions.node)}`;
}

export function shapeOf({ agents, accounts, clock, rules }: TeamSpec): string {
  const members = agents.map(({ name, reads, prompt }) => [name, reads, prompt]);
  return fingerprint([members, accounts, clock, rules]);
}

export const urlDigest = (url: string) => fingerprint(url.replace(/\/$/, ""));

function withUrls(config: CheckedConfig, swap: (url: string, owner: string) => string) {
  const models = config.models.map((model) => ({
    ...model,
    baseUrl: model.baseUrl && swap(model.baseUrl, model.name),
  }));
  return { ...config, models, baseUrl: config.baseUrl && swap(config.baseUrl, "the sweep") };
}
