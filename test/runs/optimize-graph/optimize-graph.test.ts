import { randomUUID } from "node:crypto";
import { Document } from "@langchain/core/documents";
import { MemorySaver, START, StateGraph, StateSchema } from "@langchain/langgraph";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { fingerprint } from "../../../src/fingerprint.js";
import { openStore, optimizeGraph } from "../../../src/prompts/index.js";
import { pairedTest } from "../../../src/runs/optimize-graph/paired-test.js";
import { chain } from "../graph/support.js";
import { numbers, pipeline } from "./support.js";

const chance = (...parts) => Number.parseInt(fingerprint(parts).slice(0, 8), 16) / 2 ** 32;
const State = new StateSchema({ n: z.number(), text: z.string() });

describe("optimizeGraph", () => {
  it("mends the prompt at fault, leaves the others, and measures the gain", async () => {
    const { graph, model, options } = pipeline();
    const result = await optimizeGraph(graph, options);
    expect(result.prompts).toEqual({ ...options.prompts, solve: "Solve, careful." });
    expect(result.changed).toEqual(["solve"]);
    expect(result.heldOut).toEqual({ inputs: 20, before: 0.5, after: 1 });
    expect(result.gain.value).toBe(0.5);
    expect(result.gain.low).toBeGreaterThan(0.25);
    expect(result.gain.high).toBeLessThan(0.75);
    expect(result.usage.calls).toBe(model.calls);
    expect(result.stopped).toBe("no failures");
  });

  it("asks nothing twice upstream of an edit, and nothing at all in a second run", async () => {
    const { graph, model, asked, options } = pipeline();
    const store = openStore(":memory:");
    const first = await optimizeGraph(graph, { ...options, store });
    const plans = asked.filter(({ prompt }) => prompt === "Plan.").map(({ n }) => n);
    expect(plans).toHaveLength(new Set(plans).size);
    const paid = model.calls;
    const second = await optimizeGraph(graph, { ...options, store });
    expect(model.calls).toBe(paid);
    expect({ ...second, usage: 0 }).toEqual({ ...first, usage: 0 });
  });

  it("knows an input again by its content, whatever its thread", async () => {
    const { graph, model, options } = pipeline();
    const store = openStore(":memory:");
    const withPages = (inputs) =>
      inputs.map((input) => ({ ...input, page: new Document({ pageContent: "Terms" }) }));
    const run = () =>
      optimizeGraph(graph, {
        ...options,
        store,
        inputs: withPages([...options.inputs, options.validation[0]]),
        validation: withPages(options.validation),
        config: () => ({ configurable: { thread_id: randomUUID() } }),
      });
    expect((await run()).notices.join()).toMatch(/1 of the inputs repeat/);
    const paid = model.calls;
    await run();
    expect(model.calls).toBe(paid);
  });

  it("replays a node that is no model, so an edit meets what its parent met", async () => {
    const searched = [];
    const graph = chain(
      State,
      {
        search: ({ n }) => ({ text: `hit ${searched.push(n)}` }),
        write: ({ n }, { configurable: { prompts } }) => ({
          text: prompts.solve.includes("careless") && n % 2 ? "bad" : "good",
        }),
      },
      { checkpointer: new MemorySaver() },
    );
    const result = await optimizeGraph(graph, pipeline().options);
    expect(result.changed).toEqual(["solve"]);
    expect(searched).toHaveLength(new Set(searched).size);
    expect(result.notices.join()).toMatch(/No node read plan, check.*no call was counted/);
  });

  it("never exceeds maxCalls, and returns only what is confirmed by then", async () => {
    const changed = [];
    for (const maxCalls of [0, 7, 45, 105]) {
      const { graph, model, options } = pipeline();
      const result = await optimizeGraph(graph, { ...options, maxCalls });
      expect(model.calls).toBeLessThanOrEqual(maxCalls);
      expect(result.stopped).toBe("budget");
      expect(result.gain.low).toBeLessThanOrEqual(result.gain.value);
      expect(result.gain.high).toBeGreaterThanOrEqual(result.gain.value);
      changed.push(result.changed.length);
    }
    expect(changed).toEqual([0, 0, 0, 1]);
  });

  it("refuses an edit that only learns the training inputs, and shows it no others", async () => {
    const { graph, options } = pipeline(
      (prompt, n) => /Solve/.test(prompt) && n % 2 === 0 && !(/by heart/.test(prompt) && n < 100),
    );
    const shown = [];
    const reflector = ({ prompt, cases }) => {
      shown.push(...cases.map(({ input }) => input.n));
      return `${prompt} by heart`;
    };
    const result = await optimizeGraph(graph, { ...options, reflector });
    expect(result.prompts).toEqual(options.prompts);
    expect(result.gain).toEqual({ value: 0, low: 0, high: 0 });
    expect(result.edits.find(({ name }) => name === "solve").outcome).toBe("inconclusive");
    expect(Math.max(...shown)).toBeLessThan(100);
  });

  it.each([
    ["every input", () => true],
    ["the same inputs", (n) => n % 2 === 0],
  ])("mends two prompts that spoil %s, and no other", async (_, isSpoilt) => {
    const { graph, options } = pipeline((prompt, n) => /careless/.test(prompt) && isSpoilt(n));
    const prompts = { ...options.prompts, plan: "Plan, careless." };
    const result = await optimizeGraph(graph, { ...options, prompts, patience: 3 });
    expect(result.changed).toEqual(["plan", "solve"]);
    expect(result.heldOut.after).toBe(1);
  });

  it("confirms the edits of two faults in one trial", async () => {
    const { graph, options } = pipeline(
      (prompt, n) => /careless/.test(prompt) && (/Solve/.test(prompt) ? n % 2 === 0 : n % 5 < 3),
    );
    const prompts = { ...options.prompts, plan: "Plan, careless." };
    const inputs = numbers(20, 20);
    const { edits } = await optimizeGraph(graph, { ...options, prompts, inputs, patience: 4 });
    const tried = edits.filter(({ prompt }) => prompt.endsWith("careful."));
    expect(tried).toMatchObject([
      { name: "plan", outcome: "promoted" },
      { name: "solve", outcome: "promoted", trial: tried[0].trial },
    ]);
  });

  it("lets a trial that is ahead go on with training inputs that no reflector saw", async () => {
    const run = async (inputs) => {
      const { graph, asked, options } = pipeline(
        (prompt, n) => /careless/.test(prompt) && n % 4 === 0,
      );
      const shown = new Set();
      const reflector = (reflection) => {
        for (const { input } of reflection.cases) shown.add(input.n);
        return options.reflector(reflection);
      };
      const lists = { inputs: numbers(inputs), validation: numbers(12, 100), patience: 2 };
      const result = await optimizeGraph(graph, { ...options, ...lists, reflector });
      const edited = asked.filter(({ prompt }) => /careful/.test(prompt)).map(({ n }) => n);
      return { ...result, shown, edited };
    };
    const few = await run(8);
    expect([few.changed, few.stopped]).toEqual([[], "unconfirmed"]);
    expect(few.notices.join()).toMatch(/solve scored higher on 2 of 10 inputs and lower on 0/);

    const { changed, edits, shown, edited } = await run(40);
    expect(changed).toEqual(["solve"]);
    const { inputs } = edits.find(({ outcome }) => outcome === "promoted").trial;
    const trial = edited.slice(edited.findIndex((n) => n >= 100)).slice(0, inputs);
    expect(trial.filter((n) => n < 100)).toHaveLength(inputs - 12);
    expect(trial.filter((n) => shown.has(n))).toEqual([]);
  });

  it("shows the reflector only runs that read its prompt", async () => {
    const graph = chain(State, {
      both: ({ n }, { configurable: { prompts } }) => ({
        text: /careless/.test(prompts[n % 2 ? "solve" : "check"]) ? "bad" : "good",
      }),
    });
    const { options } = pipeline();
    const shown = [];
    const reflector = (reflection) => {
      shown.push(...reflection.cases.map(({ input }) => `${reflection.name} ${input.n % 2}`));
      return options.reflector(reflection);
    };
    await optimizeGraph(graph, { ...options, reflector });
    expect(new Set(shown)).toEqual(new Set(["solve 1"]));
  });

  it("begins with the prompt that the feedback names, and passes the feedback on", async () => {
    const { graph, options } = pipeline();
    const reflections = [];
    await optimizeGraph(graph, {
      ...options,
      score: ({ text }) => (text === "good" ? true : { score: 0, feedback: "Solve went wrong." }),
      reflector: (reflection) => (reflections.push(reflection), options.reflector(reflection)),
    });
    expect(reflections.map(({ name }) => name)).toEqual(["solve"]);
    const [failure] = reflections[0].cases;
    expect(failure).toMatchObject({ score: 0, success: false, feedback: "Solve went wrong." });
    expect(failure.steps).toEqual([
      {
        node: "second",
        read: [{ role: "human", text: `${failure.input.n} good` }],
        answered: { role: "ai", text: "bad" },
      },
    ]);
  });

  it("writes no edit for a branch that has no failures", async () => {
    const branch = (name) => (_, config) => ({
      text: /careless/.test(config.configurable.prompts[name]) ? "bad" : "good",
    });
    const graph = new StateGraph(State)
      .addNode({ solve: branch("solve"), check: branch("check") })
      .addConditionalEdges(START, ({ n }) => (n % 2 ? "solve" : "check"))
      .compile();
    const { edits } = await optimizeGraph(graph, pipeline().options);
    expect(edits.map(({ name, outcome }) => [name, outcome])).toEqual([["solve", "promoted"]]);
  });

  it.each([
    ["marks out of ten", (good) => (good ? 9 : 4)],
    ["a negative error", (good) => (good ? -0.1 : -3)],
  ])("takes a score that is %s", async (_, scale) => {
    const { graph, options } = pipeline();
    const score = ({ text }) => scale(text === "good");
    const { changed, gain } = await optimizeGraph(graph, { ...options, score });
    expect(changed).toEqual(["solve"]);
    expect(gain.value).toBeCloseTo((scale(true) - scale(false)) / 2);
  });

  it("mends a prompt under which the graph throws", async () => {
    const graph = chain(State, {
      parse: ({ n }, { configurable: { prompts } }) =>
        JSON.parse(/careless/.test(prompts.solve) && n % 2 ? "Sure!" : '{ "text": "good" }'),
    });
    const { changed, heldOut } = await optimizeGraph(graph, pipeline().options);
    expect([changed, heldOut.before, heldOut.after]).toEqual([["solve"], 0.5, 1]);
  });

  it("finds the prompt of a branch that few inputs take", async () => {
    const graph = new StateGraph(State)
      .addNode("usual", () => ({ text: "good" }))
      .addNode("rare", (_, { configurable: { prompts } }) => ({
        text: /careless/.test(prompts.solve) ? "bad" : "good",
      }))
      .addConditionalEdges(START, ({ n }) => (n === rare || n >= 100 ? "rare" : "usual"))
      .compile();
    const order = [];
    const { options } = pipeline();
    let rare = -1;
    const score = (_, { n }) => order.push(n) > 0;
    await expect(optimizeGraph(graph, { ...options, score })).rejects.toThrow(/on 20 inputs/);
    rare = order[11];
    const { changed } = await optimizeGraph(graph, { ...options, patience: 2 });
    expect(changed).toEqual(["solve"]);
  });

  it("runs no more graphs at once than `concurrency`", async () => {
    let [running, most] = [0, 0];
    const graph = chain(State, {
      async search(_, { configurable: { prompts } }) {
        most = Math.max(most, ++running);
        await new Promise(setImmediate);
        running--;
        return { text: /careless/.test(prompts.solve) ? "bad" : "good" };
      },
    });
    await optimizeGraph(graph, { ...pipeline().options, concurrency: 2 });
    expect(most).toBe(2);
  });

  it("measures the gain on as many inputs as the budget allows", async () => {
    const run = async (maxCalls?: number) => {
      const { graph, options } = pipeline();
      return optimizeGraph(graph, { ...options, validation: numbers(60, 100), maxCalls });
    };
    const { usage } = await run();
    const { heldOut, stopped } = await run(usage.calls - 100);
    expect(stopped).toBe("budget");
    expect(heldOut.inputs).toBeGreaterThanOrEqual(32);
  });

  it("is more patient only where graded scores are far from full marks", async () => {
    const editsAt = async (level) => {
      const { graph, options } = pipeline(() => false);
      const score = (_, { n }) => level + 0.05 * chance(n);
      const reflector = ({ name, rejected }) => (name === "plan" ? `Take ${rejected.length}.` : "");
      const settings = { score, reflector, inputs: numbers(6), patience: undefined };
      return (await optimizeGraph(graph, { ...options, ...settings })).edits.length;
    };
    expect(await editsAt(0.5)).toBeGreaterThan(1.5 * (await editsAt(0.9)));
  });

  it("stops once the inputs are too few for another trial", async () => {
    const { graph, options } = pipeline(
      (prompt, n) => /Solve/.test(prompt) && !prompt.includes(`#${n}.`),
    );
    const reflector = ({ prompt }) => `${prompt} #0. #1. #2.`;
    const lists = { inputs: numbers(3), validation: numbers(5, 100), patience: 20 };
    const { edits, stopped } = await optimizeGraph(graph, { ...options, ...lists, reflector });
    expect(stopped).toBe("unconfirmed");
    expect(edits.filter(({ trial }) => trial)).toHaveLength(1);
  });

  it.each([
    [{ validation: numbers(4, 100) }, /fewer than 5 distinct held-out inputs, and there are 4/],
    [{ validation: numbers(20) }, /also in `validation`/],
    [{ reflector: "gpt" }, /`reflector`: expected a chat model/],
    [{ maxCall: 5 }, /nearest is `maxCalls`/],
    [{ score: () => undefined }, /is undefined. Return a number/],
  ])("names what is wrong with the options, by the first input", async (bad, message) => {
    const { graph, model, options } = pipeline();
    await expect(optimizeGraph(graph, { ...options, ...bad })).rejects.toThrow(message);
    expect(model.calls).toBeLessThanOrEqual(3);
  });

  it.each(["slove", "Solve"])("refuses the misspelt name %s before the search", async (name) => {
    const { graph, model, options } = pipeline();
    const { solve, ...others } = options.prompts;
    const run = optimizeGraph(graph, { ...options, prompts: { ...others, [name]: solve } });
    await expect(run).rejects.toThrow(
      `The node "second" reads a prompt "solve", which is not in \`prompts\`, and no node read "${name}"`,
    );
    expect(model.calls).toBeLessThanOrEqual(3 * 8);
  });

  it("lets a node clone the prompts, or fall back where it finds none of a like name", async () => {
    const graph = chain(State, {
      only: ({ n }, { configurable: { prompts } }) => {
        const text = n < 3 ? (prompts.solver ?? "Solve.") : structuredClone(prompts).solve;
        return { text: text.includes("careless") ? "bad" : "good" };
      },
    });
    const { options } = pipeline();
    const result = await optimizeGraph(graph, {
      ...options,
      inputs: numbers(6),
      prompts: { solve: options.prompts.solve },
    });
    expect(result.changed).toEqual(["solve"]);
  });

  it("says so if no node reads the prompts", async () => {
    const graph = chain(State, { only: () => ({ text: "bad" }) });
    await expect(optimizeGraph(graph, pipeline().options)).rejects.toThrow(/No node read any/);
  });
});

it("promotes an edit with no real gain no more often than its e-value allows", async () => {
  const examples = Array.from({ length: 60 }, (_, at) => at);
  let promoted = 0;
  for (let seed = 0; seed < 400; seed++) {
    const right = (side, at) => Number(chance(seed, side, at) < 0.6);
    const gainsOn = async (some) => some.map((at) => right("edit", at) - right("parent", at));
    if ((await pairedTest(gainsOn, examples, 10)).outcome === "promoted") promoted++;
  }
  expect(promoted).toBeGreaterThan(0);
  expect(promoted).toBeLessThanOrEqual(40);
});
