// The model is a very small one, and the steps are few, so that a CPU can run them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { TRAINING_RESULT_FILE } from "../../src/graphs/tuned-models.js";
import { freePort } from "../../test/runs/sweep/redis-server.js";
import { symbols } from "../scratch.js";
import { after, type Case, dataFolder, flagsOf, type Job, json, remembered } from "./case.js";

const python = process.env.TRADEGRAPH_PYTHON;
const inPython = { inPython: true, lacks: !python && "TRADEGRAPH_PYTHON" };
const BASE = "HuggingFaceTB/SmolLM2-135M-Instruct";
const REPLY_TOKENS = 16;
const folder = "sets";

function job(step: string, call: string, options: object): Job {
  const all = { folder, ...options };
  return { cli: ["finetune", step, ...flagsOf(all)], api: `t.${call}(${json(all)})` };
}

function exportJob(funds: number, limits = {}): Job {
  const { data, from, last } = dataFolder({ days: 120, symbols: symbols(funds) }, 300);
  const testFrom = new Date((Date.parse(from) + Date.parse(last)) / 2).toISOString().slice(0, 10);
  return job("export", "exportTrainingSets", { data, from, testFrom, ...limits });
}

const exported = remembered((steps: number) =>
  after(exportJob(2, { examples: 8 * steps, heldOut: steps })),
);

const trainJob = async (steps: number): Promise<Job> => ({
  seed: await exported(steps),
  ...job("train", "trainPredictor", {
    python,
    base: BASE,
    batchSize: 1,
    groupSize: 2,
    sftSteps: steps,
    gspoSteps: steps,
    maxReplyTokens: REPLY_TOKENS,
  }),
});
const trained = remembered(async () => after(await trainJob(1)));

async function askTuned(seed: string, port: number, times: number): Promise<void> {
  const firstOf = (file: string) =>
    JSON.parse(readFileSync(join(seed, folder, file), "utf8").split("\n")[0]!);
  const request = {
    model: firstOf(TRAINING_RESULT_FILE).model,
    messages: firstOf("held-out.jsonl").prompt,
    max_tokens: REPLY_TOKENS,
  };
  for (let turn = 0; turn < times; turn++) {
    const response = await fetch(`http://127.0.0.1:${port}/v1/chat/completions`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: json(request),
    });
    const reply = await response.text();
    assert(response.ok && JSON.parse(reply).usage.completion_tokens > 0, reply);
  }
}

export const finetuneCases: Case[] = [
  { name: "finetune export", size: [2, "funds, 120 days"], make: (n) => exportJob(n) },
  { name: "finetune train", size: [1, "step a stage"], ...inPython, make: trainJob },
  {
    name: "finetune serve",
    size: [1, "question"],
    ...inPython,
    async make(n) {
      const [seed, port] = [await trained(), await freePort()];
      return {
        seed,
        ...job("serve", "servePredictor", { python, port }),
        until: /Uvicorn running/,
        client: () => askTuned(seed, port, n),
      };
    },
  },
];
