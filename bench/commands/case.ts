import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { startModelServer } from "../../test/support/model-server.js";
import { folderOf, symbols, type Timing, timed } from "../scratch.js";

/** One job, as a command's words and as an expression in which `t` is the package. */
export interface Job extends Timing {
  cli: string[];
  api?: string;
}

export interface Case {
  /** It begins with the command. */
  name: string;
  size?: [usual: number, unit: string];
  /** Called for each timed process. */
  make: (size: number) => Job | Promise<Job>;
  /** What this machine would need to run it. */
  lacks?: string | false;
  /** Whether Python does the work, so that Node's memory says nothing. */
  inPython?: boolean;
}

export const MAIN = resolve("dist/cli/main.js");
export const WARM_UP_DAYS = 150;
export const MINUTES = { interval: "minute", roundTheClock: true } as const;

export const json = JSON.stringify;
export const built = (file: string) => json(pathToFileURL(`dist/${file}.js`).href);
export const apiProgram = (api: string) => [
  "--input-type=module",
  "-e",
  `import * as t from ${built("index")}; await ${api};`,
];

export const modelServer = await startModelServer();
export const byModel = { model: "ollama:x", baseUrl: modelServer.url };
/** Run at the end, the last first. */
export const closers: (() => unknown)[] = [() => modelServer.close()];

export function remembered<Args extends unknown[], Value>(make: (...args: Args) => Value) {
  const made = new Map<string, Value>();
  return (...args: Args) =>
    made.get(json(args)) ?? made.set(json(args), make(...args)).get(json(args))!;
}

export const dataFolder = remembered(folderOf);
export const daily = (days: number, count = 1) =>
  dataFolder({ days, symbols: symbols(count) }, WARM_UP_DAYS);

/** An API's options as its command's flags. */
export const flagsOf = (options: object) =>
  Object.entries(options).flatMap(([name, value]) => {
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    return value === true
      ? [flag]
      : [flag, name === "now" ? new Date(value).toISOString() : `${value}`];
  });

const CALLS = { check: "checkLookAhead", paper: "paperStep" };

/** A command that takes a team. */
export function teamJob(command: string, team: string, { data, from }, extra = {}): Job {
  const options = { data, from, ...extra };
  const loading = `t.loadTeam("${team}")`;
  const subject = command === "check" ? `() => ${loading}` : `await ${loading}`;
  return {
    cli: [command, team, ...flagsOf(options)],
    api: `t.${CALLS[command] ?? command}(${subject}, ${json(options)})`,
  };
}

/** The folder that a command leaves, for others to start from. */
export const after = async ({ cli, seed }: Job) => (await timed([MAIN, ...cli], { seed })).cwd;
