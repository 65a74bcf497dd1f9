import type { Command } from "commander";
import { DEFAULT_OUT, DEFAULT_STORE } from "../../default-paths.js";
import type { SweepOptions } from "../../runs/sweep/sweep-options.js";
import { addModelFlags } from "../model-flags.js";
import { queueOptionsOf } from "../queue-flag.js";
import { queueOption } from "./worker.js";

interface SweepFlags extends SweepOptions {
  timeout?: number;
  out: string;
  json?: boolean;
}

export function addSweepCommand(program: Command): void {
  addModelFlags(program.command("sweep"), [
    "baseUrl",
    "modelParams",
    "flex",
    "concurrency",
    "requestsPerMinute",
    "timeout",
    "maxCalls",
    "maxCost",
    "dryRun",
  ])
    .description("backtest symbols × periods × teams × models × replicates, and compare them")
    .argument("<config>", "a JSON file")
    .addOption(queueOption("run the jobs on this queue's workers"))
    .option("--store <file>", "the SQLite file", DEFAULT_STORE)
    .option("--out <folder>", "where reports go", DEFAULT_OUT)
    .option("--json", "print one JSON document")
    .action(async (config: string, flags: SweepFlags) => {
      const { sweepSections } = await import("../../report/sweep-sections.js");
      const { sweepSummary } = await import("../../report/summary/sweep-sentences.js");
      const { sweepText } = await import("../../report/terminal/sweep-text.js");
      const { prepareOut, writeSections } = await import("../../report/write-report.js");
      if (!flags.dryRun) await prepareOut(flags.out);
      const result = await sweepUnderBar(config, flags);
      console.log(flags.json ? JSON.stringify(result) : sweepText(result));
      if (result.dryRun) return;
      const page = { summary: sweepSummary(result), ...result, sections: sweepSections(result) };
      const { report } = await writeSections(page, flags);
      console.error(`\nReport: ${report}`);
    });
}

async function sweepUnderBar(
  config: string,
  { timeout, out: _out, json: _json, ...flags }: SweepFlags,
) {
  const { sweep } = await import("../../runs/sweep/run-sweep.js");
  const { progressBar } = await import("../progress-bar.js");
  const bar = progressBar();
  return sweep(config, {
    ...flags,
    timeoutMs: timeout && timeout * 1000,
    ...queueOptionsOf(flags, bar),
    onProgress: bar.update,
  }).finally(bar.clear);
}
