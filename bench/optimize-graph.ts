// The model calls that optimizeGraph, Ax's GEPA and Python's GEPA take to mend planted faults.
//   PEERS=FOLDER tsx bench/optimize-graph.ts [SEEDS] [FAULTS]
// In FOLDER: npm install @ax-llm/ax && python3 -m venv venv && venv/bin/pip install gepa
// Without PEERS, only optimizeGraph runs.
import { SimpleChatModel } from "@langchain/core/language_models/chat_models";
import type { BaseMessage } from "@langchain/core/messages";
import { Annotation, type LangGraphRunnableConfig, START, StateGraph } from "@langchain/langgraph";
import { openStore, optimizeGraph, PromptStoreCheckpointer } from "../dist/prompts/index.js";
import { mean, median, std } from "../dist/tools/math/statistics.js";
import { MAX_CALLS, type Outcome, Task, TEST_SHAPES } from "./optimize-graph/task.js";
import { axGepa, type PeerSettings, pythonGepa } from "./peers/gepa.js";

const State = Annotation.Root({
  input: Annotation<number>,
  answers: Annotation<Record<string, string>>({
    reducer: (all, more) => ({ ...all, ...more }),
    default: () => ({}),
  }),
});

/** The steps run one after another. Each reads only its own parents' answers. */
function graphOf(task: Task, onCall: () => void) {
  class Model extends SimpleChatModel {
    _llmType() {
      return "simulated";
    }
    async _call([prompt, question]: BaseMessage[]) {
      onCall();
      return task.answer(prompt!.text, question!.text);
    }
  }
  const model = new Model({});
  const nodes = task.steps.map((step) => [
    step.name,
    async ({ input, answers }: typeof State.State, { configurable }: LangGraphRunnableConfig) => {
      if (!task.runs(step, input)) return {};
      const reply = await model.invoke([
        ["system", configurable!.prompts[step.name]],
        ["human", task.question(step, input, answers)],
      ]);
      return { answers: { [step.name]: reply.text } };
    },
  ]);
  return new StateGraph(State)
    .addSequence(Object.fromEntries(nodes))
    .addEdge(START, "step0")
    .compile();
}

async function ours(task: Task): Promise<Outcome> {
  const store = openStore(":memory:");
  const target = task.faults > 0 ? task.target() : Infinity;
  const outcome = { calls: Infinity, changed: false };
  const stopper = new AbortController();
  let [calls, promotions] = [0, 0];
  const look = () => {
    const prompts = new PromptStoreCheckpointer(store).promptsInForce(task.prompts);
    outcome.changed = task.steps.some(({ name }) => prompts[name] !== task.prompts[name]);
    if (stopper.signal.aborted || task.testScore(prompts) < target || calls > MAX_CALLS) return;
    outcome.calls = calls;
    stopper.abort();
  };
  await optimizeGraph(
    graphOf(task, () => calls++),
    {
      prompts: task.prompts,
      inputs: task.inputs.map((input) => ({ input })),
      validation: task.validation.map((input) => ({ input })),
      score: ({ answers }) => task.score(answers),
      reflector({ prompt, cases }) {
        calls++;
        const shown = cases.flatMap(({ steps, score }) =>
          steps.map(({ read, answered }) => ({
            read: JSON.stringify(read),
            answered: JSON.stringify(answered),
            score,
          })),
        );
        return task.reflect(prompt, shown);
      },
      maxCalls: MAX_CALLS,
      store,
      signal: stopper.signal,
      onProgress({ promoted }) {
        if (promoted > promotions) look();
        promotions = promoted;
      },
    },
  ).then(look, (error: unknown) => {
    if (!stopper.signal.aborted) throw error;
  });
  store.close();
  return outcome;
}

const [seeds = "12", faultCounts = "1,2,0"] = process.argv.slice(2);
const FIRST_SEED = 1_000;
const peers = process.env.PEERS;
const python = peers && pythonGepa(peers);
const optimisers: Record<string, (task: Task) => Promise<Outcome>> = { optimizeGraph: ours };
const PEER_SETTINGS: Record<string, PeerSettings> = {
  "own cache": { minibatch: 3, validation: 50, cache: "own" },
  "call cache": { minibatch: 3, validation: 50, cache: "calls" },
  "own cache, 20 held out": { minibatch: 3, validation: 20, cache: "own" },
  "call cache, 20 held out": { minibatch: 3, validation: 20, cache: "calls" },
};
for (const [label, settings] of python ? Object.entries(PEER_SETTINGS) : []) {
  optimisers[`Python GEPA, ${label}`] = (task) => Object(python).run(task, settings);
  optimisers[`Ax GEPA, ${label}`] = (task) => axGepa(peers!, task, settings);
}

for (const faults of faultCounts.split(",").map(Number)) {
  const rows: Record<string, object> = {};
  let own: number[] | undefined;
  for (const [name, optimise] of Object.entries(optimisers)) {
    const outcomes: Outcome[] = [];
    for (const shape of TEST_SHAPES) {
      for (let seed = FIRST_SEED; seed < FIRST_SEED + Number(seeds); seed++) {
        outcomes.push(await optimise(new Task(shape, faults, seed)));
      }
    }
    const share = (holds: (outcome: Outcome) => boolean) =>
      `${outcomes.filter(holds).length} of ${outcomes.length}`;
    // A run that misses the target counts as the whole budget.
    const calls = outcomes.map((outcome) => Math.min(outcome.calls, MAX_CALLS));
    own ??= calls;
    const logRatios = calls.map((theirs, at) => Math.log(own![at]! / theirs));
    const ratioAt = (errors: number) =>
      Math.exp(mean(logRatios) + (errors * std(logRatios)) / Math.sqrt(calls.length)).toFixed(2);
    rows[name] =
      faults === 0
        ? { "changed a prompt": share(({ changed }) => changed) }
        : {
            reached: share((outcome) => outcome.calls < Infinity),
            "median calls": median(calls),
            "geometric mean": Math.round(Math.exp(mean(calls.map(Math.log)))),
            "ours over theirs (90%)": `${ratioAt(0)} (${ratioAt(-1.645)} to ${ratioAt(1.645)})`,
          };
    console.error(name, rows[name]);
  }
  console.log(`Planted faults: ${faults}`);
  console.table(rows);
}
if (python) python.close();
