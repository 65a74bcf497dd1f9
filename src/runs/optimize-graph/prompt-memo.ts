import { type Ask, NodeMemo } from "../graph/runner/node-memo.js";
import { record, scopes, type TraceEvent } from "../graph/runner/scope.js";
import type { Prompts } from "./options.js";

/** The nodes that read each prompt in one run. */
export function readersIn(trace: readonly TraceEvent[]): Map<string, Set<string>> {
  const readers = new Map<string, Set<string>>();
  for (const event of trace) {
    if (event.kind !== "prompt") continue;
    readers.set(event.name, (readers.get(event.name) ?? new Set<string>()).add(event.node));
  }
  return readers;
}

/** Which nodes have ever read each prompt. A prompt's name need not be a node's. */
export class PromptReads {
  readonly #readers: Map<string, Set<string>>;
  /** Counts the times that a node first read a prompt in a run where that prompt was edited. */
  readonly #surprises = new Map<string, number>();
  /** Names that a node looked up in vain, with that node. Some are libraries' own, such as `toJSON`. */
  readonly missing = new Map<string, string>();

  constructor(readonly declared: Prompts) {
    this.#readers = new Map(Object.keys(declared).map((name) => [name, new Set()]));
  }

  readersOf(name: string): ReadonlySet<string> {
    return this.#readers.get(name)!;
  }

  get unread(): string[] {
    return Object.keys(this.declared).filter((name) => this.readersOf(name).size === 0);
  }

  /** The node that is running reads this text of a prompt. */
  note(name: string, text: string): void {
    const scope = scopes.getStore();
    if (!scope?.node) return;
    const { node } = scope;
    record(scope, { kind: "prompt", node, name });
    const readers = this.#readers.get(name)!;
    if (readers.has(node)) return;
    readers.add(node);
    if (text === this.declared[name]) return;
    this.#surprises.set(node, (this.#surprises.get(node) ?? 0) + 1);
  }

  /** The edits that can change a node's answer. After a surprise, its earlier answers are unsafe. */
  editsSeenBy(node: string, prompts: Prompts): unknown[] {
    const edits = Object.entries(prompts).filter(
      ([name, text]) => text !== this.declared[name] && this.readersOf(name).has(node),
    );
    return [this.#surprises.get(node) ?? 0, edits];
  }
}

/**
 * One input's node answers, shared by all sets of prompts that a node cannot tell apart. So a search
 * or a clock upstream of an edit gives what it gave before, and the models after it are not asked again.
 */
export class PromptMemo extends NodeMemo {
  /**
   * The prompts of the current run, which note who reads them. It is one object for all runs, since
   * a node that is replayed may have put it in the state.
   */
  readonly watched: Prompts;
  #prompts: Prompts = {};

  /** `others` are the prompts in the user's config that are not being optimised. */
  constructor(
    private readonly reads: PromptReads,
    others: Prompts | undefined,
  ) {
    super();
    // The proxy is only the prototype, since `structuredClone` refuses an object that is one.
    const absent = new Proxy(Object.prototype, {
      get(target, name, receiver) {
        const node = scopes.getStore()?.node;
        if (node && typeof name === "string" && !(name in target)) reads.missing.set(name, node);
        return Reflect.get(target, name, receiver);
      },
    });
    this.watched = Object.assign(Object.create(absent), others);
    for (const name of Object.keys(reads.declared)) {
      const get = () => {
        reads.note(name, this.#prompts[name]!);
        return this.#prompts[name];
      };
      Object.defineProperty(this.watched, name, { get, enumerable: true });
    }
  }

  /** For the run that starts next. */
  under(prompts: Prompts): this {
    this.#prompts = prompts;
    return this;
  }

  override asker(): Ask {
    const [ask, prompts] = [super.asker(), this.#prompts];
    return (question) => {
      const edits = this.reads.editsSeenBy(question.scope.node, prompts);
      return ask({ ...question, occasion: [...question.occasion, edits] });
    };
  }
}
