import { backtest, defineAgent, defineTeam, syntheticMarket } from "tradegraph";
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

test("a run too long to keep its readings has the same record as each account alone", async () => {
  const symbols = Array.from({ length: 41 }, (_, i) => `S${i}`);
  const data = syntheticMarket({ symbols, days: 1250 });
  const decisionsOf = async (some: string[]) =>
    (await backtest(team, { data, symbols: some, store: ":memory:" })).results.at(-1)!.record
      .decisions;
  const [long, alone] = [await decisionsOf(symbols), await decisionsOf(["S40"])];
  expect(Object.getOwnPropertyDescriptor(long[0]!.turns.trend, "market")).toHaveProperty("get");
  expect(structuredClone(long)).toEqual(alone);
  const odd = alone.map(({ answer }) => (answer.output as { odd: number }).odd);
  expect(new Set(odd)).toEqual(new Set([NaN, Infinity]));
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
