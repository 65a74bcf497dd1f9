import { InputError, messageOf, TradegraphError } from "../../errors.js";
import { fingerprint } from "../../fingerprint.js";
import { DEFAULT_CONCURRENCY } from "../../models/gateway-options.js";
import { inParallel } from "../graph/in-parallel.js";
import { SCORE } from "../graph/play-input.js";
import type { GraphRunner } from "../graph/runner/graph-runner.js";
import type { TraceEvent } from "../graph/runner/scope.js";
import { stateKey } from "../graph/runner/state-key.js";
import { readScore } from "../graph/score.js";
import type { Example } from "./examples.js";
import type { OptimizeGraphOptions, Prompts } from "./options.js";
import { PromptMemo, PromptReads, readersIn } from "./prompt-memo.js";

/** One run of the graph on one input, scored. */
export interface Evaluation {
  readonly example: Example;
  readonly output: unknown;
  /** Null where the graph or the score threw, and `feedback` then holds the error. */
  readonly score: number | null;
  readonly feedback: string | undefined;
  readonly trace: readonly TraceEvent[];
  /** The nodes that read each prompt in this run. */
  readonly readers: ReadonlyMap<string, ReadonlySet<string>>;
}

/** Runs and scores each set of prompts on each input once, replaying what an edit cannot reach. */
export class Evaluator {
  readonly reads: PromptReads;
  /** The lowest score seen, or 0, which is also what a run that throws is worth. */
  lowest = 0;
  highest = -Infinity;
  readonly #evaluations = new Map<string, Evaluation>();
  readonly #memos = new Map<Example, PromptMemo>();
  /** By input and output. Judging one twice would cost a call, and credit the difference to an edit. */
  readonly #judged = new Map<string, ReturnType<GraphRunner["call"]>>();

  constructor(
    private readonly runner: GraphRunner,
    private readonly task: OptimizeGraphOptions<unknown, unknown>,
  ) {
    this.reads = new PromptReads(task.prompts);
  }

  /** All end before an error is thrown, so that what is known afterwards never depends on timing. */
  async evaluate(prompts: Prompts, examples: readonly Example[]): Promise<Evaluation[]> {
    await inParallel(examples, this.task.concurrency ?? DEFAULT_CONCURRENCY, async (example) => {
      if (this.known(prompts, example)) return;
      this.#evaluations.set(keyOf(prompts, example), await this.#run(prompts, example));
    });
    return examples.map((example) => this.known(prompts, example)!);
  }

  known(prompts: Prompts, example: Example): Evaluation | undefined {
    return this.#evaluations.get(keyOf(prompts, example));
  }

  /** How much more `after` scores than `before`, on each input. */
  async gains(after: Prompts, before: Prompts, examples: readonly Example[]): Promise<number[]> {
    const old = await this.evaluate(before, examples);
    const edited = await this.evaluate(after, examples);
    return edited.map((each, at) => this.scoreOf(each) - this.scoreOf(old[at]!));
  }

  scoreOf({ score }: Evaluation): number {
    return score ?? this.lowest;
  }

  async #run(prompts: Prompts, example: Example): Promise<Evaluation> {
    const { input, index, config, key } = example;
    const given = Object(config?.configurable);
    const memo = this.#memos.get(example) ?? new PromptMemo(this.reads, given.prompts);
    this.#memos.set(example, memo);
    // Inputs share no answer, or one lucky reply to a common question would count many times.
    const replicate = Number.parseInt(key.slice(0, 12), 16);
    const run = await this.runner.run(input, {
      config: { ...config, configurable: { ...given, prompts: memo.watched } },
      memo: memo.under(prompts),
      replicate,
    });
    const seen = { example, trace: run.trace, readers: readersIn(run.trace) };
    const failed = (error: unknown, output?: unknown) => {
      return { ...seen, output, score: null, feedback: `It threw: ${messageOf(error)}` };
    };
    if (!run.ok) return failed(run.error);

    const { output } = run;
    const answer = key + stateKey(output).key;
    if (!this.#judged.has(answer)) {
      const judge = () => this.task.score(output, input, index);
      this.#judged.set(answer, this.runner.call(SCORE, judge, { replicate }));
    }
    const judged = await this.#judged.get(answer)!;
    if (!judged.ok) {
      // Under an edit, it is most likely the output that has lost its form.
      if (prompts !== this.task.prompts) return failed(judged.error, output);
      const message = `The score failed on input ${index}: ${messageOf(judged.error)}. If the output is at fault, have the score return 0.`;
      throw new TradegraphError(message, { cause: judged.error });
    }
    const { score, feedback } = readScore(judged.output);
    if (!Number.isFinite(score)) {
      if (prompts !== this.task.prompts) return failed(`the score is ${score}`, output);
      throw new InputError(
        `The score of input ${index} is ${String(score)}. Return a number, or { score, feedback }.`,
      );
    }
    this.lowest = Math.min(this.lowest, score);
    this.highest = Math.max(this.highest, score);
    return { ...seen, output, score, feedback };
  }
}

const keyOf = (prompts: Prompts, { key }: Example) => key + fingerprint(prompts);
