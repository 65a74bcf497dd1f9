import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError, messageOf, TradegraphError } from "../errors.js";
import type { Team } from "../graphs/define-team.js";
import { withSource } from "../graphs/team-source.js";
import { moduleDigest } from "./module-digest.js";

export interface TeamSettings {
  /** For the FinAgent teams: the URLs of pools that run elsewhere, by pool. */
  pools?: Record<string, string[]>;
  /** For `reits`: the language of its agents' prose. */
  language?: string;
  /** "paper" gives a published system as published. */
  policy?: "default" | "paper";
}

const baselines = () => import("../graphs/prebuilt/baselines.js");

const prebuilt = new Map<string, (settings: TeamSettings) => Promise<Team>>([
  [
    "hivemind",
    async ({ policy }) => (await import("../graphs/prebuilt/hivemind.js")).hivemind({ policy }),
  ],
  [
    "reits",
    async ({ language, policy }) =>
      (await import("../graphs/prebuilt/reits.js")).reits({ language, policy }),
  ],
  [
    "finagent-stocks",
    async ({ pools, policy }) =>
      (await import("../graphs/prebuilt/finagent-stocks.js")).finagentStocks({ pools, policy }),
  ],
  [
    "finagent-btc",
    async ({ pools, policy }) =>
      (await import("../graphs/prebuilt/finagent-btc.js")).finagentBtc({ pools, policy }),
  ],
  ["fund", async () => (await import("../graphs/prebuilt/fund.js")).fund()],
  [
    "debate",
    async ({ policy }) => (await import("../graphs/prebuilt/debate.js")).debate({ policy }),
  ],
  ["buy-and-hold", async () => (await baselines()).buyAndHold()],
  ["equal-weight", async () => (await baselines()).equalWeight()],
  ["macd", async () => (await baselines()).macd()],
  ["sma", async () => (await baselines()).sma()],
]);

export const prebuiltTeams = [...prebuilt.keys()];

/** A prebuilt team by name, or the team that a .ts or .js module exports. */
export async function loadTeam(name: string, settings: TeamSettings = {}): Promise<Team> {
  const team = await teamNamed(name, settings);
  if (prebuilt.has(name.toLowerCase())) {
    const { language, policy, pools } = settings;
    return pools ? team : withSource(team, { name, settings: { language, policy } });
  }
  const digest = await moduleDigest(name).catch(() => undefined);
  return digest ? withSource(team, { name: resolve(name), settings: {}, digest }) : team;
}

async function teamNamed(name: string, settings: TeamSettings): Promise<Team> {
  const build = prebuilt.get(name.toLowerCase());
  if (build) return build(settings);
  if (!/\.[cm]?[jt]s$/.test(name)) {
    throw new InputError(
      `There is no team "${name}". Use ${prebuiltTeams.join(", ")}, or the path of your own .ts or .js module.`,
    );
  }
  if (!existsSync(name)) throw new InputError(`There is no file ${name}.`);
  const exported = await exportsOf(name).catch((error: unknown) => {
    if (error instanceof TradegraphError) throw error;
    throw new InputError(`${name} could not be loaded: ${messageOf(error)}`, { cause: error });
  });
  const all = [...new Set(Object.values(exported).filter(isTeam))];
  const teams = isTeam(exported.default) ? [exported.default] : all;
  if (teams.length === 1) return teams[0]!;
  const message = `${name} exports ${teams.length} teams. End it with \`export default defineTeam({ ... })\`.`;
  throw teams.length === 0 ? new NoTeamError(message, name, exported) : new InputError(message);
}

/** It holds the module's exports, for the commands that also take a graph. */
export class NoTeamError extends InputError {
  constructor(
    message: string,
    readonly path: string,
    readonly exported: Record<string, unknown>,
  ) {
    super(message);
  }
}

async function exportsOf(path: string): Promise<Record<string, unknown>> {
  const exported = await importModule(path);
  const main = typeof exported.default === "function" ? await exported.default() : exported.default;
  return { ...exported, default: main };
}

/** The module gets this copy of the package, so it also loads from a folder with nothing installed. */
async function importModule(path: string): Promise<Record<string, unknown>> {
  const { createJiti } = await import("jiti");
  const entry = (file: string) => fileURLToPath(new URL(`../${file}.js`, import.meta.url));
  const alias = {
    "tradegraph/prompts": entry("prompts/index"),
    "tradegraph/shapley": entry("shapley/index"),
    "tradegraph/testing": entry("testing/index"),
    tradegraph: entry("index"),
    zod: dirname(createRequire(import.meta.url).resolve("zod/package.json")),
  };
  const jiti = createJiti(import.meta.url, { alias, interopDefault: false, moduleCache: false });
  // Evaluated anew each time, so that no state carries over from one run to the next.
  const settings = { filename: resolve(path), async: true, forceTranspile: true };
  return (await jiti.evalModule(readFileSync(path, "utf8"), settings)) as Record<string, unknown>;
}

function isTeam(value: unknown): value is Team {
  return typeof value === "object" && value !== null && "agents" in value && "compile" in value;
}
