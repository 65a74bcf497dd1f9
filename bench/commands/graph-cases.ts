import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { emptyFolder } from "../scratch.js";
import { built, type Case, type Job, json } from "./case.js";

const imported = (names: string, from: string) =>
  `import { ${names} } from "${import.meta.resolve(from)}";`;

/** Five steps, each of which adds to a sum. */
const sums = (count: number) => `
  ${imported("Annotation, START, StateGraph", "@langchain/langgraph")}
  const steps = [1, 2, 3, 4, 5].map((add) => ["add" + add, ({ sum }) => ({ sum: sum + add })]);
  export const graph = new StateGraph(Annotation.Root({ sum: Annotation }))
    .addSequence(steps).addEdge(START, "add1").compile();
  export const inputs = Array.from({ length: ${count} }, (_, sum) => ({ sum }));
  export const score = ({ sum }) => sum % 7;`;

/** Three steps that ask a model, which echoes the text unless the last step's prompt says to shout. */
const echoes = (count: number) => `
  ${imported("SimpleChatModel", "@langchain/core/language_models/chat_models")}
  ${imported("Annotation, START, StateGraph", "@langchain/langgraph")}
  class Echo extends SimpleChatModel {
    _llmType() { return "echo"; }
    async _call([system, { text }]) { return /shout/i.test(system.text) ? text.toUpperCase() : text; }
  }
  const model = new Echo({});
  export const prompts = { read: "Read it.", draft: "Draft it.", say: "Say it." };
  const steps = Object.keys(prompts).map((name) => [name, async ({ text }, { configurable }) => ({
    text: (await model.invoke([["system", configurable.prompts[name]], ["human", text]])).text,
  })]);
  export const graph = new StateGraph(Annotation.Root({ text: Annotation }))
    .addSequence(steps).addEdge(START, "read").compile();
  export const inputs = Array.from({ length: ${count} }, (_, n) => ({ text: "word " + n }));
  export const score = ({ text }) => text.startsWith("WORD");
  export const reflector = ({ name, prompt }) => (name === "say" ? "Shout it." : prompt + " Take care.");`;

function graphJob(command: string, entry: string, source: string): Job {
  const file = join(emptyFolder(), "graph.mjs");
  writeFileSync(file, source);
  const modules = `Promise.all([import(${built(entry)}), import(${json(file)})])`;
  return {
    cli: [command, file],
    api: `${modules}.then(([entry, { graph, ...rest }]) => entry.${command}Graph(graph, rest))`,
  };
}

export const graphCases: Case[] = [
  {
    name: "attribute a graph",
    size: [5, "inputs"],
    make: (n) => graphJob("attribute", "shapley/index", sums(n)),
  },
  {
    name: "optimize a graph",
    size: [100, "inputs"],
    make: (n) => graphJob("optimize", "prompts/index", echoes(n)),
  },
];
