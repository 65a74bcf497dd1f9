import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { knownModel, withdrawalNotice } from "../../src/models/providers/known-models.js";
import table from "../../src/models/providers/known-models.json" with { type: "json" };
import { cutoffOf } from "../../src/models/model-choice.js";
import { providers } from "../../src/models/providers/providers.js";
import { question, setup } from "./setup.js";

test("every model that the docs and messages name is in the table, with no withdrawal date", () => {
  const name = new RegExp(`\\b(?:${[...providers.keys()].join("|")}):[a-z][\\w./-]*\\w`, "g");
  const ownModel = /:(my-model|tuned-|stand-in)/;
  const listed = execFileSync("git", [
    "ls-files",
    "README.md",
    "docs/*.md",
    "examples",
    "template",
    "src/*.ts",
    ":!src/models/providers/*-*.ts",
  ]);
  const named = String(listed)
    .trim()
    .split("\n")
    .flatMap((file) =>
      [...readFileSync(file, "utf8").matchAll(name)].map(([model]) => ({ file, model })),
    );
  expect(named.length).toBeGreaterThan(10);
  const stale = named.filter(
    ({ model }) => !ownModel.test(model) && (!knownModel(model) || knownModel(model).withdrawal),
  );
  expect(stale).toEqual([]);
});

test("a withdrawal is announced 90 days ahead, and explains a missing model", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const on = (day: string) => vi.setSystemTime(day) && withdrawalNotice("deepseek:deepseek-chat");
  expect(on("2026-01-01")).toBeUndefined();
  expect(on("2026-07-01")).toContain("will be withdrawn by its provider on 2026-07-24");
  expect(on("2026-08-01")).toContain("was withdrawn");
  const { gateway } = await setup({ reply: () => ({ status: 400, error: "Model Not Exist" }) });
  await expect(gateway.ask(question("q", { model: "deepseek:deepseek-chat" }))).rejects.toThrow(
    "was withdrawn",
  );
});

test("a cut-off is the end of the training data as its maker declares it, or else unknown", () => {
  // Anthropic's page gives August 2025 for reliable knowledge, and January 2026 for training data.
  expect(cutoffOf("anthropic:claude-sonnet-4-6")).toBe("2026-01-31");
  expect(cutoffOf("openrouter:anthropic/claude-haiku-4.5")).toBe("2025-07-31");
  expect(cutoffOf("azure:gpt-6-luna")).toBe("2026-05-18");
  const guessed = Object.keys(table.models).filter((name) => /qwen|glm|deepseek/.test(name));
  expect(guessed.length).toBeGreaterThan(50);
  expect(guessed.filter(cutoffOf)).toEqual([]);
});
