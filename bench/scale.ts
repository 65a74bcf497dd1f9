// This checkout beside an earlier, built one: attribution by rules, the import, and a CSV of epochs.
// Run: PYTHON=/a/venv/bin/python npx tsx bench/scale.ts EARLIER_CHECKOUT DATA_FOLDER [SYMBOLS]
// Only this checkout then runs SYMBOLS (default 500) made-up symbols over five years.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { syntheticMarket } from "tradegraph";
import { emptyFolder, folderOf, symbols, timed } from "./scratch.js";

const [earlier, data, count = "500"] = process.argv.slice(2);
if (!earlier || !data) throw new Error("Name an earlier, built checkout and a data folder.");
const checkouts = [resolve(earlier), resolve(".")];

type Timed = Awaited<ReturnType<typeof timed>>;
const cell = ({ seconds, cpu, megabytes }: Timed) =>
  `${seconds.toFixed(2)} s, ${cpu.toFixed(2)} s of CPU, ${megabytes} MB`;
const ratio = (theirs: number, ours: number) => `${(theirs / ours).toFixed(2)}x`;
const row = (...cells: string[]) => console.log(`| ${cells.join(" | ")} |`);
const program = (code: string) => timed(["--input-type=module", "-e", code]);
const built = (checkout: string, file: string) => pathToFileURL(join(checkout, "dist", file)).href;
const attribute = (checkout: string, folder: string, ...flags: string[]) =>
  timed([join(checkout, "dist/cli/main.js"), "attribute", "hivemind", "--data", folder, ...flags]);

async function each<Result>(run: (checkout: string) => Promise<Result>) {
  return [await run(checkouts[0]!), await run(checkouts[1]!)] as const;
}

/** The least of a few tries. */
async function least(times: number, measure: () => Promise<number> | number): Promise<number> {
  let best = Infinity;
  for (let turn = 0; turn < times; turn++) best = Math.min(best, await measure());
  return best;
}

row("Job", "Earlier", "This checkout", "As fast");
row("---", "--:", "--:", "--:");

const runs = await each((checkout) => attribute(checkout, resolve(data), "--json"));
const [theirs, ours] = runs.map(({ output }) =>
  JSON.parse(output).results.map(({ symbol, metrics, attribution }) => [
    symbol,
    metrics.totalReturn,
    attribution.agents.map(({ name, shapley }) => [name, shapley]),
    attribution.coalitions,
  ]),
);
assert.deepEqual(ours, theirs, "Returns, Shapley values or coalitions' scores differ.");
const label = `\`attribute hivemind\`, ${ours.length} symbols, with equal values`;
row(label, ...runs.map(cell), ratio(runs[0].seconds, runs[1].seconds));

const imports = await each((checkout) =>
  least(5, async () => (await program(`import "${built(checkout, "index.js")}"`)).seconds),
);
const seconds = (value: number) => `${value.toFixed(2)} s`;
row("Starting Node and importing the package", ...imports.map(seconds), ratio(...imports));

const { bars } = syntheticMarket({ days: 695, interval: "minute", roundTheClock: true }).prices.get(
  "SYNTH",
)!;
const columns = [bars.time, bars.open!, bars.high!, bars.low!, bars.close, bars.volume!];
const lines = Array.from({ length: 1_000_000 }, (_, bar) => columns.map((all) => all[bar]).join());
const file = join(emptyFolder(), "BTCUSDT.csv");
writeFileSync(file, `time,open,high,low,close,volume\n${lines.splice(0).join("\n")}\n`);
const loads = await each((checkout) =>
  least(3, async () => {
    const { output } = await program(`
      import { loadMarket } from "${built(checkout, "tools/data/load-market.js")}";
      const start = performance.now();
      await loadMarket(${JSON.stringify(file)});
      console.log((performance.now() - start) / 1000);`);
    return Number.parseFloat(output);
  }),
);
row("Loading a million bars with epoch times", ...loads.map(seconds), ratio(...loads));
if (process.env.PYTHON) {
  const code = `
import sys, time, pandas as pd
start = time.perf_counter()
frame = pd.read_csv(sys.argv[1], index_col=0)
frame.index = pd.to_datetime(frame.index, unit="ms")
print(time.perf_counter() - start)`;
  const pandas = await least(3, () =>
    Number(execFileSync(process.env.PYTHON!, ["-c", code, file])),
  );
  row(
    `The same against pandas, which takes ${seconds(pandas)}`,
    ...loads.map((load) => ratio(pandas, load)),
    "",
  );
}

for (const pricesOnly of Number(count) > 0 ? [true, false] : []) {
  const index = folderOf({ days: 1260, symbols: symbols(Number(count)) }, 0, pricesOnly).data;
  const size = `${count} symbols over five years${pricesOnly ? "" : ", with news and filings"}`;
  const own = checkouts[1]!;
  row(
    `\`attribute hivemind --json\`, ${size}`,
    "",
    cell(await attribute(own, index, "--json")),
    "",
  );
  for (const useCase of pricesOnly ? ["attribute", "backtest"] : ["attribute"]) {
    const run = await program(`
      import { ${useCase}, hivemind, writeReport } from "${built(own, "index.js")}";
      await writeReport(await ${useCase}(hivemind(), { data: ${JSON.stringify(index)} }));`);
    row(`\`${useCase}()\` and \`writeReport()\`, ${size}`, "", cell(run), "");
  }
}
