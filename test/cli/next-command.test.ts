import { expect, test } from "vitest";
import { nextCommand } from "../../src/cli/next-command.js";

const TOKEN = "0123456789abcdefghijklmnopqr";
const next = (...flags: string[]) =>
  nextCommand(["backtest", "hivemind", ...flags], "hivemind", { command: "attribute" });

test.each([
  [["--base-url", `http://host/${TOKEN}/v1`], "http://host/TOKEN/v1"],
  [[`--base-url=http://host/a/${TOKEN}`], "--base-url=http://host/a/TOKEN"],
  [["--agent-model", `trader=openai:x@http://host/${TOKEN}/v1`], "x@http://host/TOKEN/v1"],
  [["--model-param", `api_key=${TOKEN}`], "--model-param api_key=KEY"],
  [[`--model-param=api_key=${TOKEN}`], "--model-param=api_key=KEY"],
  [["--model-param", `extra={"api_key": "${TOKEN}"}`], "--model-param extra=KEY"],
])("the next command hides the key in %j", (flags, shown) => {
  expect(next(...flags)).toContain(shown);
  expect(next(...flags)).not.toContain(TOKEN);
});

test("the next command keeps long host names and ordinary parameters", () => {
  const flags = ["--base-url", "https://a-rather-long-host.example.test/v1"];
  flags.push("--model-param", "max_tokens=100", "--data", `folder/${TOKEN}`);
  expect(next(...flags)).toContain(flags.join(" "));
});
