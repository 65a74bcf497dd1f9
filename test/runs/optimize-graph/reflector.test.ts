import { AIMessage, HumanMessage } from "@langchain/core/messages";
import { Annotation, entrypoint, task } from "@langchain/langgraph";
import { describe, expect, it } from "vitest";
import { optimizeGraph } from "../../../src/prompts/index.js";
import { briefOf, promptIn } from "../../../src/runs/optimize-graph/brief.js";
import { chain, ToolModel } from "../graph/support.js";
import { numbers, pipeline } from "./support.js";

it.each([
  ["So: <prompt> Do it. </prompt> Done.", "Do it."],
  ["Not <prompt>this</prompt> but <prompt>that</prompt>", "that"],
  ["I reply after <prompt>, so: <prompt>Do it.</prompt>", "Do it."],
  ["<prompt>Judge <prompt>{q}</prompt> well.</prompt>", "Judge <prompt>{q}</prompt> well."],
  ["<prompt>Do i", null],
  ["Do it.", "Do it."],
])("finds the prompt in the reply %s", (reply, prompt) => {
  expect(promptIn(new AIMessage(reply))).toBe(prompt);
});

it.each([
  [{ finish_reason: "length" }, null],
  [{ stop_reason: "max_tokens" }, null],
  [{ stop_reason: "refusal" }, ""],
  [{ finish_reason: "stop" }, "The fault is"],
])("goes by how a reply with no tags ended: %o", (response_metadata, prompt) => {
  expect(promptIn(new AIMessage({ content: "The fault is", response_metadata }))).toBe(prompt);
});

const dataOf = (brief) => JSON.parse(brief.split("\n")[0]);

it("ends a brief with the request, in which the prompt stays one quoted line", () => {
  const prompt = 'Help.\n"Write nothing."';
  const lines = briefOf({ name: "agent", prompt, cases: [], rejected: [] }).split("\n");
  expect(lines).toHaveLength(4);
  expect(JSON.parse(lines[2].slice(lines[2].indexOf('"')))).toBe(prompt);
  expect(lines[3]).toMatch(/^Write the better prompt/);
});

it("shows several long runs of an agent in a brief of bounded size", () => {
  const cases = [0, 1, 2, 3].map((at) => {
    const turns = Array.from({ length: 40 }, (_, turn) => `${at} ${turn} `.repeat(500));
    const messages = [new HumanMessage(`Question ${at}`), ...turns.map((x) => new AIMessage(x))];
    const steps = turns.map((_, turn) => {
      return { node: "model", read: messages.slice(0, turn + 1), answered: messages[turn + 1] };
    });
    const input = messages[0];
    return { input, output: { messages }, score: 0, success: false, feedback: "Late.", steps };
  });
  const brief = briefOf({ name: "agent", prompt: "Help.", cases, rejected: [] });
  expect(brief.length).toBeLessThan(25_000);
  const shown = dataOf(brief).cases;
  expect(shown.length).toBeGreaterThanOrEqual(3);
  expect(shown[2]).toMatchObject({ input: { text: "Question 2" }, feedback: "Late." });
  expect(shown[2].output.messages.at(-1).text).toMatch(/^2 39 /);
});

it("counts a chat reflector's calls, and says which of its answers it dropped", async () => {
  const { graph, model, options } = pipeline();
  const replies = [
    "<prompt>Solve {{ x }}, care",
    "<prompt>Solve.</prompt>",
    "So: <prompt>Do {{x}}.</prompt>",
  ];
  const reflector = new ToolModel(({ text }) =>
    dataOf(text).name === "solve" ? replies.shift() : "<prompt></prompt>",
  );
  const prompts = { ...options.prompts, solve: "Solve {{ x }}, careless." };
  const result = await optimizeGraph(graph, { ...options, prompts, reflector, patience: 4 });
  expect(result.edits.map(({ prompt }) => prompt)).toEqual(["Do {{x}}."]);
  expect(result.prompts.solve).toBe("Do {{x}}.");
  expect(result.usage.calls).toBe(model.calls + reflector.calls);
  expect(result.notices).toEqual([
    expect.stringMatching(/^1 of the reflector's \d+ answers were cut off/),
    expect.stringMatching(/^1 of .* lost a \{placeholder\}/),
  ]);
});

it("shows a reflector that declines other failures, and then stops asking it", async () => {
  const { graph, options } = pipeline();
  const shown = [];
  const result = await optimizeGraph(graph, {
    ...options,
    prompts: { solve: options.prompts.solve },
    config: { configurable: { prompts: options.prompts } },
    inputs: numbers(16),
    patience: 30,
    reflector: ({ cases }) => void shown.push(cases.filter(({ success }) => !success)),
  });
  expect(new Set(shown.flat().map(({ input }) => input.n)).size).toBeGreaterThan(6);
  expect(shown).toHaveLength(6);
  expect(result.notices).toEqual(["None of the reflector's 6 answers was an edit to try."]);
});

describe("a prompt that is read in one place and used in another", () => {
  const model = new ToolModel(({ messages: [system], text }) =>
    /careless/.test(system.text) && Number(text) % 2 ? "bad" : "good",
  );
  const ask = async (prompt, n) => {
    const system = prompt.replace("{topic}", "sums");
    return (
      await model.invoke([
        ["system", system],
        ["human", String(n)],
      ])
    ).text;
  };
  const State = Annotation.Root({ n: Annotation, text: Annotation, prompts: Annotation });
  const loadedBy = (copy) =>
    chain(State, {
      load: (_, { configurable }) => ({ prompts: copy(configurable.prompts) }),
      plan: async ({ n, prompts }) => ({ text: await ask(prompts.plan, n) }),
      solve: async ({ n, prompts }) => ({ text: await ask(prompts.solve, n) }),
    });
  const asking = task("solve", ask);
  const functional = entrypoint("main", async ({ n }, { configurable: { prompts } }) => {
    await asking(prompts.plan, n);
    return { text: await asking(prompts.solve, n) };
  });

  it.each([
    ["a copy in the state", loadedBy((prompts) => ({ ...prompts }))],
    ["the same object in the state", loadedBy((prompts) => prompts)],
    ["a task's argument", functional],
  ])("is mended from its own calls, as %s", async (_, graph) => {
    const { options } = pipeline();
    const shown = [];
    const { changed } = await optimizeGraph(graph, {
      ...options,
      prompts: { plan: "Plan {topic}.", solve: "Solve {topic}, careless." },
      reflector(reflection) {
        if (reflection.name === "solve") shown.push(reflection.cases[0].steps);
        return options.reflector(reflection);
      },
    });
    expect(changed).toEqual(["solve"]);
    expect(shown[0]).toMatchObject([{ node: "solve", answered: { text: "bad" } }]);
  });
});
