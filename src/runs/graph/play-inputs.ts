import { InputError, messageOf } from "../../errors.js";
import { DEFAULT_CONCURRENCY } from "../../models/gateway-options.js";
import { type Coalition, includes } from "../../shapley/dag.js";
import { inOrderOfWorth } from "./coalitions.js";
import { inParallel } from "./in-parallel.js";
import { InputPlay, type InputOutcome, type GraphTask } from "./play-input.js";
import { type Player, type PlayerOptions, Players } from "./players.js";
import type { GraphRunner } from "./runner/graph-runner.js";
import { OutOfCalls } from "./runner/refusal.js";
import { stateKey } from "./runner/state-key.js";

export interface PlayOptions<Input, Output> extends GraphTask<Input, Output>, PlayerOptions {
  concurrency?: number | undefined;
  dryRun?: boolean | undefined;
  seed: number;
  /** The coalitions played so far, summed over the inputs. */
  onPlayed: (done: number, total: number) => void;
}

export interface Plays<Input, Output> {
  players: Player[];
  needed: Map<string, string>;
  coalitions: Coalition[];
  /** By input, then by coalition. */
  outcomes: InputOutcome[][];
  inputs: InputPlay<Input, Output>[];
}

/**
 * Plays the first input through before any other, so that an obstacle costs one input. Then runs
 * the whole graph on each, which shows its routes and tools, and then the other coalitions.
 */
export async function playInputs<Input, Output>(
  runner: GraphRunner<Input, Output>,
  options: PlayOptions<Input, Output>,
): Promise<Plays<Input, Output>> {
  const { callsPerInput, concurrency = DEFAULT_CONCURRENCY } = options;
  const inputs = replicatesOf(options.inputs).map(
    (replicate, index) => new InputPlay(runner, options, index, replicate),
  );
  /** The players without which the graph or its score fails. */
  const failing = new Map<string, string>();

  function findPlayers(): Players {
    const found = new Players(runner.pregel, runner.seen, options);
    const owned = found.all.filter(({ kind }) => kind !== "node");
    runner.toolPlayers = new Map(owned.map(({ tools, name }) => [tools[0]!, name]));
    return found;
  }

  async function playWhole(some: typeof inputs): Promise<Players> {
    await inParallel(some, concurrency, (input) => input.playWhole()).catch(orTooSmall);
    // In the order of the inputs, so that the players' order does not depend on timing.
    for (const input of some) runner.seen.add(input.wholeTrace);
    return findPlayers();
  }

  /** Finds whether the failure is for want of one player. If not, the coalition has no answer. */
  async function blame(input: InputPlay<Input, Output>, absent: Player[]): Promise<void> {
    for (const player of absent) {
      const { failure } = await input.play([player]);
      if (!failure || failing.has(player.name)) continue;
      const what = failure.inScore ? "score" : "graph";
      failing.set(player.name, `Without it the ${what} fails: ${messageOf(failure.error)}`);
    }
  }

  async function playCoalitions(found: Players, some: typeof inputs, last: boolean) {
    const known = failing.size;
    const players = found.all.filter(({ name }) => !failing.has(name));
    const coalitions = inOrderOfWorth(players, callsPerInput, options.seed);
    const outcomes = some.map((): InputOutcome[] => []);
    let affordable = coalitions.length;
    let done = 0;
    // Under a budget, coalitions go one by one, so that where it ends does not depend on timing.
    const inputsAtOnce = Math.min(concurrency, some.length);
    const coalitionsAtOnce = callsPerInput ? 1 : Math.floor(concurrency / inputsAtOnce);
    await inParallel(some, inputsAtOnce, async (input, index) => {
      await inParallel(coalitions, coalitionsAtOnce, async (coalition, at) => {
        if (at >= affordable || failing.size > known) return;
        const absent = players.filter((_, player) => !includes(coalition, player));
        try {
          const outcome = (outcomes[index]![at] = await input.play(absent));
          if (outcome.failure && !options.dryRun) await blame(input, absent);
        } catch (error) {
          if (!(error instanceof OutOfCalls)) throw error;
          affordable = Math.min(affordable, at);
        }
        options.onPlayed(++done, affordable * inputs.length);
      });
      input.checkUnchanged();
      if (last && !callsPerInput && failing.size === known) input.release();
    });
    if (failing.size > known) return playCoalitions(found, some, last);
    if (affordable < Math.min(2, coalitions.length)) orTooSmall(new OutOfCalls());
    return {
      players,
      needed: new Map([...found.needed, ...failing]),
      coalitions: coalitions.slice(0, affordable),
      outcomes: outcomes.map((own) => own.slice(0, affordable)),
      inputs,
    };
  }

  function orTooSmall(error: unknown): never {
    if (!(error instanceof OutOfCalls)) throw error;
    throw new InputError(
      `${callsPerInput} calls for each input do not cover the whole graph and its fixed nodes ` +
        "alone. Raise callsPerInput to several times what one run of the graph takes.",
    );
  }

  function check(found: Players): void {
    found.checkNames();
    if (found.all.length > 0) return;
    throw new InputError(
      "The graph has no node, tool or task that can be left out, so there is no one to credit.",
    );
  }

  const declared = findPlayers();
  if (declared.complete) check(declared);
  inOrderOfWorth(declared.all, callsPerInput, options.seed);

  const probed = inputs.slice(0, 1);
  const first = await playWhole(probed);
  if (first.all.length === 0) check(first);
  await playCoalitions(first, probed, false);
  const known = runner.seen.size;
  const found = await playWhole(inputs);
  check(found);
  if (runner.seen.size > known) {
    inputs[0]!.forgetCoalitions();
    failing.clear();
  }
  return playCoalitions(found, inputs, true);
}

/** An input that is listed again is sampled again. */
function replicatesOf(inputs: readonly unknown[]): number[] {
  const counts = new Map<string, number>();
  return inputs.map((input) => {
    const { key } = stateKey(input);
    return counts.set(key, (counts.get(key) ?? -1) + 1).get(key)!;
  });
}
