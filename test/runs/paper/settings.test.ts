import { readFileSync } from "node:fs";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import {
  buyAndHold,
  defineTeam,
  haltPaper,
  hivemind,
  openStore,
  optimize,
  paperLedger,
  paperStep,
  resumePaper,
  syntheticMarket,
  writeReport,
} from "../../../src/index.js";
import { startModelServer } from "../../support/model-server.js";
import { runCli, scratchFolder } from "../../support/run-cli.js";
import { at, dateOf, scripted, writeFeed } from "./feed.js";

const data = syntheticMarket({ days: 400 });
let store, server, refusing;
beforeEach(async () => {
  store = openStore(":memory:");
  refusing = false;
  server = await startModelServer({ reply: () => (refusing ? { content: "No." } : undefined) });
});
afterEach(async () => {
  vi.unstubAllEnvs();
  await server.close();
});

const step = (day, options = {}, team: any = hivemind()) =>
  paperStep(team, { data, store, now: at(day), ...options });
const asking = () => ({ model: "openai:x", baseUrl: server.url });
const ledgerOf = (book = "hivemind"): Promise<any[]> => paperLedger(book, { store });
const deciders = async (book?) =>
  (await ledgerOf(book)).filter(({ kind }) => kind === "bar").map(({ decision }) => decision?.by);

