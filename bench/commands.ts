// Every command and its API call, at a usual size and at ten times that: seconds and peak memory.
// Each runs in a new process, on files made here. Name commands as arguments to time only those,
// and add --usual to leave out the larger size. The queue's commands need redis-server, and
// `finetune train` and `finetune serve` need TRADEGRAPH_PYTHON: a Python with recipe/requirements.txt.
import assert from "node:assert/strict";
import type { Command } from "commander";
import { createProgram } from "../src/cli/program.js";
import { apiProgram, type Case, closers, MAIN } from "./commands/case.js";
import { dataCases } from "./commands/data-cases.js";
import { finetuneCases } from "./commands/finetune-cases.js";
import { graphCases } from "./commands/graph-cases.js";
import { paperCases } from "./commands/paper-cases.js";
import { serverCases } from "./commands/server-cases.js";
import { storeCases } from "./commands/store-cases.js";
import { teamCases } from "./commands/team-cases.js";
import { timed } from "./scratch.js";

const cases = [
  teamCases,
  graphCases,
  paperCases,
  storeCases,
  dataCases,
  serverCases,
  finetuneCases,
].flat();

const commandsOf = ({ commands }: Command): string[] =>
  commands.flatMap((command) =>
    command.commands.length > 0
      ? commandsOf(command).map((name) => `${command.name()} ${name}`)
      : command.name(),
  );
const untimed = commandsOf(createProgram()).filter(
  (command) => !cases.some(({ name }) => new RegExp(`^${command}\\b`).test(name)),
);
assert.deepEqual(untimed, [], "These commands have no case.");

async function cell({ make, inPython }: Case, size: number, way: "cli" | "api"): Promise<string> {
  const { cli, api, ...timing } = await make(size);
  if (way === "api" && !api) return "";
  const args = way === "cli" ? [MAIN, ...cli] : apiProgram(api!);
  const { seconds, megabytes, output } = await timed(args, timing);
  if (output.includes('"isError":true')) throw new Error(output);
  return `${seconds.toFixed(seconds < 1 ? 2 : 1)} s${inPython ? "" : `, ${megabytes} MB`}`;
}

const words = process.argv.slice(2).filter((word) => word !== "--usual");
const scales = process.argv.includes("--usual") ? [1] : [1, 10];
const isWanted = ({ name }: Case) =>
  words.length === 0 || words.some((word) => name.includes(word));

console.log(
  "| Command | Usual size | CLI | API | CLI, 10x | API, 10x |\n|---|---|--:|--:|--:|--:|",
);
try {
  for (const each of cases.filter(isWanted)) {
    const [usual, unit] = each.size ?? [];
    const cells: string[] = [];
    if (each.lacks) cells.push(`skipped: needs ${each.lacks}`);
    else {
      for (const size of usual ? scales.map((scale) => scale * usual) : [0]) {
        cells.push(await cell(each, size, "cli"), await cell(each, size, "api"));
      }
    }
    const row = [`\`${each.name}\``, usual ? `${usual} ${unit}` : "", ...cells, "", "", ""];
    console.log(`| ${row.slice(0, 6).join(" | ")} |`);
  }
} finally {
  for (const close of closers.reverse()) await close();
}
