import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, byModel, type Case, daily, json, remembered, teamJob } from "./case.js";

const withAnswers = remembered((days: number) =>
  after(teamJob("backtest", "hivemind", daily(days), byModel)),
);

const withPrompts = remembered(async (days: number) => {
  const seed = await after(teamJob("optimize", "hivemind", daily(days), { policy: "paper" }));
  const file = join(
    await after({ seed, cli: ["prompts", "export", "prompts.json"] }),
    "prompts.json",
  );
  const [, id] = /"id": ?"([^"]+)"(?![^]*"id":)/.exec(readFileSync(file, "utf8"))!;
  return { seed, file, id: id! };
});

const ofAnswers = (name: string, words: string, api: string): Case => ({
  name,
  size: [25, "days of answers"],
  make: async (n) => ({ seed: await withAnswers(n), cli: words.split(" "), api }),
});

const ofPrompts = (
  verb: string,
  call: string,
  argument?: (made: { file: string; id: string }) => string,
): Case => ({
  name: `prompts ${verb}`,
  size: [60, "days of edits"],
  async make(n) {
    const { seed, ...made } = await withPrompts(n);
    const words = argument ? [argument(made)] : [];
    return {
      seed: verb === "import" ? undefined : seed,
      cli: ["prompts", verb, ...words],
      api: `t.${call}(...${json(words)})`,
    };
  },
});

export const storeCases: Case[] = [
  ofAnswers("runs", "runs", "t.listRuns()"),
  ofAnswers("runs ID", "runs 1", "t.openRun(1)"),
  ofAnswers("store", "store", "t.inspectStore()"),
  ofAnswers("store prune", "store prune --model ollama:x", 't.pruneStore({ model: "ollama:x" })'),
  ofPrompts("list", "listPrompts"),
  ofPrompts("diff", "diffPrompts", ({ id }) => id),
  ofPrompts("rollback", "rollBackPrompt", ({ id }) => id),
  ofPrompts("export", "exportPrompts", () => "out.json"),
  ofPrompts("import", "importPrompts", ({ file }) => file),
];
