import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { sma } from "../../src/graphs/prebuilt/baselines.js";
import { hivemind } from "../../src/graphs/prebuilt/hivemind.js";
import { runJson } from "../../src/report/files/run-json.js";
import { runPage } from "../../src/report/run-page.js";
import { writeReport } from "../../src/report/write-report.js";
import { backtest } from "../../src/runs/backtest.js";
import { compareModels } from "../../src/runs/compare/compare.js";
import { syntheticMarket } from "../../src/tools/data/synthetic-market.js";
import { startModelServer } from "../support/model-server.js";
import { scratchFolder } from "../support/run-cli.js";
import { echoModel, echoTeam, HEADLINE, marketWithHeadline } from "./echo-team.js";

const store = ":memory:";
const write = (run) => writeReport(run, { out: scratchFolder(), store });
const textOf = (folder, name) => readFileSync(join(folder, name), "utf8");
const rowsOf = (folder, name) =>
  Papa.parse(textOf(folder, name), { header: true, skipEmptyLines: true }).data;
const unpackedFrom = (page) =>
  [...page.matchAll(/(?:data-packed="|id="pool">)([\w+/=]+)/g)].map(([, packed]) =>
    JSON.parse(gunzipSync(Buffer.from(packed, "base64")).toString()),
  );

test("the CSV files hold the run's own figures", async () => {
  const run = await backtest(sma(), {
    store,
    data: syntheticMarket({ symbols: ["A", "B,C"], days: 120 }),
  });
  const { folder } = await write(run);

  expect(
    rowsOf(folder, "equity.csv").map(({ account, time, equity }) => [
      account,
      time,
      Number(equity),
    ]),
  ).toEqual(
    run.results.flatMap(({ symbol, equity }) =>
      equity.map(({ time, value }) => [symbol, time, value]),
    ),
  );
  const fills = run.results.flatMap(({ record }) => record.log.fills);
  expect(fills.length).toBeGreaterThan(2);
  expect(rowsOf(folder, "fills.csv").map(({ shares }) => Number(shares))).toEqual(
    fills.map(({ shares }) => shares),
  );
  expect(rowsOf(folder, "metrics.csv")[3]).toMatchObject({
    account: "B,C",
    strategy: "buy-and-hold",
    totalReturn: String(run.results[1].baselines[0].metrics.totalReturn),
  });
});

test("text that begins with = stays text in every CSV file", async () => {
  const run = await backtest(echoTeam(), {
    store,
    data: marketWithHeadline(["=A"]),
    model: echoModel(),
  });
  const { folder } = await write(run);

  expect(rowsOf(folder, "decisions.csv")[0]).toMatchObject({
    account: "'=A",
    reason: `'${HEADLINE}`,
  });
  const names = readdirSync(folder).filter((name) => name.endsWith(".csv"));
  expect(names).toHaveLength(6);
  const cells = names.flatMap((name) => Papa.parse(textOf(folder, name)).data.flat());
  expect(cells.filter((cell) => cell.startsWith("="))).toEqual([]);
});

test("the JSON in pieces is JSON.stringify's, also where accounts are nested", async () => {
  const options = { store, data: marketWithHeadline(["A", "B"]) };
  const runs = [
    await backtest(echoTeam(), options),
    await backtest(echoTeam(), { ...options, model: echoModel(), dryRun: true }),
    await compareModels(echoTeam(), {
      ...options,
      agent: "manager",
      between: ["rule", echoModel()],
    }),
  ];
  for (const run of runs) expect([...runJson(run)].join("")).toBe(JSON.stringify(run));
});

test("a long run makes a small page that keeps its deepest drawdown, and builds no dated points", async () => {
  const data = syntheticMarket({ days: 70, interval: "minute", roundTheClock: true });
  const run = await backtest(sma({ fast: 50, slow: 400 }), { store, data });
  const [account] = run.results;
  Object.defineProperty(account, "equity", { enumerable: true, get: () => expect.unreachable() });
  const { folder, report } = await write(run);

  expect(statSync(report).size).toBeLessThan(300_000);
  const [equity, drawdown] = unpackedFrom(readFileSync(report, "utf8"));
  expect(equity.x.values.length).toBeLessThan(4100);
  expect(Math.min(...drawdown.lines[0].values)).toBeCloseTo(account.metrics.maxDrawdown, 5);
  expect(JSON.parse(textOf(folder, "result.json")).results[0].equity).toHaveLength(100_800);
});

test("past its cap the page keeps the latest decisions, and says so", async () => {
  const run = await backtest(echoTeam(), { store, data: marketWithHeadline() });
  const [account] = run.results;
  const { decisions } = account.record;
  const record = {
    ...account.record,
    decisions: [...Array(10_000).fill(decisions[0]), ...decisions],
  };
  const page = runPage({ ...run, results: [{ ...account, record }] });

  expect(page).toContain("the latest 10,000 of 10,030 decisions");
  expect(
    unpackedFrom(page)
      .find((data) => data.decisions)
      .decisions.at(-1).label,
  ).toBe("2023-02-10 · long");
});

test("no key reaches a report", async () => {
  const server = await startModelServer();
  const model = { name: "openai:x", baseUrl: server.url, apiKey: "sk-made-up-for-this-test" };
  const run = await backtest(echoTeam(), { store, model, to: "2023-01-06" }).finally(() =>
    server.close(),
  );
  const { folder, report } = await write(run);

  const texts = readdirSync(folder).map((name) => textOf(folder, name));
  const everything = texts.join() + JSON.stringify(unpackedFrom(readFileSync(report, "utf8")));
  expect(everything).toContain("openai:x");
  expect(everything).not.toContain(model.apiKey);
});

test("a copy of a result, which has lost its records, is refused", async () => {
  const run = await backtest(sma(), { store, to: "2023-02-01" });
  await expect(write(JSON.parse(JSON.stringify(run)))).rejects.toThrow(/not a copy/);
});

test("a page of many accounts opens the best and the worst, and the files hold them all", async () => {
  const symbols = Array.from({ length: 53 }, (_, at) => `S${at}`);
  const run = await backtest(sma(), { store, data: syntheticMarket({ symbols, days: 60 }) });
  const ranked = run.results
    .map(({ symbol, metrics, baselines }) => [
      symbol,
      metrics.totalReturn - baselines[0].metrics.totalReturn,
    ])
    .sort((a, b) => a[1] - b[1])
    .map(([symbol]) => symbol);
  const { folder } = await write({ ...run, notices: [`${ranked[26]}: something to know`] });
  const page = textOf(folder, "report.html");
  const opened = [...page.matchAll(/class="account-name">(\w+)/g)].map(([, symbol]) => symbol);
  expect(new Set(symbols.filter((each) => !opened.includes(each)))).toEqual(
    new Set(ranked.slice(25, 28)),
  );
  expect(page).toContain("something to know");
  expect(new Set(rowsOf(folder, "metrics.csv").map(({ account }) => account)).size).toBe(53);
});

test("a decision whose turns were not recorded is still listed", async () => {
  const run = await backtest(hivemind(), { store, data: syntheticMarket({ days: 30 }) });
  for (const decision of run.results[0].record.decisions) decision.turns = {};
  const listed = unpackedFrom(runPage(run)).find(({ decisions }) => decisions);
  expect(listed.decisions.at(-1).turns[0][0]).toBe("not recorded");
});
