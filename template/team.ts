// To judge each agent on a made-up market, with no model and no key:
//   npx tradegraph attribute team.ts
// To see what a model would cost, on real prices:
//   npx tradegraph attribute team.ts --data yahoo --symbols NVDA --from 2026-03-02 --model openai:gpt-5.6-luna --dry-run
// The manual begins at node_modules/tradegraph/docs/tutorial.md.
import { defineAgent, defineTeam, indicators, newsAnalyst, opinion, scoreOf } from "tradegraph";
import { z } from "zod";

const news = newsAnalyst();

const trend = defineAgent({
  name: "trend",
  // Picks what the agent reads from a view of the market, which holds nothing from the future.
  // If it returns undefined, the agent sits out that decision.
  market: (view) => {
    const { close } = view.adjustedBars(50);
    const last = close.at(-1);
    if (last === undefined || close.length < 50) return undefined;
    return { percentAboveAverage: 100 * (last / indicators.mean(close) - 1) };
  },
  output: opinion,
  // With --model, a model answers from the prompt. Without it, the rule answers.
  prompt: "You follow trends. From the price against its 50-day average, give your stance.",
  rule: ({ market }) => ({
    reasoning: `The price is ${market.percentAboveAverage.toFixed(1)}% from its average.`,
    stance: market.percentAboveAverage > 0 ? "bullish" : "bearish",
  }),
});

const manager = defineAgent({
  name: "manager",
  reads: [news, trend],
  account: ({ side }) => ({ position: side }),
  output: z.object({ action: z.enum(["long", "flat", "short"]) }),
  prompt: "Weigh your analysts' reports and choose a position. Changing it costs fees.",
  // Attribution leaves analysts out in turn, so any report may be missing.
  rule: ({ reports, account }) => {
    const score =
      scoreOf(reports.news?.stance ?? "neutral") + scoreOf(reports.trend?.stance ?? "neutral");
    return { action: score > 0 ? "long" : score < 0 ? "flat" : account.position };
  },
});

export default defineTeam({ name: "my-team", agents: [news, trend, manager], decision: manager });
