// What the benchmarks of whole commands share: data folders, and timed processes in empty folders.
import { spawn } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { toCsv } from "../src/to-csv.js";
import { type SyntheticOptions, syntheticMarket } from "../src/tools/data/synthetic-market.js";
import { isoInZone } from "../src/tools/data/zoned-time.js";

const scratch = mkdtempSync(join(tmpdir(), "tradegraph-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export const emptyFolder = () => mkdtempSync(join(scratch, "run-"));
export const symbols = (count: number) => Array.from({ length: count }, (_, i) => `S${i}`);

/** A synthetic market written as a data folder, and the date that leaves `warmUp` days before it. */
export function folderOf(options: SyntheticOptions, warmUp = 0, pricesOnly = false) {
  const market = syntheticMarket({ start: "2010-01-04", ...options, days: options.days! + warmUp });
  const data = mkdtempSync(join(scratch, "data-"));
  const write = (name, rows) => writeFileSync(join(data, name), toCsv(Object.keys(rows[0]), rows));
  const instant = (time) => new Date(time).toISOString();
  mkdirSync(join(data, "prices"));
  let dates: string[] = [];
  for (const { symbol, bars, zone } of market.prices.values()) {
    const times = Array.from(bars.time, (time) => isoInZone(time, zone));
    const columns = ["open", "high", "low", "close", "volume"];
    const rowAt = (time, row) => ({
      time,
      ...Object.fromEntries(columns.map((name) => [name, +bars[name][row].toFixed(4)])),
    });
    write(`prices/${symbol}.csv`, times.map(rowAt));
    dates = [...new Set(times.map((time) => time.slice(0, 10)))];
  }
  const folder = { data, from: dates[warmUp]!, last: dates.at(-1)! };
  if (pricesOnly) return folder;
  write(
    "news.csv",
    market.news.map(({ knownAt, symbol, title, sentiment }) => ({
      time: instant(knownAt),
      symbol,
      title,
      sentiment,
    })),
  );
  if (market.filings.length > 0) {
    const rowOf = ({ knownAt, symbol, periodEnd, figures }) => ({
      symbol,
      period_end: periodEnd,
      available_date: instant(knownAt),
      ...figures,
    });
    write("fundamentals.csv", market.filings.map(rowOf));
  }
  return folder;
}

// Linux counts the parent's memory at the fork in maxRSS, and not in VmHWM.
const PROBE = `
import fs from "node:fs";
process.on("exit", () => {
  const usage = process.resourceUsage();
  if (process.platform === "linux") {
    usage.maxRSS = Number(/VmHWM:\\s*(\\d+)/.exec(fs.readFileSync("/proc/self/status", "utf8"))[1]);
  }
  fs.writeFileSync("usage.json", JSON.stringify(usage));
});
process.on("SIGTERM", () => process.listenerCount("SIGTERM") === 1 && process.exit(0));`;

export interface Timing {
  /** A folder to start from a copy of. Default: an empty one. */
  seed?: string;
  /** For a server: what it is sent, and the output at which it is stopped. */
  input?: string;
  until?: RegExp;
  /** Runs once that output has come, and before the server is stopped. */
  client?: (output: RegExpExecArray) => Promise<unknown>;
}

/** Runs Node, with a preload that notes its CPU time and peak memory as it exits. */
export async function timed(args: string[], { seed, input = "", until, client }: Timing = {}) {
  const cwd = emptyFolder();
  if (seed) cpSync(seed, cwd, { recursive: true });
  const probe = `data:text/javascript,${encodeURIComponent(PROBE)}`;
  const start = performance.now();
  const child = spawn(process.execPath, ["--import", probe, ...args], { cwd });
  child.stdin.write(input);
  let [output, errors] = ["", ""];
  let stopping: Promise<unknown> | undefined;
  const watch = () => {
    const match = !stopping && until?.exec(output + errors);
    if (match) stopping = Promise.resolve(client?.(match)).finally(() => child.kill());
    stopping?.catch(() => {});
  };
  child.stdout.on("data", (text) => ((output += text), watch()));
  child.stderr.on("data", (text) => ((errors += text), watch()));
  const code = await new Promise((exited) => child.on("close", exited));
  const seconds = (performance.now() - start) / 1000;
  await stopping;
  if (code !== 0 || (until && !stopping)) throw new Error(`${args.join(" ")}\n${errors}`);
  const usage = JSON.parse(readFileSync(join(cwd, "usage.json"), "utf8"));
  const cpu = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  return { seconds, cpu, megabytes: Math.round(usage.maxRSS / 1024), output, cwd };
}