describe("a book's settings", () => {
  it("go on holding orders after a rejection, until approval is turned off", async () => {
    const team = scripted(() => ({ weights: { SYNTH: 1 } }));
    await step(0, { approval: true }, team);
    await step(0, { verdict: false }, team);
    expect((await step(1, {}, team)).waiting).toHaveLength(1);
    const { accounts, entries } = await step(2, { approval: false }, team);
    expect(accounts[0].account.side).toBe("flat");
    expect(entries[0]).toMatchObject({ kind: "settings", changed: ["approval"] });
    expect((await step(3, {}, team)).accounts[0].account.side).toBe("long");
  });

  it("ask what the first step's options would, when those are left out", async () => {
    const options = { ...asking(), models: { news: "rule" }, mask: true, handoff: "signal" };
    await step(0, options);
    await step(1);
    const paid = server.requests.length;
    for (const day of [0, 1]) await step(day, { ...options, book: "told" });
    expect(await deciders()).toEqual(["model", "model"]);
    expect(server.requests).toHaveLength(paid);
  });

  it("record a change of model, which then stays", async () => {
    await step(0, asking());
    const { entries } = await step(1, { model: "openai:y" });
    expect(entries[0]).toMatchObject({ changed: ["model"], settings: { model: "openai:y" } });
    await step(2);
    expect(server.requests.at(-1).body.model).toBe("y");
    await step(3, { model: "rule" });
    await step(4);
    expect(await deciders()).toEqual(["model", "model", "model", "rule", "rule"]);
  });

  it("refuse an edited prompt until it is accepted, and then hold its text", async () => {
    const agents = hivemind().agents.map((agent) =>
      agent.name === "trader" ? { ...agent, prompt: "Trade boldly." } : agent,
    );
    const edited = defineTeam<any, any>({ ...hivemind(), agents, decision: agents.at(-1) });
    await step(0, asking());
    const paid = server.requests.length;
    await expect(step(1, asking(), edited)).rejects.toThrow(/trader's prompt.*--accept-changes/);
    expect(server.requests).toHaveLength(paid);
    const { entries } = await step(1, { acceptChanges: true }, edited);
    expect(JSON.stringify(entries[0])).toContain("Trade boldly.");
    expect((await step(2, {}, edited)).entries.map(({ kind }) => kind)).toEqual(["bar"]);
  });

  it("notice that the environment no longer names the model's server", async () => {
    vi.stubEnv("OPENAI_BASE_URL", server.url);
    await step(0, { model: "openai:x" });
    vi.stubEnv("OPENAI_BASE_URL", `${server.url}/other`);
    await expect(step(1, { model: "openai:x" })).rejects.toThrow(/changed: OPENAI_BASE_URL/);
  });

  it.each([
    ["--model", () => ({ model: { name: "openai:x", apiKey: "made-up" }, baseUrl: server.url })],
    ["--base-url", () => ({ model: "openai:x", baseUrl: `${server.url}?code=made-up` })],
  ])("hold no key, and so ask for a %s that had one", async (flag, options) => {
    await step(0, options());
    await expect(step(1)).rejects.toThrow(`give ${flag} at every step`);
    expect((await step(1, options())).entries.map(({ kind }) => kind)).toEqual(["bar"]);
    expect(JSON.stringify(await ledgerOf())).not.toContain("made-up");
  });

  it("keep the edits of the book's own study, and take none from another run", async () => {
    const learning = { policy: "paper", from: dateOf(0) } as const;
    await step(0, { book: "plain" });
    await optimize(hivemind(), { data, store, ...learning, to: dateOf(20) });
    await step(20, { ...learning, study: "optimize" });
    expect((await ledgerOf()).some(({ kind }) => kind === "lessons")).toBe(true);

    const answers = async (options) =>
      (await step(35, options)).entries.slice(-15).map((bar: any) => bar.decision.answer);
    const apart = { store: openStore(":memory:"), from: dateOf(0) };
    const declared = await answers(apart);
    expect(await answers({ book: "plain" })).toEqual(declared);
    const learned = await answers({});
    expect(learned).not.toEqual(declared);
    expect(learned).toEqual(await answers({ book: "asked", from: dateOf(0), prompts: "paper" }));
  });

  it("refuse a mistyped option", async () => {
    await expect(step(0, { aproval: true })).rejects.toThrow(/nearest is `approval`/);
  });
});

describe("a step whose model gives no answer", () => {
  it("exits 1, and can be run again", async () => {
    const cwd = scratchFolder();
    const now = `${dateOf(0)}T17:00-04:00`;
    const args = ["paper", "hivemind", "--now", now, "--model", "openai:x"];
    const run = () => runCli([...args, "--base-url", server.url], { cwd });
    refusing = true;
    expect(await run()).toMatchObject({ code: 1, stderr: expect.stringContaining("step again") });
    refusing = false;
    expect(await run()).toMatchObject({ code: 0, stdout: expect.stringContaining("by model") });
  });

  it("stays failed once the next bar has ended", async () => {
    refusing = true;
    await expect(step(0, asking())).rejects.toThrow(/SYNTH made no decision/);
    refusing = false;
    await step(1, asking());
    expect(await deciders()).toEqual(["failed", "model"]);
  });

  it("still places the order of a risk limit", async () => {
    const limited = defineTeam<any, any>({
      ...hivemind(),
      limits: () => ({ shares: { SYNTH: 1 } }),
    });
    refusing = true;
    const { result } = await step(0, asking(), limited).catch((error) => error);
    expect(result.entries.at(-1).orders).toEqual([{ shares: { SYNTH: 1 } }]);
  });
});

it("an order approved on old data waits for the first open after the verdict", async () => {
  const folder = scratchFolder();
  const go = (A, options) =>
    step(0, { data: writeFeed(folder, { A }), maxStaleDays: 6, ...options }, buyAndHold());
  await go([100], { approval: true });
  await go([100], { verdict: true, now: at(3) });
  const { accounts } = await go([100, 101, 102, 103, 104], { now: at(4) });
  expect(accounts[0].account.positions.A.entryPrice).toBeCloseTo(104 * 1.0002, 9);
});

describe("the kill switch", () => {
  it.each([
    ["in the evening", at(0, "18:00"), "flat"],
    ["before the open", at(1, "09:00"), "flat"],
    ["by the real clock, in a simulated book", undefined, "flat"],
    ["after the order has filled", at(1, "11:00"), "long"],
  ])("thrown %s", async (_, now, side) => {
    await step(0, {}, buyAndHold());
    await haltPaper("buy-and-hold", { store, now });
    await resumePaper("buy-and-hold", { store, now: now && at(2) });
    for (const day of [3, 4]) {
      expect((await step(day, {}, buyAndHold())).accounts[0].account.side).toBe(side);
    }
  });
});

it("keeps every agent's answer for later steps' ledgers and reports", async () => {
  const stepped = [];
  for (const day of [50, 51, 52]) stepped.push(...(await step(day)).entries);
  const { run } = await step(53, { record: true });
  const answers = stepped.flatMap(({ decision }) => decision?.answers ?? []);
  expect(answers.map(({ technical }) => technical.by)).toEqual(["rule", "rule", "rule"]);
  expect((await ledgerOf()).slice(0, -1)).toEqual(stepped);
  const reported = run!.results[0]!.record.decisions.map(({ turns }) => turns.technical!.answer);
  expect(reported.slice(0, -1)).toEqual(answers.map(({ technical }) => technical));
});

it("says that the symbols which other data lacks are the book's", async () => {
  await step(50);
  await expect(step(51, { data: writeFeed(scratchFolder(), { A: [1, 2] }) })).rejects.toThrow(
    /no prices for SYNTH.*The book "hivemind" trades SYNTH.*--book/,
  );
});

describe("a book from a version that recorded no settings or corrections", () => {
  const rows = readFileSync(new URL("earlier-ledger.jsonl", import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  beforeEach(() => {
    for (const { book, position, entry } of rows) {
      store.run("INSERT INTO ledger VALUES (?, ?, ?)", book, position, JSON.stringify(entry));
    }
  });
  const go = (book, A, options = {}, team: any = buyAndHold()) =>
    step(A.length - 1, { book, data: writeFeed(scratchFolder(), { A }), ...options }, team);

  it("goes on with no correction, where it had booked a rescaling", async () => {
    const { entries, accounts } = await go("rescaled", [50, 50, 50, 55, 60]);
    expect(entries.map(({ kind }) => kind)).toEqual(["settings", "bar"]);
    expect(accounts[0].account.equity).toBeCloseTo(120_000, 6);
  });

  it("is reported, though it kept no agent's answer but the deciding one's", async () => {
    await step(50);
    const sql =
      "INSERT INTO ledger SELECT 'bare', position, entry FROM ledger WHERE book = 'hivemind'";
    store.run(sql);
    const { run } = await step(51, { book: "bare", record: true });
    const { decisions } = run!.results[0]!.record;
    expect(decisions.map(({ turns }) => Object.keys(turns).length)).toEqual([1, 7]);
    const { report } = await writeReport(run!, { out: scratchFolder(), store });
    expect(readFileSync(report, "utf8")).toContain('class="decisions"');
  });

  it("gets back what it lost to a split that was listed late", async () => {
    expect((await ledgerOf("late-split")).at(-1).equity).toBe(50_000);
    const { accounts } = await go("late-split", [100, 100, { close: 50, split: 2 }, 50, 50]);
    expect(accounts[0].account.equity).toBe(100_000);
  });

  it("keeps a fill that came after a halt", async () => {
    expect((await go("halted", [100, 100, 110, 120])).accounts[0].account.equity).toBe(120_000);
  });

  it("goes on holding its orders", async () => {
    const team = scripted(() => ({ weights: { A: 1 } }));
    expect((await go("approval", [100, 100], {}, team)).waiting).toHaveLength(1);
  });

  it("asks once which model it used, and does not fall back on the rules", async () => {
    const options = { book: "model", data: undefined };
    await expect(step(1, options)).rejects.toThrow(/did not record which.*--model rule/);
    await step(1, { ...options, ...asking() });
    await step(2, options);
    expect(await deciders("model")).toEqual(["model", "model", "model"]);
  });
});
