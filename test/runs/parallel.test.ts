import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { attribute, backtest, hivemind, loadTeam, optimize, syntheticMarket } from "tradegraph";
import { expect, onTestFinished, test, vi } from "vitest";
import { sourceOf } from "../../dist/graphs/team-source.js";
import { scratchFolder } from "../support/run-cli.js";
import { inFull, notingTeam, placesOf } from "./parallel-team.js";

const data = syntheticMarket({ symbols: ["A", "B", "C"], days: 120 });
const options = { data, rules: { fee: 0.002 }, store: ":memory:", threads: 2 } as const;

test.each([
  ["backtest", backtest],
  ["attribute", attribute],
])("threads give %s the result and the records of one thread", async (_, run) => {
  const team = await loadTeam(notingTeam());
  const [alone, spread] = [await run(team, { ...options, threads: 1 }), await run(team, options)];
  expect([placesOf(alone), placesOf(spread)]).toEqual([["here"], ["elsewhere"]]);
  expect(inFull(spread)).toBe(inFull(alone));
});

test("a long run of a module takes threads only if asked", async () => {
  const team = await loadTeam(notingTeam());
  const symbols = Array.from({ length: 41 }, (_, i) => `S${i}`);
  const long = { data: syntheticMarket({ symbols, days: 1250 }), store: ":memory:" };
  const [unasked, spread] = [
    await backtest(team, long),
    await backtest(team, { ...long, threads: 2 }),
  ];
  expect([placesOf(unasked), placesOf(spread)]).toEqual([["here"], ["elsewhere"]]);
  const alone = await backtest(team, { ...long, symbols: ["S40"] });
  const last = ({ results }) => inFull({ results: results.slice(-1) });
  expect([last(unasked) === last(alone), last(spread) === last(alone)]).toEqual([true, true]);
});

test("a long run of a prebuilt team takes threads unasked", async () => {
  const started = vi.fn();
  process.on("worker", started);
  onTestFinished(() => void process.off("worker", started));
  const symbols = Array.from({ length: 21 }, (_, i) => `S${i}`);
  const data = syntheticMarket({ symbols, days: 1250 });
  await backtest(hivemind(), { data, store: ":memory:" });
  expect(started.mock.calls.length > 0).toBe(availableParallelism() > 1);
});

test.each([
  ["backtest", backtest],
  ["attribute", attribute],
])("%s refuses threads to a rule that counts across accounts", async (_, run) => {
  const counting = `if (++calls.count < 100) return { reasoning: "", action: "flat" }`;
  const file = notingTeam(counting);
  writeFileSync(file, `const calls = { count: 0 };\n${readFileSync(file, "utf8")}`);
  await expect(run(await loadTeam(file), options)).rejects.toThrow(
    /noting trades C differently on a thread.*without --threads/,
  );
});

test("coalitions that are played after an optimisation follow its edits", async () => {
  const calls = join(scratchFolder(), "calls");
  const team = await loadTeam(
    notingTeam(
      `if (where !== "here") process.getBuiltinModule("fs").writeFileSync(${JSON.stringify(calls)}, "")`,
    ),
  );
  const misleading = syntheticMarket({ symbols: ["A", "B", "C"], days: 200, signal: -4 });
  const eager = { ...options, data: misleading };
  const spread = await optimize(team, eager);
  expect(existsSync(calls)).toBe(true);
  // A hook keeps the coalitions in step with the loop.
  const inStep = await optimize({ ...team, audit: () => [] }, eager);
  expect(spread.results[0]!.optimization.changes).not.toEqual([]);
  const valuesOf = ({ results }) => results.map(({ attribution }) => attribution);
  expect(valuesOf(spread)).toEqual(valuesOf(inStep));
});

test("a thread shows a view other symbols' records and market-wide ones, in the same order", async () => {
  const wide = data.news.slice(0, 150).map(({ knownAt }, at) => ({ knownAt, title: `Wide ${at}` }));
  const mixed = { ...data, news: [...wide, ...data.news].reverse() };
  const seen = `trade: (_, { market }) => ({ weights: {}, action: ["A", "B", "C"].flatMap((each) => market.news(2, each).map(({ title }) => title)).join() })`;
  const team = await loadTeam(notingTeam("", seen));
  const spread = await backtest(team, { ...options, data: mixed });
  expect(placesOf(spread)).toEqual(["elsewhere"]);
  expect(JSON.stringify(spread.results[0]!.decisions)).toMatch(/Wide.*C /);
  expect(inFull(spread)).toBe(
    inFull(await backtest(team, { ...options, data: mixed, threads: 1 })),
  );
});

test.each([
  ["uses the store", "input.services.store.path"],
  ["ends its thread", 'if (where !== "here") process.exit(1)'],
])("a rule that %s runs here", async (_, code) => {
  expect(placesOf(await attribute(await loadTeam(notingTeam(code)), options))).toEqual(["here"]);
});

test("a module that was edited after it was loaded runs as it was loaded", async () => {
  const file = notingTeam();
  const team = await loadTeam(file);
  writeFileSync(file, readFileSync(file, "utf8").replace("reasoning: where", 'reasoning: "new"'));
  expect(placesOf(await backtest(team, options))).toEqual(["here"]);
});

test("a prebuilt team can be built elsewhere, unless a program has changed it", () => {
  const team = hivemind({ policy: "paper" });
  expect(sourceOf(team)).toEqual({ name: "hivemind", settings: { policy: "paper" } });
  expect(sourceOf({ ...team })).toBeUndefined();
  const cut = hivemind();
  (cut.decision.reads as string[]).pop();
  expect(sourceOf(cut)).toBeUndefined();
  expect(sourceOf(Object.assign(team, { limits: () => undefined }))).toBeUndefined();
});

test("a rule's fault is told as it is without threads", async () => {
  const team = await loadTeam(notingTeam('throw new Error("broken")'));
  await expect(attribute(team, options)).rejects.toThrow(
    /"trader" failed for . on .*broken\n.*team.mjs/,
  );
});

test("a signal ends a run whose threads never would", async () => {
  const begun = join(scratchFolder(), "begun");
  const code = `process.getBuiltinModule("fs").writeFileSync(${JSON.stringify(begun)}, ""); for (;;);`;
  const stop = new AbortController();
  const run = backtest(await loadTeam(notingTeam(code)), { ...options, signal: stop.signal });
  await vi.waitFor(() => expect(existsSync(begun)).toBe(true), 30_000);
  stop.abort(new Error("enough"));
  await expect(run).rejects.toThrow("enough");
});
