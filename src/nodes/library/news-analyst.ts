import { z } from "zod";
import { parseOptions } from "../../parse-options.js";
import { policyNames } from "../../policy.js";
import { libraryPrompts } from "../../prompts/texts/library-prompts.js";
import type { Article } from "../../tools/data/market.js";
import type { MarketView } from "../../tools/data/market-view.js";
import { HOUR } from "../../tools/data/zoned-time.js";
import { defineAgent } from "../define-agent.js";
import { opinion, stanceFor } from "../stance.js";
import { relevanceAmong } from "./article-relevance.js";
import { recencyWeight, weightedTone } from "./article-tone.js";

const SUMMARY_LENGTH = 300;
const HALF_LIFE_HOURS = 24;
/** The tone that counts as one step on the stance scale. */
const TONE_STEP = 0.3;

const newsOptions = z.strictObject({
  days: z.number().positive().default(3),
  maxArticles: z.int().positive().default(15),
  /** "paper" keeps the latest articles where there are too many, whatever they are about. */
  policy: z.enum(policyNames).default("default"),
});

export function newsAnalyst(options: z.input<typeof newsOptions> = {}) {
  const { days, maxArticles, policy } = parseOptions("newsAnalyst", newsOptions, options);
  return defineAgent({
    name: "news",
    market: (view) => {
      const all = view.news(days);
      const articles = (
        policy === "paper" ? all.slice(-maxArticles) : mostRelevant(all, view, maxArticles)
      ).toReversed();
      if (articles.length === 0) return undefined;
      return articles.map(({ knownAt, title, summary, sentiment }) => ({
        hoursOld: Math.round((view.time - knownAt) / HOUR),
        title,
        summary: summary?.slice(0, SUMMARY_LENGTH),
        sentiment,
      }));
    },
    output: opinion,
    prompt: libraryPrompts.news,
    horizon: 5,
    rule: ({ market: articles }) => {
      const tone = weightedTone(articles, ({ hoursOld }) =>
        recencyWeight(hoursOld, HALF_LIFE_HOURS),
      );
      return {
        reasoning: `Recency-weighted tone is ${tone.toFixed(2)} over ${articles.length} article(s).`,
        stance: stanceFor(tone / TONE_STEP),
      };
    },
  });
}

/** The `count` articles whose relevance, faded by age, is highest, in their own order. */
function mostRelevant(articles: readonly Article[], view: MarketView, count: number) {
  if (articles.length <= count) return articles;
  const relevanceOf = relevanceAmong(articles, view.instrument());
  const weights = articles.map(
    (article) =>
      relevanceOf(article) * recencyWeight((view.time - article.knownAt) / HOUR, HALF_LIFE_HOURS),
  );
  const ranked = [...articles.keys()].sort((a, b) => weights[b]! - weights[a]! || b - a);
  const kept = new Set(ranked.slice(0, count));
  return articles.filter((_, at) => kept.has(at));
}
