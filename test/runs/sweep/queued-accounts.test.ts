import { existsSync } from "node:fs";
import { join } from "node:path";
import { Redis } from "ioredis";
import { attribute, backtest, loadTeam, optimize, syntheticMarket } from "tradegraph";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder, startCli } from "../../support/run-cli.js";
import { inFull, notingTeam, placesOf } from "../parallel-team.js";
import { hasRedis, startRedis } from "./redis-server.js";
import { startWorkerProcess, sweepFolder } from "./sweep-folder.js";

const data = syntheticMarket({ symbols: ["A", "B", "C", "D"], days: 90 });
const options = { data, rules: { fee: 0.002 }, store: ":memory:" };

describe.skipIf(!hasRedis)(
  "a run by rules whose accounts workers play (needs redis-server)",
  () => {
    let queue: string, lines: string[];
    const log = (line: string) => lines.push(line);
    beforeEach(async () => {
      const redis = await startRedis();
      [queue, lines] = [redis.url, []];
      onTestFinished(redis.kill);
    });

    async function worker(team?: string, env = {}) {
      const flags = ["--queue", queue, "--lease", "2", ...(team ? ["--team", team] : [])];
      const started = await startWorkerProcess(flags, env);
      onTestFinished(() => void started.child.kill("SIGKILL"));
      return started;
    }

    async function keysLeft() {
      const client = new Redis(queue);
      return client.keys("tradegraph:run:*").finally(() => client.disconnect());
    }

    test("every use case gives the result of one machine", async () => {
      const mark = join(scratchFolder(), "mark");
      const file = notingTeam(
        `if (where !== "here") process.getBuiltinModule("fs").writeFileSync(${JSON.stringify(mark)}, "")`,
      );
      const [team] = await Promise.all([loadTeam(file), worker(file), worker(file)]);
      for (const run of [optimize, attribute, backtest]) {
        const spread = await run(team, { ...options, queue, log });
        expect(existsSync(mark)).toBe(true);
        expect(placesOf(spread)).toEqual([run === optimize ? "here" : "elsewhere"]);
        expect(inFull(spread)).toBe(inFull(await run(team, options)));
      }
      expect(lines).toEqual([]);
      expect(await keysLeft()).toEqual([]);
    });

    test("the account of a worker that dies is played by another", async () => {
      const file = notingTeam('if (process.env.DIES) process.kill(process.pid, "SIGKILL")');
      const [team, doomed] = await Promise.all([loadTeam(file), worker(file, { DIES: "1" })]);
      const running = attribute(team, { ...options, queue });
      await doomed.done;
      await worker(file);
      expect(placesOf(await running)).toEqual(["elsewhere"]);
      expect(inFull(await running)).toBe(inFull(await attribute(team, options)));
    });

    test("a worker with another version of the module refuses, and a prebuilt team needs none", async () => {
      await worker(notingTeam("0"));
      await expect(backtest(await loadTeam(notingTeam()), { ...options, queue })).rejects.toThrow(
        /Worker \d+ on .*no exact copy of team.mjs/,
      );
      const team = await loadTeam("hivemind", { policy: "paper" });
      const spread = await backtest(team, { ...options, queue, log });
      expect(inFull(spread)).toBe(inFull(await backtest(team, options)));
      expect(lines).toEqual([]);
    });

    test("a rule that reads another environment on a worker is refused", async () => {
      const file = notingTeam('if (process.env.SHY) return { reasoning: "", action: "flat" }');
      const [team] = await Promise.all([loadTeam(file), worker(file, { SHY: "1" })]);
      await expect(backtest(team, { ...options, queue })).rejects.toThrow(
        /trades D differently on a worker.*without --queue/,
      );
      expect(await keysLeft()).toEqual([]);
    });

    test("a run that workers cannot play says why, and is played here", async () => {
      const file = notingTeam("input.services.store.path");
      const [team] = await Promise.all([loadTeam(file), worker(file)]);
      expect(placesOf(await backtest(team, { ...options, queue, log }))).toEqual(["here"]);
      expect(placesOf(await backtest({ ...team }, { ...options, queue, log }))).toEqual(["here"]);
      expect(lines).toEqual([
        expect.stringMatching(/Worker \d+.*store/s),
        expect.stringMatching(/loadTeam/),
      ]);
    });

    test("Ctrl-C takes the run off the queue", async () => {
      const flags = ["--data", join(sweepFolder({}).folder, "data"), "--queue", queue];
      const { child, done } = startCli(["attribute", "hivemind", ...flags]);
      await vi.waitFor(async () => expect(await keysLeft()).toHaveLength(1), 30_000);
      child.kill("SIGINT");
      expect((await done).stderr).toMatch(/Interrupted/);
      expect(await keysLeft()).toEqual([]);
    });
  },
);
