import { readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { promptOf } from "../../src/models/structured-output/prompt-of.js";
import { migrations } from "../../src/store/migrations.js";
import { openStore } from "../../src/store/open-store.js";
import { scratchFolder } from "../support/run-cli.js";
import { askAll, question, range, schema, sell, setup } from "./setup.js";
import { storedQuestions } from "./stored-questions.js";

const atRandom = { reply: () => ({ json: { ...sell, reason: String(Math.random()) } }) };

test("identical questions in flight share one request, and its answer is stored before use", async () => {
  const { gateway, requests, stored } = await setup({ latencyMs: 10 });
  const storedAtUse = await Promise.all(
    range(5).map(() => gateway.ask(question("q")).then(stored)),
  );
  expect(storedAtUse.map((rows) => rows.length)).toEqual([1, 1, 1, 1, 1]);
  expect(requests).toHaveLength(1);
  expect(gateway.usage()).toMatchObject({ calls: 1, cached: 4, failed: 0, answers: { count: 1 } });
});

test("with a model that answers at random, a second run is identical and free, and still shows what each agent cost", async () => {
  const usage = { prompt_tokens: 1_000, completion_tokens: 100 };
  const { gateway, rerun } = await setup({ reply: () => ({ ...atRandom.reply(), usage }) });
  const first = await askAll(gateway, 4);
  const again = rerun();
  expect(await askAll(again, 4)).toEqual(first);
  const paid = { inputTokens: 4_000, outputTokens: 400, cost: expect.closeTo(0.014, 9) };
  expect(gateway.usage().agents.trader).toMatchObject({ calls: 4, ...paid });
  expect(again.usage().agents.trader).toMatchObject({
    calls: 0,
    cached: 4,
    cost: 0,
    answers: paid,
  });
});

test("replicates share no answers", async () => {
  const { gateway } = await setup(atRandom);
  const answers = await Promise.all(
    range(5).map((replicate) => gateway.ask(question("q", { replicate }))),
  );
  expect(new Set(answers.map((answer) => answer.raw)).size).toBe(5);
});

test("the key follows the model, its settings, the schema and the messages, and nothing else", async () => {
  const { gateway, requests, server } = await setup();
  const name = "openai:gpt-4o";
  await gateway.ask(question("q"));
  const same = [
    { agent: "other", priority: 3, replicate: 0 },
    { model: { name, apiKey: "another-secret-key", price: { input: 1, output: 1 } } },
    { model: { name, baseUrl: `${server.url}/?api-key=a-secret-in-the-url` } },
  ];
  for (const change of same) await gateway.ask(question("q", change));
  expect(requests).toHaveLength(1);
  const different = [
    { model: "openai:gpt-4o-mini" },
    { model: { name, temperature: 1 } },
    { model: { name, maxTokens: 99 } },
    { model: { name, baseUrl: `${server.url}/other` } },
    { schema: schema.extend({ size: z.number() }) },
    { system: "You trade well." },
    { user: "q " },
  ];
  for (const change of different) await gateway.ask(question("q", change));
  expect(requests).toHaveLength(1 + different.length);
});

test("a stored answer that fails a refinement added since is asked again, once", async () => {
  const { gateway, rerun, server, requests } = await setup({ reply: () => ({ json: sell }) });
  await gateway.ask(question("q"));
  server.reply = () => ({ json: { ...sell, action: "hold" } });
  const stricter = question("q", { schema: schema.refine(({ action }) => action !== "sell") });
  expect(await rerun().ask(stricter)).toMatchObject({ value: { action: "hold" } });
  expect(await rerun().ask(stricter)).toMatchObject({ value: { action: "hold" } });
  expect(requests).toHaveLength(2);
});

test("a schema's transform runs once on a fresh answer and once on a stored one", async () => {
  const { gateway, rerun } = await setup({ reply: () => ({ json: { answer: 21 } }) });
  const doubled = question("q", { schema: z.number().transform((value) => 2 * value) });
  expect(await gateway.ask(doubled)).toMatchObject({ value: 42 });
  expect(await rerun().ask(doubled)).toMatchObject({ value: 42 });
});

test("the screen rewrites what is hashed and sent, and may refuse it", async () => {
  const { gateway, requests } = await setup();
  const screen = (text) => text.replace(/NVDA|AAPL/g, "ASSET");
  const nvda = question("NVDA rose", { model: "openai:x", screen, system: "You trade NVDA." });
  await gateway.ask(nvda);
  await gateway.ask(
    question("AAPL rose", { model: "openai:x", screen, system: "You trade AAPL." }),
  );
  expect(requests.map(({ system, user }) => ({ system, user }))).toEqual([promptOf(nvda)]);
  expect(JSON.stringify(requests[0].body)).not.toContain("NVDA");
  const refuse = () => {
    throw new Error("a leak");
  };
  await expect(gateway.ask(question("x", { screen: refuse }))).rejects.toThrow("a leak");
  expect(requests).toHaveLength(1);
});

test("a dry run needs no key, uses stored answers, and counts a chain of questions as the real run does", async () => {
  const { gateway, rerun, requests, stored } = await setup();
  const chains = (asker) =>
    Promise.all(
      range(20).map(async (day) => {
        const { value } = await asker.ask(question(day, { agent: "analyst" }));
        return asker.ask(question(JSON.stringify(value)));
      }),
    );
  const real = await gateway.ask(question(0));
  const dry = rerun({ dryRun: true, maxCalls: 1 });
  await chains(dry);
  expect(await dry.ask(question(0))).toEqual(real);
  expect(() => dry.check({ name: "deepseek:x", baseUrl: "https://example.invalid" })).not.toThrow();
  expect([requests.length, stored().length]).toEqual([1, 1]);

  const wet = rerun();
  await chains(wet);
  expect(dry.usage().calls).toBe(wet.usage().calls);
  expect(dry.usage().cost / wet.usage().cost).toBeCloseTo(1, 0);
});

test("a version 1 store is migrated, serves every answer that it holds, and takes new ones", async () => {
  const path = join(scratchFolder(), "store.db");
  new Database(path).exec(readFileSync(new URL("version-1-store.sql", import.meta.url), "utf8"));
  const store = openStore(path);
  const { gateway, rerun, stored } = await setup({}, { store });
  vi.stubEnv("OPENAI_API_KEY", "any").stubEnv("DEEPSEEK_API_KEY", "any");
  vi.stubEnv("OPENAI_BASE_URL", undefined);
  onTestFinished(() => void vi.unstubAllEnvs());
  const replay = rerun({ baseUrl: undefined, maxCalls: 0 });
  for (const asked of storedQuestions) {
    expect(await replay.ask(asked)).toMatchObject({ value: { action: "sell" } });
  }
  await gateway.ask(question("new"));
  expect([replay.usage().cached, stored().length]).toEqual([8, 9]);
  expect(store.get("PRAGMA user_version")).toEqual({ user_version: migrations.length });
});

test("a stored answer that cannot be read is reported as damage", async () => {
  const store = openStore(":memory:");
  const { gateway } = await setup({}, { store });
  await gateway.ask(question("q"));
  store.run("UPDATE answers SET answer = substr(answer, 1, 20)");
  await expect(gateway.ask(question("q"))).rejects.toThrow(/is damaged/);
});
