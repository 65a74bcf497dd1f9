import { type Candidate, Candidates } from "./candidates.js";
import type { EditWriter } from "./edit-writer.js";
import type { Evaluator } from "./evaluator.js";
import type { TrainingInputs } from "./examples.js";
import type { Edit, HeldOutTrials } from "./held-out-trials.js";
import { JointEditor } from "./joint-edit.js";
import type { Prompts } from "./options.js";
import { Screen } from "./screen.js";
import { TrainingSample } from "./training-sample.js";

/** The fewest training inputs that are run. */
const FIRST_INPUTS = 4;
/** The failures that the first round looks for, and how many inputs it may run to find them. */
const FIRST = { failures: 2, inputs: 12 };
/** What each later round adds. */
const MORE = { failures: 1.5, inputs: 8 };
/** The chance of not being a fix at which an edit gets the first trial. Later trials need less. */
const DOUBT = { withInputsLeft: 0.25, withNone: 0.5 };
/** All prompts are edited at once where, from this round on, this share of failures is unmended. */
const STUCK = { round: 3, share: 0.7, failures: 3 };
/** Where a good edit leaves this much to gain, its trial waits so long for a second. */
const WAIT = { shortfall: 0.3, failures: 2, rounds: 4 };

interface Setting {
  evaluator: Evaluator;
  training: TrainingInputs;
  writer: EditWriter;
  trials: HeldOutTrials;
}

/** The search for one edit that beats some prompts. It goes in rounds, each on more failures. */
export class Search {
  rounds = 0;
  readonly sample: TrainingSample;
  readonly #screen: Screen;
  readonly #candidates: Candidates;
  readonly #joint: JointEditor;

  constructor(
    private readonly setting: Setting,
    readonly prompts: Prompts,
  ) {
    const { evaluator, training, writer } = setting;
    this.sample = new TrainingSample(evaluator, prompts, training);
    this.#screen = new Screen(evaluator, this.sample);
    this.#candidates = new Candidates(this.#screen);
    this.#joint = new JointEditor(evaluator, writer, prompts);
  }

  /** Writes as many edits as there are prompts. If one is kept, gives the search that builds on it. */
  async round(): Promise<Search | undefined> {
    const { sample, rounds } = this;
    const failures = Math.round(FIRST.failures + MORE.failures * rounds);
    await sample.grow(FIRST_INPUTS);
    await sample.grow(FIRST.inputs + MORE.inputs * rounds, failures);
    this.rounds++;
    const next = await this.#explore(Object.keys(this.prompts).length);
    return next ?? ((await this.#editJointly()) ? this.#explore(0) : undefined);
  }

  /** Takes the most worthwhile step again and again, until that would be one new edit too many. */
  async #explore(newEdits: number): Promise<Search | undefined> {
    for (;;) {
      const ranked = this.#candidates.ranked();
      const ready = ranked.find((each) => this.#isReady(each));
      const [best] = ranked;
      if (ready) {
        const next = await this.#keep(ready.edit!);
        if (next) return next;
      } else if (!best?.worth || (!best.edit && newEdits-- === 0)) {
        return undefined;
      } else if (best.run) {
        const edit = best.edit ?? (await this.#write(best.name));
        if (edit) await this.#screen.run(edit, best.run);
      } else {
        await this.sample.grow(this.sample.runs.length + 1);
      }
    }
  }

  #isReady({ edit, fix, worth }: Candidate): boolean {
    const doubt =
      worth > 0 ? DOUBT.withInputsLeft / (this.setting.trials.count + 1) : DOUBT.withNone;
    return edit !== undefined && fix >= 1 - doubt && this.#screen.hasMended(edit);
  }

  async #write(name: string): Promise<Edit | undefined> {
    const { writer } = this.setting;
    const text = await writer.write(name, this.sample, (run) => this.#screen.luck(name, run));
    if (text !== undefined && this.#candidates.isNew({ [name]: text })) {
      return this.#add({ [name]: text });
    }
    this.#candidates.noteBlank(name);
    return undefined;
  }

  #add(prompts: Prompts): Edit {
    const edit = { prompts, parent: this.prompts };
    this.setting.writer.edits.push(edit);
    this.#candidates.add(edit);
    return edit;
  }

  async #editJointly(): Promise<boolean> {
    const { runs, failures } = this.sample;
    const unmended = this.#screen.unmended();
    const enough = this.rounds >= STUCK.round ? STUCK.share * failures.length : runs.length;
    if (unmended.length < Math.max(enough, STUCK.failures)) return false;
    const found = await this.#joint.attempt(unmended.slice(-STUCK.failures));
    if (!found || !this.#candidates.isNew(found.prompts)) return false;
    const edit = this.#add(found.prompts);
    for (const run of found.mended) await this.#screen.run(edit, run);
    return true;
  }

  /** Gives an edit its trial, at once or together with a second edit. */
  async #keep(edit: Edit): Promise<Search | undefined> {
    const { trials } = this.setting;
    this.#candidates.close(edit);
    const next = new Search(this.setting, { ...this.prompts, ...edit.prompts });
    const { sample } = next;
    await sample.grow(Math.min(this.sample.runs.length, FIRST.inputs));
    // Two edits together have a larger gain, which takes far fewer held-out inputs to confirm.
    const waits = () =>
      sample.failures.length >= WAIT.failures && sample.shortfall > WAIT.shortfall;
    while (this.prompts === trials.confirmed && next.rounds < WAIT.rounds && waits()) {
      const both = await next.round();
      if (both) return both;
    }
    return (await trials.run(edit, next.prompts)) ? next : undefined;
  }
}
