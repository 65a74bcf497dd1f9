import { fingerprint } from "../../fingerprint.js";
import type { Evaluation, Evaluator } from "./evaluator.js";
import type { Edit } from "./held-out-trials.js";
import { caseOf, type Reflection } from "./reflector.js";
import type { TrainingSample } from "./training-sample.js";

const SHOWN = { failures: 6, successes: 2 };
/** After so many answers in a row with nothing new, the reflector waits for failures that it has not seen. */
const EXHAUSTED = { blanks: 6, unseen: 3 };
const PLACEHOLDER = /\{\s*([\p{L}_][\p{L}\p{N}_.]*)\s*\}/gu;

/** What the reflector has seen and said of one prompt, while the others stayed the same. */
interface Exchange {
  readonly seen: Set<Evaluation>;
  readonly texts: Set<string>;
  /** Its latest answers in a row that held nothing new. */
  blanks: number;
}

/** Asks the reflector for the next text of a prompt. */
export class EditWriter {
  /** Every edit so far, in order. */
  readonly edits: Edit[] = [];
  /** The reflector's answers, and those of them that could not be used. */
  readonly answers = { all: 0, cutOff: 0, lostPlaceholder: 0 };
  readonly #attempts = new Map<string, number>();
  readonly #exchanges = new Map<string, Exchange>();

  constructor(
    private readonly evaluator: Evaluator,
    private readonly reflect: (reflection: Reflection, attempt: number) => Promise<string | null>,
    private readonly isWithdrawn: (name: string, text: string) => boolean,
  ) {}

  /**
   * The failures that are shown first are those that `luck` mends least, and then the worst. Where
   * the last ones led to nothing new, others come before them.
   */
  async write(name: string, sample: TrainingSample, luck: (run: Evaluation) => number = () => 0) {
    const { evaluator } = this;
    const exchange = this.#exchangeOn(name, sample);
    const isStale = (run: Evaluation) => exchange.blanks > 0 && exchange.seen.has(run);
    const failures = sample.failures
      .filter(({ readers }) => readers.has(name))
      .sort((a, b) => luck(a) - luck(b) || evaluator.scoreOf(a) - evaluator.scoreOf(b));
    const fresh = failures.filter((run) => !isStale(run));
    if (exchange.blanks >= EXHAUSTED.blanks && fresh.length < EXHAUSTED.unseen) return undefined;

    const shown = [...fresh, ...failures.filter(isStale)].slice(0, SHOWN.failures);
    const others = sample.runsWith(name).filter((run) => !failures.includes(run));
    const text = await this.#ask(name, sample, [...shown, ...others.slice(-SHOWN.successes)]);
    for (const run of shown) exchange.seen.add(run);
    exchange.blanks = text === undefined || exchange.texts.has(text) ? exchange.blanks + 1 : 0;
    if (text !== undefined) exchange.texts.add(text);
    return text;
  }

  #exchangeOn(name: string, { prompts }: TrainingSample): Exchange {
    const key = fingerprint([name, prompts]);
    const exchange = this.#exchanges.get(key) ?? { seen: new Set(), texts: new Set(), blanks: 0 };
    this.#exchanges.set(key, exchange);
    return exchange;
  }

  /** The reflector's text, if it is an edit and keeps every `{placeholder}` that a template would fill. */
  async #ask(name: string, sample: TrainingSample, runs: readonly Evaluation[]) {
    const prompt = sample.prompts[name]!;
    const cases = runs.map((run) => caseOf(name, run, sample, this.evaluator.scoreOf(run)));
    const rejected = this.edits
      .filter(
        ({ prompts, parent }) => parent[name] === prompt && Object.keys(prompts).join() === name,
      )
      .map(({ prompts }) => prompts[name]!);
    const attempt = this.#attempts.get(name) ?? 0;
    this.#attempts.set(name, attempt + 1);
    const text = await this.reflect({ name, prompt, cases, rejected }, attempt);

    this.answers.all++;
    if (text === null) this.answers.cutOff++;
    if (!text?.trim() || text.trim() === prompt.trim()) return undefined;
    const kept = placeholdersIn(text);
    if (placeholdersIn(prompt).some((each) => !kept.includes(each))) {
      this.answers.lostPlaceholder++;
      return undefined;
    }
    return this.isWithdrawn(name, text) ? undefined : text;
  }
}

const placeholdersIn = (text: string) => [...text.matchAll(PLACEHOLDER)].map(([, name]) => name);
