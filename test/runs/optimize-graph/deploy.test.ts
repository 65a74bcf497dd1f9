import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createAgent } from "langchain";
import { expect, it, onTestFinished } from "vitest";
import {
  openStore,
  optimizeGraph,
  PromptStoreCheckpointer,
  promptMiddleware,
} from "../../../src/prompts/index.js";
import { exportPrompts, importPrompts } from "../../../src/runs/prompts-file.js";
import { diffPrompts, rollBackPrompt } from "../../../src/runs/prompts-history.js";
import { asking, ToolModel } from "../graph/support.js";
import { pipeline } from "./support.js";

it("keeps versions that can be deployed, compared, exported and rolled back", async () => {
  const { graph, options } = pipeline();
  const store = openStore(":memory:");
  const { prompts, edits } = await optimizeGraph(graph, { ...options, store });
  const inForce = (where, declared = options.prompts, name?: string) =>
    new PromptStoreCheckpointer(where).promptsInForce(declared, name);
  expect(inForce(store)).toEqual(prompts);
  expect(inForce(store, options.prompts, "another graph")).toEqual(options.prompts);
  expect(inForce(store, { solve: "Changed by hand." })).toEqual({ solve: "Changed by hand." });

  const { version } = edits.find(({ outcome }) => outcome === "promoted");
  expect(diffPrompts(version, { store }).patch).toContain("-Solve, careless.\n+Solve, careful.");

  const file = join(mkdtempSync(join(tmpdir(), "tradegraph-")), "prompts.json");
  const other = openStore(":memory:");
  await exportPrompts(file, { store });
  await importPrompts(file, { store: other });
  expect(inForce(other)).toEqual(prompts);

  rollBackPrompt(version, { store });
  expect(inForce(store)).toEqual(options.prompts);
  expect((await optimizeGraph(graph, { ...options, store })).changed).toEqual([]);
});

it("optimises and deploys the prompt of a createAgent through the middleware", async () => {
  const model = new ToolModel(({ messages: [system] }) => system.text);
  const store = openStore(":memory:");
  const prompts = { support: "Be curt." };
  const deployed = () => new PromptStoreCheckpointer(store).promptsInForce(prompts);
  const agent = createAgent({
    model,
    systemPrompt: "Never swear.",
    middleware: [promptMiddleware("support", deployed)],
  });
  const reply = async (config) => (await agent.invoke(asking("Hi"), config)).messages.at(-1).text;
  expect(await reply()).toBe("Be curt.\n\nNever swear.");

  const result = await optimizeGraph(agent, {
    prompts,
    inputs: Array.from({ length: 12 }, (_, at) => asking(`Question ${at}`)),
    score: ({ messages }) => messages.at(-1).text.includes("kind"),
    reflector: () => "Be kind.",
    store,
  });
  expect(result.prompts).toEqual({ support: "Be kind." });
  expect(await reply()).toBe("Be kind.\n\nNever swear.");
  expect(await reply({ configurable: { prompts } })).toBe("Be curt.\n\nNever swear.");
});

it("replaces an earlier run's prompts in the store only with ones that are as good", async () => {
  const spoils = (prompt, n) =>
    n % (/careless/.test(prompt) ? 2 : /hasty/.test(prompt) ? 10 : Infinity) === 0;
  const store = openStore(":memory:");
  const run = async (text) => {
    const { graph, options } = pipeline(spoils);
    const reflector = ({ name }) => (name === "solve" ? text : undefined);
    const result = await optimizeGraph(graph, { ...options, store, reflector, patience: 2 });
    expect(result.prompts.solve).toBe(text);
    const { solve } = new PromptStoreCheckpointer(store).promptsInForce(options.prompts);
    return [solve, /keeps an earlier run's prompts/.test(result.notices.join())];
  };
  expect(await run("Solve, hasty.")).toEqual(["Solve, hasty.", false]);
  expect(await run("Solve well.")).toEqual(["Solve well.", false]);
  expect(await run("Solve, hasty.")).toEqual(["Solve well.", true]);
  expect(await run("Solve well.")).toEqual(["Solve well.", false]);
});

it("shares no answers between nameless models unless it is given a store", async () => {
  const home = process.cwd();
  process.chdir(mkdtempSync(join(tmpdir(), "tradegraph-")));
  onTestFinished(() => process.chdir(home));
  const changes = [];
  for (const { graph, options } of [pipeline(), pipeline(() => false)]) {
    changes.push((await optimizeGraph(graph, { ...options, store: undefined })).changed);
  }
  expect(changes).toEqual([["solve"], []]);
});
