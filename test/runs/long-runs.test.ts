import {
  backtest,
  defineAgent,
  defineTeam,
  hivemind,
  syntheticMarket,
  type Team,
} from "tradegraph";
import { expect, test } from "vitest";
import { z } from "zod";

const trend = defineAgent({
  name: "trend",
  market: (view) => ({ closes: [...view.bars(2).close] }),
  output: z.object({ action: z.enum(["long", "flat"]), odd: z.unknown() }),
  // JSON would take both of these for null.
  rule: ({ market: { closes } }) => {
    const rose = closes.at(-1)! > closes[0]!;
    return { action: "long", odd: rose ? NaN : Infinity };
  },
});
const team = defineTeam({ name: "trend", agents: [trend], decision: trend });

const symbols = Array.from({ length: 41 }, (_, i) => `S${i}`);
const data = syntheticMarket({ symbols, days: 1250 });
const decisionsOf = async (team: Team, some: string[]) =>
  (await backtest(team, { data, symbols: some, store: ":memory:" })).results.at(-1)!.record
    .decisions;

test("a long run has the same record as each account alone", async () => {
  const [long, alone] = [await decisionsOf(team, symbols), await decisionsOf(team, ["S40"])];
  expect(structuredClone(long)).toEqual(alone);
  const odd = alone.map(({ answer }) => (answer.output as { odd: number }).odd);
  expect(new Set(odd)).toEqual(new Set([NaN, Infinity]));
});

test("a long run of a prebuilt team reads again what its agents read", async () => {
  const long = await decisionsOf(hivemind(), symbols);
  const last = long.at(-1)!.turns.technical;
  expect(Object.getOwnPropertyDescriptor(last, "market")).toHaveProperty("get");
  expect(structuredClone(long)).toEqual(await decisionsOf(hivemind(), ["S40"]));
});

test("a long run records what an agent read, though its function keeps a count", async () => {
  const seen: Record<string, number> = {};
  const counter = defineAgent({
    name: "counter",
    market: ({ symbol }) => (seen[symbol] = (seen[symbol] ?? 0) + 1),
    output: z.object({ action: z.enum(["long", "flat"]), day: z.number() }),
    rule: ({ market }) => ({ action: "long", day: market }),
  });
  const counting = defineTeam({ name: "counting", agents: [counter], decision: counter });
  const { turns, answer } = (await decisionsOf(counting, symbols))[9]!;
  expect([turns.counter!.market, answer.output.day]).toEqual([10, 10]);
});

test("a long run keeps an answer that a copy would change", async () => {
  class Level {}
  const classy = { ...trend, rule: () => ({ action: "long", odd: new Level() }) };
  const data = syntheticMarket({ symbols: ["A", "B"], interval: "minute", days: 65 });
  const { results } = await backtest(
    defineTeam({ name: "classy", agents: [classy], decision: classy }),
    { data, store: ":memory:" },
  );
  expect(results[1]!.record.decisions[0]!.answer.output.odd).toBeInstanceOf(Level);
});
