import { execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { nextCommand } from "../../src/cli/next-command.js";
import {
  attribute,
  backtest,
  buyAndHold,
  compare,
  defineAgent,
  defineTeam,
  equalWeight,
  hivemind,
  macd,
  optimize,
  runText,
  sma,
  syntheticMarket,
} from "../../src/index.js";
import { summaryOf } from "../../src/report/summary/summary.js";
import { returnBeforeCosts } from "../../src/report/summary/trading-costs.js";
import { FREE, priceFile } from "../support/price-files.js";
import { runCli, scratchFolder } from "../support/run-cli.js";
import { simulatedTeam } from "../support/simulated-team.js";
import { load } from "../tools/data/data-files.js";
import { echoModel, echoTeam, marketWithHeadline } from "./echo-team.js";

const store = ":memory:";
const answerOf = (run) => summaryOf(run).paragraphs.join(" ");
const symbols = (count) => Array.from({ length: count }, (_, at) => `S${at}`);

function always(action: string) {
  const output = z.object({ action: z.enum(["long", "flat", "short"]) });
  const agent = defineAgent({ name: "trader", output, rule: () => ({ action }) });
  return defineTeam({
    name: action,
    agents: [agent],
    decision: agent,
    rules: { allowShort: true },
  });
}
const prices = (close) => load({ "prices/ACME.csv": priceFile({ close }) });

describe("the result", () => {
  test("is set against the baseline, in figures that can be checked by hand", async () => {
    const data = await prices([100, 100, 110, 120]);
    const of = async (team) => answerOf(await backtest(team, { store, data, rules: FREE }));

    expect(await of(always("short"))).toMatch(
      /^short returned -20.0% on ACME, 40.0 points behind buy-and-hold \(\+20.0%\)\. It paid no fees/,
    );
    expect(await of(always("long"))).toMatch(
      /^long returned \+20.0% on ACME, level with buy-and-hold\./,
    );
    expect(await of(always("flat"))).toBe(
      "flat made no trade, while buy-and-hold returned +20.0% on ACME.",
    );
    expect(await of(buyAndHold())).toBe(
      "buy-and-hold returned +20.0% on ACME. It paid no fees or slippage.",
    );
  });

  test.each(["next-open", "close"])(
    "without costs is what a free run returns, with %s fills",
    async (fill) => {
      const data = syntheticMarket({ seed: 4 });
      const run = async (rules) =>
        (await backtest(macd(), { store, data, rules: { fill, ...rules } })).results[0];
      const free = (await run(FREE)).metrics.totalReturn;
      for (const rules of [{ fee: 0.01 }, { fee: 0, slippage: 0.005, spread: 0.004 }]) {
        const { record, metrics } = await run(rules);
        expect(free - metrics.totalReturn).toBeGreaterThan(0.1);
        expect(returnBeforeCosts(record)).toBeCloseTo(free, 2);
      }
    },
  );

  test("names a bankruptcy, failed decisions and a failed audit", async () => {
    const data = await prices([100, 100, 150, 215, 230]);
    expect(answerOf(await backtest(always("short"), { store, data }))).toMatch(
      /-100.0%.*ACME went bankrupt/,
    );

    const options = { store, data: marketWithHeadline(), retryDelayMs: 1 };
    const failing = await backtest(echoTeam(), { ...options, model: echoModel(["2023-01-1"]) });
    expect(answerOf(failing)).toContain("8 of 30 decisions failed");
    expect(summaryOf(failing).next).toContain("run it again");

    const audit = () => [{ check: "fills", passed: false, detail: "One is missing." }];
    const unsound = await backtest(
      { ...echoTeam(), audit },
      { store, data: marketWithHeadline(["A", "B"]) },
    );
    expect(runText(unsound)).toMatch(
      /^The audit failed for A and B[^]*Audit of B[^]*One is missing/,
    );
  });

  test("of many accounts is one answer, and a line for each", async () => {
    const data = syntheticMarket({ symbols: symbols(22), days: 80 });
    const run = await backtest(sma(), { store, data });
    const wins = run.results.filter(
      (each) => each.metrics.totalReturn > each.baselines[0].metrics.totalReturn,
    );
    expect(answerOf(run)).toMatch(
      new RegExp(`over 22 synthetic accounts.*beat it in ${wins.length} of them`),
    );
    expect(runText(run).match(/S21/g)).toHaveLength(1);
    expect(answerOf(await backtest(equalWeight(), { store, data }))).toContain("portfolio of 22");
  });

  test("of a dry run is its calls, and of a comparison its verdict", async () => {
    const dry = await attribute(echoTeam(), {
      store,
      data: marketWithHeadline(),
      model: echoModel(),
      dryRun: true,
    });
    expect(answerOf(dry)).toContain(`would make about ${dry.usage.calls} calls`);

    const data = syntheticMarket({ days: 200 });
    const [skilled, blind] = [0.9, 0].map((skill) => simulatedTeam(data, [skill, skill, skill], 1));
    const teams = [{ team: blind, name: "blind" }, { team: skilled, name: "skilled" }, blind];
    expect(answerOf(await compare(teams, { store, data }))).toMatch(
      /^skilled is better than blind.* simulated and blind earned the same/,
    );
  });

  test("of a comparison fits a terminal, however many candidates and accounts it has", async () => {
    const data = syntheticMarket({ symbols: symbols(2), days: 30 });
    const teams = ["long", "short", "flat"].map((name) => ({ name, team: always(name) }));
    const text = runText(await compare(teams, { store, data }));
    expect(text).toMatch(/^ {2}S1 +short /m);
    expect(Math.max(...text.split("\n").map(({ length }) => length))).toBeLessThanOrEqual(100);
  });
});

test("a harmful and an unused agent are named, and the next step drops the harmful one", async () => {
  const data = syntheticMarket({ symbols: symbols(2), days: 150 });
  const run = await attribute(simulatedTeam(data, [0.6, -0.6, "unused"], 1), { store, data });
  expect(answerOf(run)).toMatch(/a0 (helps|and .* help).*a1 hurts.*a2 is redundant/);
  expect(summaryOf(run).next).toContain('backtest() and { without: ["a1"] }');
  run.overall.advice.removals.find(({ name }) => name === "a1").verdict = "worse";
  expect(summaryOf(run).next).not.toContain("without");
});

test("an agent that had nothing to read is not tabled as redundant", async () => {
  const close = Array.from({ length: 90 }, (_, at) => 100 + 9 * Math.sin(at / 4));
  const run = await attribute(hivemind(), { store, data: await prices(close) });
  expect(run.overall.silent).toEqual(["news", "fundamental"]);
  expect(run.results[0].attribution).toMatchObject({
    silent: run.overall.silent,
    droppable: run.overall.droppable,
  });
  expect(runText(run)).toMatch(/^ {2}news +nothing to read /m);
  expect(runText(run)).not.toContain("Remove news");
});

test("a redundant agent that had nothing to read in most accounts is not written off", async () => {
  const market = syntheticMarket({ symbols: symbols(3), days: 120 });
  const data = { ...market, news: market.news.filter(({ symbol }) => symbol === "S0").slice(0, 1) };
  const answer = answerOf(await attribute(hivemind(), { store, data }));
  expect(answer).toMatch(/news .*redundant.* But news had nothing to read in most accounts/);
});

test("a mean that is weighted by the accounts' lengths says so", async () => {
  const close = Array.from({ length: 90 }, (_, at) => 100 + 9 * Math.sin(at / 4));
  const data = await load({
    "prices/LONG.csv": priceFile({ close }),
    "prices/SHORT.csv": priceFile({ close: close.slice(0, 70) }),
  });
  const textTo = async (to?: string) => runText(await attribute(hivemind(), { store, data, to }));
  expect(await textTo()).toContain("2 accounts' length-weighted mean Sharpe ratio");
  const sixtieth = new Date(data.prices.get("SHORT").bars.knownAt[59]).toISOString().slice(0, 10);
  expect(await textTo(sixtieth)).toContain("2 accounts' mean Sharpe ratio");
});

test("the summary of a few days gives no Sharpe ratio", async () => {
  const over = async (days: number) =>
    answerOf(await backtest(always("short"), { store, data: syntheticMarket({ days }) }));
  expect(await over(5)).not.toContain("Sharpe");
  expect(await over(30)).toContain("Its Sharpe ratio is");
});

test("a study of part of the data says so, and is settled by a larger budget", async () => {
  const data = syntheticMarket({ symbols: symbols(2), days: 300 });
  const run = await attribute(simulatedTeam(data, [0, 0, 0], 1), { store, data, totalCalls: 3000 });
  expect(answerOf(run)).toMatch(/^On the days that the study drew, simulated returned/);
  const typed = ["attribute", "team.ts", "--total-calls", "3000"];
  const { command } = summaryOf(run, {
    commandLine: (next) => nextCommand(typed, "team.ts", next),
  });
  const totalCalls = Number(/ attribute team.ts --total-calls (\d+)$/.exec(command)[1]);
  const wider = { store, data, totalCalls, dryRun: true };
  const { plan } = await attribute(simulatedTeam(data, [0, 0, 0], 1), wider);
  expect(plan.decisions).toBe(plan.available);
});

test("an agent that a fit cannot read does not hide what the others' verdicts would take", async () => {
  const data = syntheticMarket({ symbols: symbols(2), days: 300 });
  const team = simulatedTeam(data, [0, 0, 0], 1, { shows: ["nothing"] });
  const run = await attribute(team, { store, data, totalCalls: 4000 });
  expect(answerOf(run)).toMatch(
    /no verdict on a0, though exact .* no verdict on a1, .* Detecting ±0.20 would take/,
  );
  expect(run.power.detectable).toBeLessThan(run.overall.agents[0].timing.detectable);
});

test("a dry run names the budget that would buy the days that it asks for", async () => {
  const close = Array.from({ length: 900 }, (_, at) => 100 + 9 * Math.sin(at / 4));
  const options = { store, data: await prices(close), model: "openai:x", dryRun: true };
  const run = await attribute(hivemind(), { ...options, totalCalls: 500 });
  const { calls, totalCalls, symbolDays } = run.power.needed;
  // With no news or filings, the plan counts calls that are never made.
  expect(totalCalls).toBeGreaterThan(1.3 * calls);
  expect(totalCalls / symbolDays).toBeCloseTo(run.plan.calls / run.plan.decisions, 1);
  expect(answerOf(run)).toContain("from a budget of");
});

test("an optimisation tells what its edits earned since they were adopted", async () => {
  const data = syntheticMarket({ days: 80 });
  const run = await optimize(hivemind(), { store, data, policy: "paper" });
  const leads = run.learned.adopted.toSorted(
    (a, b) => a.return - a.returnWithout - (b.return - b.returnWithout),
  );
  expect(answerOf(run)).toMatch(
    new RegExp(`wrote ${run.learned.written} edits.*the worst edit, to ${leads[0].agent},`),
  );
  expect(answerOf(run)).toContain(`${(100 * leads[0].returnWithout).toFixed(1)}% unchanged`);

  const brief = await optimize(hivemind(), { store, data, to: "2023-01-13" });
  expect(summaryOf(brief).paragraphs.at(-1)).toBe("The optimiser wrote no edit.");
});

test("the verdict on the default market is true of the way that market is made", async () => {
  const first = await attribute(hivemind(), { store });
  expect(runText(first)).toMatch(
    /^hivemind returned .* on a synthetic market[^]*could be luck\.\n\nnews helps:/,
  );
  const news = (run) => run.overall.agents.find(({ name }) => name === "news").timing;
  const larger = async (signal) =>
    news(
      await attribute(hivemind(), {
        store,
        data: syntheticMarket({ seed: 9, symbols: symbols(5), signal }),
      }),
    );

  // Headlines foretell returns there, and say nothing once that is switched off.
  const [informed, uninformed] = [await larger(1), await larger(0)];
  expect(informed.low).toBeGreaterThan(0);
  expect(uninformed.low).toBeLessThan(0);
});

describe("the next command", () => {
  test("runs as printed, and the JSON holds the same answer as the terminal", async () => {
    const args = [
      "backtest",
      "hivemind",
      "--to=2023-02-01",
      "--out",
      "my runs",
      "--without",
      "news",
    ];
    const { stdout, stderr, cwd } = await runCli(args);
    const commandIn = (text) => /^Next, [^]*?:\n {2}(.*)$/m.exec(text)[1];
    const follow = (text) => execSync(commandIn(text), { cwd, stdio: "pipe" }).toString();
    expect(commandIn(stdout)).toMatch(
      / attribute hivemind --to=2023-02-01 --out 'my runs' --without news$/,
    );
    const attributed = follow(stdout);
    expect(attributed).toMatch(/^hivemind without news returned/);
    expect(follow(attributed)).toContain("The optimiser wrote");

    const json = /Report: (.*)report.html/.exec(stderr)[1] + "result.json";
    const { summary } = JSON.parse(readFileSync(json, "utf8"));
    expect(stdout.replace(/\s+/g, " ").startsWith(summary.join(" "))).toBe(true);
  });

  test("takes away a flag of its own command", () => {
    const typed = ["attribute", "hivemind", "--total-calls", "900", "--effect", "0.3"];
    const next = { command: "attribute", options: { totalCalls: undefined, dryRun: true } };
    expect(nextCommand(typed, "hivemind", next)).toMatch(
      / attribute hivemind --effect 0.3 --dry-run$/,
    );
  });

  test("after a dry run limits the cost, unless the user has", async () => {
    const model = { name: "openai:x", price: { input: 100, output: 100 } };
    const dry = await backtest(hivemind(), { store, model, to: "2023-02-01", dryRun: true });
    const after = (...flags) =>
      summaryOf(dry, {
        commandLine: (next) => nextCommand(["backtest", "hivemind", ...flags], "hivemind", next),
      }).command;
    const limit = Number(/ hivemind --max-cost (\d+)$/.exec(after("--dry-run"))[1]);
    expect(limit).toBeGreaterThan(dry.usage.cost);
    expect(limit).toBeLessThan(2 * dry.usage.cost);
    expect(after("--max-cost=3", "--dry-run")).toMatch(/ hivemind --max-cost=3$/);
  });

  test("keeps the shared flags alone, and no login", () => {
    const typed =
      "attribute --effect 0.3 team.ts --without a --json --base-url https://me:key@example.test/v1?k=key --mask";
    const next = { command: "backtest", options: { without: ["a", "b"] } };
    expect(nextCommand(typed.split(" "), "team.ts", next)).toMatch(
      / backtest team.ts --base-url 'https:\/\/LOGIN@example.test\/v1\?QUERY' --mask --without a,b$/,
    );
  });
});

test("of many accounts, the terminal lists those furthest from their baseline", async () => {
  const data = syntheticMarket({ symbols: symbols(31), days: 60 });
  const run = await backtest(always("short"), { store, data });
  const listed = (each) => runText(each).match(/(?<=^ *)S\d+(?= {2})/gm)!;
  // The more a symbol rose, the further a short position is behind holding it.
  const byRise = run.results
    .toSorted((a, b) => a.baselines[0]!.metrics.totalReturn - b.baselines[0]!.metrics.totalReturn)
    .map(({ symbol }) => symbol);
  expect(listed(run)).toEqual([...byRise.slice(0, 5), ...byRise.slice(-5)]);
  expect(runText(run)).toContain("All 31 are in the report");
  expect(listed({ ...run, results: run.results.slice(1) })).toHaveLength(30);
});

test("an optimisation that adopts nothing does not send the user back to attribution", async () => {
  const run = await optimize(hivemind(), { store, data: syntheticMarket({ days: 30 }) });
  expect(run.learned!.adopted).toEqual([]);
  expect(summaryOf(run).next).toMatch(/add symbols or days/);
  expect(summaryOf(run).next).not.toMatch(/attribute/);
});

test("a sweep's text and page begin with its best variant, and whether that may be luck", async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "sweep.json"), '{ "teams": ["sma", "macd"] }');
  const { stdout, stderr } = await runCli(["sweep", "sweep.json"], { cwd });
  const page = /Report: (.*)/.exec(stderr)![1]!;
  const [best] = JSON.parse(readFileSync(join(dirname(page), "result.json"), "utf8")).variants;
  const opening = `The best of 2 variants is ${best.team} by rules on ${best.account}`;
  expect(stdout.startsWith(opening)).toBe(true);
  expect(readFileSync(page, "utf8")).toContain(opening);
  expect(/may\swell\sbe\sluck/.test(stdout)).toBe(best.deflatedSharpe < 0.95);
});
