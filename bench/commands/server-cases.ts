// A server is timed from its start until a client has had its answer.
import { runWorker } from "tradegraph";
import { hasRedis, startRedis } from "../../test/runs/sweep/redis-server.js";
import { timed } from "../scratch.js";
import { byModel, type Case, closers, daily, json, MAIN, modelServer, teamJob } from "./case.js";
import { hourly, sweepFile } from "./team-cases.js";

const lacks = !hasRedis && "redis-server";
const allowUrls = [modelServer.url];

async function emptyQueue(): Promise<string> {
  const redis = await startRedis();
  closers.push(redis.kill);
  return redis.url;
}

/** A queue whose worker runs in this process. */
async function workedQueue(): Promise<string> {
  const queue = await emptyQueue();
  const worker = await runWorker({ queue, allowUrls });
  closers.push(() => worker.close());
  return queue;
}

const queued = (command: string, days: number): Case => ({
  name: `${command} --queue`,
  size: [days, "days"],
  lacks,
  make: async (n) =>
    teamJob(command, "hivemind", daily(n), { ...byModel, queue: await workedQueue() }),
});

const clientInfo = { name: "bench", version: "1" };
const MCP_BACKTEST = [
  {
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo },
  },
  { method: "notifications/initialized" },
  {
    id: 2,
    method: "tools/call",
    params: { name: "backtest", arguments: { team: "hivemind", data: "prices" } },
  },
].map((message) => `${json({ jsonrpc: "2.0", ...message })}\n`);

export const serverCases: Case[] = [
  {
    name: "mcp",
    size: [250, "days in a backtest"],
    make: (n) => ({
      seed: daily(n).data,
      cli: ["mcp", "."],
      api: `import("${import.meta.resolve("@modelcontextprotocol/server/stdio")}")
        .then(({ serveStdio }) => serveStdio(t.mcpServer({ root: "." })))`,
      input: MCP_BACKTEST.join(""),
      until: /"id":2/,
    }),
  },
  {
    name: "serve alpha",
    size: [40, "days in a backtest"],
    make(n) {
      const { cli } = teamJob("backtest", "finagent-stocks", hourly(n));
      return {
        cli: ["serve", "alpha"],
        api: 't.servePool("alpha").then(({ url }) => console.log(url))',
        until: /http:\S+(?=\n)/,
        client: ([url]) => timed([MAIN, ...cli, "--pool", `alpha=${url}`]),
      };
    },
  },
  {
    name: "worker",
    size: [3, "days of attribution"],
    lacks,
    async make(n) {
      const queue = await emptyQueue();
      const { cli } = teamJob("attribute", "hivemind", daily(n), { ...byModel, queue });
      return {
        cli: ["worker", "--queue", queue, "--allow-url", ...allowUrls],
        api: `t.runWorker({ ...${json({ queue, allowUrls })}, log: console.error })`,
        until: /taking jobs/,
        client: () => timed([MAIN, ...cli]),
      };
    },
  },
  queued("attribute", 3),
  queued("optimize", 20),
  {
    name: "sweep --queue",
    size: [8, "jobs of 60 days"],
    lacks,
    async make(n) {
      const [file, queue] = [sweepFile(n), await workedQueue()];
      return {
        cli: ["sweep", file, "--queue", queue],
        api: `t.sweep(${json(file)}, ${json({ queue })})`,
      };
    },
  },
];
