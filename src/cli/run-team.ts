import { setFlagsFromString } from "node:v8";
import { TradegraphError } from "../errors.js";
import type { Team } from "../graphs/define-team.js";
import { loadTeam } from "../runs/load-team.js";
import { runJson } from "../report/files/run-json.js";
import type { NextRun } from "../report/summary/next-step.js";
import { withSummary } from "../report/summary/summary.js";
import { runText } from "../report/terminal/run-text.js";
import { prepareOut, writeReport } from "../report/write-report.js";
import type { RunOptions } from "../engine/run-options.js";
import type { RunResult } from "../runs/run-result.js";
import { nextCommand } from "./next-command.js";
import { progressBar } from "./progress-bar.js";
import { type QueueFlags, queueOptionsOf } from "./queue-flag.js";
import { type RunFlags, runOptionsOf, teamSettingsOf } from "./run-flags.js";

/** Loads the team, calls a use case under a progress bar, and returns what it gave. */
export async function callWithTeam<Flags extends RunFlags, Result>(
  name: string,
  flags: Flags,
  useCase: (
    team: Team,
    options: ReturnType<typeof runOptionsOf<Flags>> & RunOptions,
  ) => Promise<Result>,
): Promise<Result> {
  const team = await loadTeam(name, teamSettingsOf(flags));
  const bar = progressBar();
  try {
    return await useCase(team, {
      ...runOptionsOf(flags),
      ...queueOptionsOf(flags as QueueFlags, bar),
      onProgress: bar.update,
    });
  } finally {
    bar.clear();
  }
}

/** Waits for a slow reader, so that the text does not pile up. A failure is told by stdout's listener. */
async function print(pieces: Iterable<string>): Promise<void> {
  for (const piece of pieces) {
    if (await new Promise((written) => process.stdout.write(piece, written))) return;
  }
}

/** The same for a use case that gives a run's result, which is then printed and written up. */
export async function runTeam<Flags extends RunFlags>(
  ...[name, flags, useCase]: Parameters<typeof callWithTeam<Flags, RunResult>>
): Promise<void> {
  // V8 would let garbage grow the heap to four times what a large run holds.
  setFlagsFromString("--heap-growing-percent=70");
  const result = await callWithTeam(name, flags, async (team, options) => {
    if (!flags.dryRun) await prepareOut(flags.out);
    return useCase(team, options);
  });
  const commandLine = (next: NextRun) => nextCommand(process.argv.slice(2), name, next);
  if (flags.json) await print(runJson(withSummary(result)));
  console.log(flags.json ? "" : runText(result, { commandLine }));
  if (!result.dryRun) {
    console.error(`\nReport: ${(await writeReport(result, { ...flags, commandLine })).report}`);
  }
  if (result.results.some(({ audit }) => audit?.some(({ passed }) => !passed))) {
    throw new TradegraphError("The audit failed, so these figures cannot be trusted.");
  }
}
