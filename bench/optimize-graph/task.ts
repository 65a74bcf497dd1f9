// A simulated task that every optimiser gets alike: a graph of prompts, a noisy model and a reflector.

export type Prompts = Record<string, string>;

interface Step {
  name: string;
  reads: string[];
  /** It runs only for inputs of this kind. */
  branch?: number;
}

/** What a reflector sees of one step in one run. */
export interface Case {
  read: string;
  answered: string;
  score: number;
}

/** A number in [0, 1) that follows from the text. */
function chance(...parts: unknown[]): number {
  let hash = 2166136261;
  const text = parts.join("|");
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 16777619);
  hash = Math.imul(hash ^ (hash >>> 15), 2246822507);
  hash = Math.imul(hash ^ (hash >>> 13), 3266489909);
  return ((hash ^ (hash >>> 16)) >>> 0) / 2 ** 32;
}

const range = (length: number, from = 0) => Array.from({ length }, (_, at) => from + at);
const step = (at: number, reads: number[], more = {}): Step => ({
  name: `step${at}`,
  reads: reads.map((other) => `step${other}`),
  ...more,
});
const BRANCHES = 3;

const shapes: Record<string, (size: number, seed: number) => Step[]> = {
  chain: (size) => range(size).map((at) => step(at, at ? [at - 1] : [])),
  "fan-in": (size) => range(size).map((at) => step(at, at === size - 1 ? range(at) : [])),
  gated: (size) =>
    range(size).map((at) => {
      const isGated = at % 2 === 1 && at < size - 1;
      return step(
        at,
        range(Math.min(2, at), Math.max(0, at - 2)),
        isGated && { branch: (at % 4) >> 1 },
      );
    }),
  diamond: (size) =>
    range(size).map((at) => step(at, at === size - 1 ? range(at - 1, 1) : at ? [0] : [])),
  tree: (size) =>
    range(size).map((at) =>
      step(
        at,
        [2 * at - size, 2 * at - size + 1].filter((other) => other >= 0 && other < at),
      ),
    ),
  router: (size) =>
    range(size).map((at) => {
      if (at === 0 || at === size - 1) return step(at, range(Math.max(0, at - 1), 1));
      return step(at, [Math.max(0, at - BRANCHES)], { branch: at % Math.min(BRANCHES, size - 2) });
    }),
  random: (size, seed) =>
    range(size).map((at) => {
      const next = (other: number) =>
        other + 1 + Math.floor(chance(seed, other) * (size - 1 - other));
      const reads = (other: number) => next(other) === at || chance(seed, other, at) < 0.2;
      return step(at, range(at).filter(reads));
    }),
};

/** The search's constants, and the peers' settings, were chosen on the first three alone. */
export const TUNING_SHAPES = ["chain", "fan-in", "gated"];
export const TEST_SHAPES = ["diamond", "tree", "router", "random"];

export class Task {
  readonly steps: Step[];
  readonly prompts: Prompts;
  readonly inputs = range(100);
  readonly validation = range(50, 1_000);
  /** Replies whose wording changes with the question make every later step ask anew. */
  readonly wordy: boolean;
  readonly #noise: number;
  readonly #faultRate: number;
  /** Whether a fault spoils the same inputs under any wording, or strikes at random. */
  readonly #systematic: boolean;
  readonly #kinds: number;
  #reflections = 0;

  constructor(
    readonly shape: string,
    readonly faults: number,
    readonly seed: number,
  ) {
    const draw = (what: string) => chance(shape, seed, what);
    this.steps = shapes[shape]!(4 + Math.floor(7 * draw("size")), seed);
    this.wordy = draw("wordy") < 0.5;
    this.#systematic = draw("systematic") < 0.5;
    this.#noise = 0.01 + 0.02 * draw("noise");
    this.#faultRate = 0.3 + 0.4 * draw("rate");
    this.#kinds = Math.min(BRANCHES, this.steps.length - 2);
    const faulty = this.steps.toSorted((a, b) => draw(a.name) - draw(b.name)).slice(0, faults);
    const text = (one: Step) => `${faulty.includes(one) ? "faulty" : "sound"} ${one.name}`;
    this.prompts = Object.fromEntries(this.steps.map((one) => [one.name, text(one)]));
  }

  runs({ branch }: Step, input: number): boolean {
    return branch === undefined || input % this.#kinds === branch;
  }

  question({ reads }: Step, input: number, answers: Record<string, string>): string {
    return [input, ...reads.flatMap((name) => answers[name] ?? [])].join(" ");
  }

  /** The model. A wrong answer from any step that it reads makes its own wrong. */
  answer(prompt: string, question: string): string {
    const [quality, name] = prompt.split(" ");
    const luck = (what: string) => chance(this.seed, prompt, question, what);
    const input = question.split(" ")[0];
    const exposure = this.#systematic ? chance(this.seed, name, input) : luck("fault");
    const rate = { sound: 0, harmed: 0.25, faulty: this.#faultRate }[quality!]!;
    const isWrong = question.includes("wrong") || exposure < rate || luck("noise") < this.#noise;
    return `${isWrong ? "wrong" : "right"}${this.wordy ? `:${luck("words").toFixed(6)}` : ""}`;
  }

  score(answers: Record<string, string>): number {
    return Number(answers[this.steps.at(-1)!.name]!.startsWith("right"));
  }

  /** One run without any framework. `onCall` is told of each model call. */
  run(prompts: Prompts, input: number, onCall?: (question: string) => void) {
    const answers: Record<string, string> = {};
    const steps: Record<string, Omit<Case, "score">> = {};
    for (const one of this.steps.filter((each) => this.runs(each, input))) {
      const read = this.question(one, input, answers);
      onCall?.(`${prompts[one.name]}\n${read}`);
      answers[one.name] = this.answer(prompts[one.name]!, read);
      steps[one.name] = { read, answered: answers[one.name]! };
    }
    return { score: this.score(answers), steps };
  }

  /** Mends a bad prompt half of the time, if a case shows it going wrong. One other edit in five harms. */
  reflect(prompt: string, cases: readonly Case[]): string {
    const [quality, name] = prompt.split(" ");
    const draw = (what: string) => chance(this.seed, this.#reflections, name, what);
    this.#reflections++;
    const isShown = cases.some(
      ({ read, answered, score }) =>
        score < 1 && answered.includes("wrong") && !read.includes("wrong"),
    );
    const next =
      quality === "sound"
        ? draw("harm") < 0.2
          ? "harmed"
          : "sound"
        : isShown && draw("mend") < 0.5
          ? "sound"
          : quality;
    return `${next} ${name} ${draw("words").toFixed(6)}`;
  }

  /** The mean score on inputs that no optimiser sees. */
  testScore(prompts: Prompts): number {
    const inputs = range(1_000, 10_000);
    return (
      inputs.reduce((total, input) => total + this.run(prompts, input).score, 0) / inputs.length
    );
  }

  /** Four fifths of the way from the planted faults to none. */
  target(): number {
    const mended = this.steps.map(({ name }) => [name, `sound ${name}`]);
    return 0.2 * this.testScore(this.prompts) + 0.8 * this.testScore(Object.fromEntries(mended));
  }
}

export const MAX_CALLS = 6_000;

/** How an optimiser fared. */
export interface Outcome {
  /** The model calls, the reflector's included, when its answer first reached the target. */
  calls: number;
  changed: boolean;
}
