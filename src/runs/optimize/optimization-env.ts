import type { AccountPlan } from "../../engine/plan-accounts.js";
import type { Session } from "../../engine/session.js";
import { type Agent, asksModel } from "../../nodes/agent.js";
import { stanceIn } from "../../nodes/stance.js";
import { advised, callIn, withLessons } from "../../nodes/with-lessons.js";
import {
  type Gains,
  isText,
  type Program,
  type ProgramAgent,
  type Rollout,
  type Signal,
} from "../../prompts/optimizer/program.js";
import type { PromptVersion } from "../../prompts/store/prompt-version.js";
import { without } from "../../shapley/dag.js";
import type { PlayedGame } from "../../shapley/index.js";
import { Wiring } from "../../shapley/wiring.js";
import { mean, sum } from "../../tools/math/statistics.js";
import { AccountEnv, type AccountOptions } from "./account-env.js";
import { type Round, roundsOf } from "./calendar.js";
import { casesOf } from "./cases-of.js";
import { callGains, payoffGains, standardised } from "./gains.js";
import type { TeamRun } from "./team-run.js";
import { trainingCases } from "./training-cases.js";

export interface EnvOptions extends AccountOptions {
  /** Whether it plays the runs that judge an agent whose calls cannot. */
  readonly playsControls: boolean;
}

/** One run for each of the accounts. */
export interface PooledRun extends Rollout {
  readonly runs: readonly TeamRun[];
}

type Control = NonNullable<ReturnType<Program<PooledRun>["control"]>>;

/** A team on one account or many as the optimiser's program. One decision is one date. */
export class OptimizationEnv implements Program<PooledRun> {
  decisions = 0;
  /** By name, so that nothing depends on the order in which symbols were given. */
  readonly accounts: readonly AccountEnv[];
  readonly rounds: readonly Round[];
  readonly live: PooledRun;
  readonly agents: readonly ProgramAgent[];
  readonly #wiring: Wiring;
  readonly #controls = new Map<string, Control>();

