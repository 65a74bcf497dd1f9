import { basename, relative } from "node:path";
import { Command } from "commander";
import { SECRET_NAME } from "../models/providers/secrets.js";
import type { NextRun } from "../report/summary/next-step.js";
import { addRunFlags } from "./run-flags.js";

/** The command that was typed, changed into the run that a summary suggests. */
export function nextCommand(typed: readonly string[], team: string, next: NextRun): string {
  const [verb, ...words] = typed;
  const changes = Object.entries(next.options ?? {}).map(([name, value]) => ({
    flag: `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`,
    value,
  }));
  const known = addRunFlags(new Command());
  for (const { flag, value } of changes) {
    if (value === undefined || typeof value === "number") known.option(`${flag} <value>`);
  }
  const isSameCommand = next.command === verb;
  const isKept = (flag: string) =>
    next.command === "prompts"
      ? flag === "--store"
      : flag !== "--json" && !changes.some((change) => change.flag === flag);

  const kept = next.command === "prompts" || isSameCommand ? [] : [team, next.rival ?? []].flat();
  for (let at = 0; at < words.length; at++) {
    const word = words[at]!;
    const option = known.options.find(({ long }) => long === word.split("=")[0]);
    const taken = option?.required && !word.includes("=") ? [word, words[++at]!] : [word];
    // Another command takes only the flags that all runs share.
    if (option ? isKept(option.long!) : isSameCommand) kept.push(...taken);
  }
  const added = changes.flatMap(({ flag, value }) =>
    value ? (value === true ? [flag] : [flag, String(value)]) : [],
  );
  const isLimited = kept.some((word) => /^--max-cost(=|$)/.test(word));
  if (next.maxCost && !isLimited) added.push("--max-cost", String(next.maxCost));
  return commandLine(next.command, ...kept, ...added);
}

/** A command of this program, as the user would type it. */
export const commandLine = (...words: string[]) =>
  [...programWords(), ...words].map(withoutSecrets).map(quoted).join(" ");

/** How this program was started, so that the same shell can start it again. */
function programWords(): string[] {
  const script = process.argv[1]!;
  if (basename(script) === "tradegraph") {
    return process.env.npm_command ? ["npx", "tradegraph"] : ["tradegraph"];
  }
  const near = relative(".", script);
  return ["node", near.startsWith("..") ? script : near];
}

/** The command goes into a page that gets shared. A key may lie in a URL, or be a model's parameter. */
function withoutSecrets(word: string): string {
  const [named, name] = /^(?:--model-param=)?([\w.-]+)=/.exec(word) ?? [];
  const nested = word.match(/[^"]+(?="\s*:)/g) ?? [];
  if (name && [name, ...nested].some((each) => SECRET_NAME.test(each))) return `${named}KEY`;
  return word
    .replace(/(?<=:\/\/)[^/]*@/, "LOGIN@")
    .replace(/(?<=:\/\/[^?]*)\?.*/, "?QUERY")
    .replace(/(?<=:\/\/[^,]*\/)[^/?,]{20,}/g, "TOKEN");
}

function quoted(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return process.platform === "win32" ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`;
}
