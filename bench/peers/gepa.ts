// Ax's GEPA and Python's GEPA on a simulated task. Both are installed in the folder that PEERS names.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { MAX_CALLS, type Outcome, type Prompts, type Task } from "../optimize-graph/task.js";

type Run = ReturnType<Task["run"]>;

export interface PeerSettings {
  minibatch: number;
  /** How many of the validation inputs it uses. */
  validation: number;
  /** "own" is the peer's cache of whole runs. "calls" adds one of every model call, as DSPy would. */
  cache: "own" | "calls";
  /** Python's GEPA only. */
  parent?: "pareto" | "current_best";
  components?: "round_robin" | "all";
}

/** Plays the task for a peer, and counts the model calls that no cache answers. */
class Meter {
  readonly #asked = new Set<string>();
  readonly #target: number;
  #reflections = 0;
  #evaluations = 0;
  readonly outcome: Outcome = { calls: Infinity, changed: false };

  constructor(
    private readonly task: Task,
    private readonly cache: PeerSettings["cache"],
  ) {
    this.#target = task.faults > 0 ? task.target() : Infinity;
  }

  get #calls() {
    return this.#asked.size + this.#reflections;
  }

  /** A peer whose every minibatch is cached and perfect would never spend its budget. */
  get done() {
    const isSpent = this.#calls >= MAX_CALLS || this.#evaluations >= MAX_CALLS;
    return isSpent || this.outcome.calls < Infinity;
  }

  evaluate(prompts: Prompts, inputs: number[]): Run[] {
    this.#evaluations++;
    const scope = this.cache === "own" ? JSON.stringify(prompts) : "";
    const onCall = (question: string) => this.#asked.add(scope + question);
    return inputs.map((input) => this.task.run(prompts, input, onCall));
  }

  reflect(name: string, prompt: string, runs: Run[]): string {
    this.#reflections++;
    const cases = runs.flatMap(({ steps, score }) =>
      steps[name] ? { ...steps[name], score } : [],
    );
    return this.task.reflect(prompt, cases);
  }

  /** Takes what the peer would return if it stopped here. */
  best(prompts: Prompts): void {
    if (this.done) return;
    const { task, outcome } = this;
    outcome.changed = task.steps.some(({ name }) => prompts[name] !== task.prompts[name]);
    if (task.faults > 0 && task.testScore(prompts) >= this.#target) outcome.calls = this.#calls;
  }
}

export async function axGepa(peers: string, task: Task, settings: PeerSettings): Promise<Outcome> {
  const { AxGEPA, AxMockAIService } = createRequire(join(peers, "x.js"))("@ax-llm/ax");
  const meter = new Meter(task, settings.cache);
  const examples = (inputs: number[]) => inputs.map((input) => ({ input }));
  const validationExamples = examples(task.validation.slice(0, settings.validation));
  let highest = -Infinity;
  const gepaAdapter = {
    evaluate(batch: { input: number }[], prompts: Prompts) {
      const inputs = batch.map(({ input }) => input);
      const runs = meter.evaluate(prompts, inputs);
      const scores = runs.map(({ score }) => score);
      const total = scores.reduce((sum, score) => sum + score, 0);
      // Ax returns the best on its validation inputs, and the later of two that tie.
      const isValidation = inputs.join() === validationExamples.map(({ input }) => input).join();
      if (isValidation && total >= highest) {
        highest = total;
        meter.best(prompts);
      }
      if (meter.done) optimizer.numTrials = 0;
      return { outputs: scores, scores, trajectories: runs };
    },
    make_reflective_dataset: (_: Prompts, batch: { trajectories: Run[] }, names: string[]) =>
      Object.fromEntries(names.map((name) => [name, batch.trajectories])),
    propose_new_texts: (prompts: Prompts, runs: Record<string, Run[]>, names: string[]) =>
      Object.fromEntries(
        names.map((name) => [name, meter.reflect(name, prompts[name]!, runs[name]!)]),
      ),
  };
  const program = {
    getOptimizableComponents: () =>
      Object.entries(task.prompts).map(([key, current]) => ({ key, kind: "instruction", current })),
    applyOptimizedComponents() {},
  };
  const optimizer = new AxGEPA({
    studentAI: new AxMockAIService(),
    seed: task.seed + 1,
    numTrials: MAX_CALLS,
    earlyStoppingTrials: MAX_CALLS,
    minibatchSize: settings.minibatch,
    paretoSetSize: settings.validation,
  });
  const options = { gepaAdapter, validationExamples, maxMetricCalls: 1e9 };
  await optimizer.compile(program, examples(task.inputs), () => 0, options);
  return meter.outcome;
}

/** One Python process for all tasks. */
export function pythonGepa(peers: string) {
  const script = fileURLToPath(new URL("gepa_graph.py", import.meta.url));
  const child = spawn(join(peers, "venv/bin/python"), [script], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (message: unknown) => child.stdin.write(`${JSON.stringify(message)}\n`);

  async function run(task: Task, settings: PeerSettings): Promise<Outcome> {
    const meter = new Meter(task, settings.cache);
    send({
      seed_candidate: task.prompts,
      trainset: task.inputs,
      valset: task.validation.slice(0, settings.validation),
      reflection_minibatch_size: settings.minibatch,
      candidate_selection_strategy: settings.parent ?? "pareto",
      module_selector: settings.components ?? "round_robin",
      seed: task.seed,
    });
    for (;;) {
      const { kind, prompts, inputs, name, prompt, runs } = JSON.parse((await lines.next()).value);
      if (kind === "end") return meter.outcome;
      if (kind === "evaluate") send([meter.evaluate(prompts, inputs), meter.done]);
      else if (kind === "reflect") send(meter.reflect(name, prompt, runs));
      else {
        meter.best(prompts);
        send(meter.done);
      }
    }
  }
  return { run, close: () => child.stdin.end() };
}