  constructor(
    private readonly session: Session,
    plans: readonly AccountPlan[],
    readonly options: EnvOptions,
  ) {
    this.accounts = plans
      .toSorted((a, b) => (a.name < b.name ? -1 : 1))
      .map((plan) => new AccountEnv(session, plan, options));
    this.live = this.#pool(this.accounts.map(({ live }) => live));
    this.rounds = roundsOf(this.live.runs.map(({ backtester }) => backtester));
    this.#wiring = new Wiring(this.live.runs[0]!.backtester.dag);
    const playersReadBy = (agent: Agent): string[] =>
      session.team.agents
        .filter(({ name }) => agent.reads.includes(name))
        .flatMap((parent) => (parent.fixed ? playersReadBy(parent) : parent.player));
    this.agents = this.#wiring.players.map((name) => ({
      name,
      reads: [...new Set(playersReadBy(this.agent(name)))].filter((each) => each !== name),
    }));
    for (const [player, { name }] of options.playsControls ? this.agents.entries() : []) {
      const agent = this.agent(name);
      if (!this.#wiring.needs(player) || !asksModel(agent) || !agent.rule) continue;
      const ruled = (own: Agent) => ({ ...own, model: undefined });
      const rollout = this.#pool(this.accounts.map((each) => each.shadow(name, ruled, false)));
      this.#controls.set(name, { measure: "rule swap", rollout });
    }
  }

  get time(): string {
    return this.rounds[this.decisions]!.time;
  }

  get baseline(): PooledRun {
    return this.#pool(this.accounts.map(({ baseline }) => baseline));
  }

  /** As declared. For a speaker in a debate, its last turn. */
  agent(player: string): Agent {
    return this.session.team.agents.findLast((agent) => agent.player === player)!;
  }

  async advance(to = this.rounds.length): Promise<void> {
    await Promise.all(this.accounts.map((each) => each.advance(this.#instantOf(to))));
    const from = this.decisions;
    this.decisions = to;
    if (this.options.playsControls && to < this.rounds.length) await this.#leaveOut(from);
  }

  /** Shapley values are of one account, which is all that the paper's policy has. */
  game(from: number): PlayedGame {
    return this.accounts[0]!.game(from);
  }

  payoffGains(of: PooledRun, over: PooledRun, from: number): Gains {
    const since = this.#instantOf(from);
    return payoffGains(
      this.accounts.map((each, at) => each.payoffs(of.runs[at]!, over.runs[at]!, since)),
    );
  }

  callGains(player: string, from: number, of: PooledRun, over?: PooledRun | "reports"): Gains {
    const { reads } = this.agents.find(({ name }) => name === player)!;
    const agent = this.agent(player);
    const records = this.accounts.flatMap((account, at) =>
      account.subjectsOf(agent).map((symbol) => {
        const run = of.runs[at]!;
        const { moves, exitBars } = account.returns(symbol);
        return {
          from: account.decisionsBefore(this.#instantOf(from)),
          calls: run.signals(player, symbol),
          rival:
            over === "reports"
              ? meanCalls(reads.map((parent) => run.signals(parent, symbol)))
              : over?.runs[at]!.signals(player, symbol),
          exits: account.returns(symbol, agent).exits,
          moves: standardised(moves),
          dates: exitBars.map((bar) => account.dates[bar]!),
        };
      }),
    );
    return callGains(records);
  }

  control(agent: string): Control | undefined {
    return this.#controls.get(agent);
  }

  trainingGains(player: string, from: number): Gains | undefined {
    if (!this.#hasEvidence(player)) return undefined;
    const values = this.#trainingCases(player, from).map(({ outcome }) => outcome);
    return { measure: "training", values };
  }

  teachable(player: string): boolean {
    const agent = this.agent(player);
    if (this.#hasEvidence(player)) return true;
    // A lesson tells a model how its calls turned out, and no screen of text can take that out.
    if (asksModel(agent)) return this.session.team.screen === undefined;
    const hasCall = (output: unknown) => Boolean(callIn(output));
    const output = this.live.runs
      .flatMap(({ account }) => account.decisions!)
      .map(({ turns }) => turns[agent.name]!.answer.output)
      .flatMap((each) => (agent.perSymbol ? Object.values(Object(each)) : [each]))
      .find(hasCall);
    // A step with no prompt that gives the action is the team's code, and may hold its limits.
    if (agent.prompt === undefined && !stanceIn(output)) return false;
    return advised(agent, output, [{ when: "any", advice: "reverse", text: "" }]) !== output;
  }

  async cases(player: string, changedAt: number) {
    if (this.#hasEvidence(player))
      return { cases: this.#trainingCases(player, changedAt), pending: 0 };
    const [agent, since] = [this.agent(player), this.#instantOf(changedAt)];
    const all = await Promise.all(
      this.accounts.flatMap((each) =>
        (agent.perSymbol ? each.subjectsOf(agent) : [undefined]).map((symbol) =>
          casesOf(each, agent, since, symbol),
        ),
      ),
    );
    const cases = all.flatMap((each) => each.cases);
    cases.sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
    return { cases, pending: sum(all.map(({ pending }) => pending)) };
  }

  shadow({ agent: player, lessons }: PromptVersion): PooledRun {
    const taught = (agent: Agent) => withLessons(agent, lessons);
    return this.#pool(this.accounts.map((each) => each.shadow(player, taught, true)));
  }

  stop({ runs }: PooledRun): void {
    this.accounts.forEach(({ forks }, at) => forks.delete(runs[at]!));
  }

  /** Plays the team without each agent that has shown, since round `from`, that it makes no calls. */
  async #leaveOut(from: number): Promise<void> {
    const wiring = this.#wiring;
    for (const [player, { name }] of this.agents.entries()) {
      if (this.#controls.has(name) || wiring.needs(player) || this.#hasEvidence(name)) continue;
      if (!this.live.signals(name, from).some(isText)) continue;
      const others = wiring.prune(without(wiring.grand, player));
      const runs = await Promise.all(this.accounts.map((each) => each.part(others)));
      this.#controls.set(name, { measure: "left out", rollout: this.#pool(runs) });
    }
  }

  /** Whether the agent is judged and taught by the team's training-side evidence, and not by returns. */
  #hasEvidence(player: string): boolean {
    const { team } = this.session;
    if (!team.evidence || !asksModel(this.agent(player))) return false;
    return this.live.runs.some(({ account }) =>
      account.decisions!.some(({ turns }) => team.evidence!(player, turns).length > 0),
    );
  }

  #trainingCases(player: string, from: number) {
    return this.live.runs
      .flatMap((run) => trainingCases(run, player, this.#instantOf(from)))
      .sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
  }

  #instantOf(round: number): number {
    return this.rounds[round]?.knownAt ?? Infinity;
  }

  #pool(runs: readonly TeamRun[]): PooledRun {
    const signals = (agent: string, from: number) => {
      const parts = this.accounts.flatMap((each, at) =>
        each
          .subjectsOf(this.agent(agent))
          .map((symbol) =>
            runs[at]!.signals(agent, symbol).slice(each.decisionsBefore(this.#instantOf(from))),
          ),
      );
      // Every cycle asks for all of them, and `flatMap` is many times slower.
      return ([] as Signal[]).concat(...parts);
    };
    return { runs, signals };
  }
}

function meanCalls(reports: readonly (readonly Signal[])[]): number[] {
  return reports[0]!.map((_, decision) => {
    const told = reports.map((each) => each[decision]).filter((call) => typeof call === "number");
    return told.length > 0 ? mean(told) : 0;
  });
}
