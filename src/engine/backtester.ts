import type { RunnableConfig } from "@langchain/core/runnables";
import type { DecisionRecord, Turn } from "../nodes/account-record.js";
import { DecisionStep, type Outcome } from "../graphs/decision-step.js";
import { type AccountWithHistory, type HistoryEntry, historyEntry } from "../graphs/memory.js";
import type { RunContext } from "../graphs/open-context.js";
import { listedAt } from "../graphs/per-symbol.js";
import type { Instruction, TeamSpec } from "../graphs/team.js";
import { after, type MaybePromise } from "../maybe-promise.js";
import { type Agent, type Answer, asksModel, isStateful } from "../nodes/agent.js";
import { type Coalition, type Dag, grandCoalition, membersOf } from "../shapley/dag.js";
import { viewAt } from "../tools/data/view-at.js";
import { isoInZone } from "../tools/data/zoned-time.js";
import { returnsOf } from "../tools/metrics/index.js";
import { decisionBars, type MarketRules, Simulation } from "../tools/trading/index.js";
import { backtestGraph, GraphRun } from "./graph-run.js";
import type { AccountPlan } from "./plan-accounts.js";
import { type Evaluate, playCoalitions } from "./play-coalitions.js";
import { promptsInForce } from "./prompts-in-force.js";
import { isLongRun, RereadTurn } from "./reread-turn.js";
import type { Session } from "./session.js";
import { TurnPool } from "./turn-pool.js";

/** One coalition's own account. */
export interface CoalitionAccount {
  readonly coalition: Coalition;
  readonly simulation: Simulation;
  /** The bars at which its decision failed, so that it kept its position. */
  readonly failed: number[];
  /** Its earlier decisions, where an agent has memory. */
  readonly history?: HistoryEntry[];
  /** Only a live account keeps these, and only it decides through the graph. */
  readonly decisions?: DecisionRecord[];
}

interface BacktesterOptions {
  /** In place of the session's team and rules. */
  team?: TeamSpec;
  rules?: MarketRules;
  replicate?: number;
  /** The agent as it stands at a decision time. Return the agent itself to leave it be. */
  revise?: (agent: Agent, time: number) => Agent;
}

interface OpenDecision {
  readonly bar: number;
  readonly step: DecisionStep;
  /** Each live account's run of the graph, if decisions go through it. */
  readonly graphRuns: ReadonlyMap<CoalitionAccount, GraphRun>;
}

/** Runs a team along one timeline, with an account for each coalition that is played. */
export class Backtester {
  readonly team: TeamSpec;
  readonly rules: MarketRules;
  readonly dag: Dag;
  /** The bar of each decision, in order. */
  readonly steps: Int32Array;
  /** The agents that read an account, or their memory of it. */
  readonly stateful: readonly string[];
  readonly #context: RunContext;
  readonly #turns: TurnPool;
  readonly #rereads: boolean;
  readonly #revise: BacktesterOptions["revise"];
  /** LangGraph takes longer than rules do, so a run with no model and no listener goes without. */
  readonly #usesGraph: boolean;

  constructor(
    readonly session: Session,
    readonly account: AccountPlan,
    { team = session.team, rules, replicate, revise }: BacktesterOptions = {},
  ) {
    const { clock = "day", agents } = team;
    const { rebalance, benchmark } = session.options;
    this.team = team;
    this.rules = rules ?? session.context.services.rules;
    this.steps = decisionBars(account.timeline, clock === "once" ? clock : (rebalance ?? clock));
    this.dag = {
      sink: team.decision.name,
      nodes: agents.map(({ name, reads, player, fixed }) => ({
        name,
        parents: reads,
        player: fixed ? undefined : player,
      })),
    };
    this.stateful = agents.filter(isStateful).map((agent) => agent.name);
    this.#context = { ...session.context, replicate, rebalance, benchmark };
    this.#turns = session.context.services.memo("pool of turns", () => new TurnPool());
    this.#rereads = session.isPrebuilt && isLongRun(session);
    this.#usesGraph = agents.some(asksModel) || (session.traced && team === session.team);
    const learned = team === session.team ? promptsInForce(session, account) : undefined;
    this.#revise =
      learned && revise ? (agent, time) => revise(learned(agent, time), time) : (learned ?? revise);
  }

  /** The whole team's account, which keeps every fill and decision. */
  liveAccount(): CoalitionAccount {
    const simulation = new Simulation(this.account.timeline, this.rules);
    return {
      coalition: grandCoalition(this.dag),
      simulation,
      failed: [],
      decisions: [],
      ...this.#emptyHistory(),
    };
  }

  coalitionAccount(coalition: Coalition = grandCoalition(this.dag)): CoalitionAccount {
    const simulation = new Simulation(this.account.timeline, this.rules, { record: false });
    return { coalition, simulation, failed: [], ...this.#emptyHistory() };
  }

  /** Makes decisions `from` up to `to`, and leaves the accounts at the bar of the next, or the last. */
  async play(accounts: readonly CoalitionAccount[], from = 0, to = this.steps.length) {
    const { session } = this;
    session.progress.expect(accounts.length * (to - from));
    const live = accounts.filter(({ decisions }) => decisions);
    const unfinished = new Set<GraphRun>();
    await playCoalitions({
      dag: this.dag,
      stateful: this.stateful,
      // The live account goes first, so that a shared question is asked from its graph's node.
      accounts: [...new Set([...live, ...accounts])],
      steps: to - from,
      peers: session.accounts.length * (session.options.replicates ?? 1),
      open: (index, fail): OpenDecision => {
        const bar = this.steps[from + index]!;
        const step = this.stepAt(bar);
        const graphRuns = new Map<CoalitionAccount, GraphRun>();
        for (const account of this.#usesGraph ? live : []) {
          const run = this.#startGraph(step);
          graphRuns.set(account, run);
          unfinished.add(run);
          run.outcome.then(() => unfinished.delete(run), fail);
        }
        return { bar, step, graphRuns };
      },
      runAgent: ({ step, graphRuns }, name, parents, owner, state) =>
        graphRuns.get(owner)?.answerOf(name) ??
        step.runAgent(name, parents, state, this.#coalitionConfig(step, owner)),
      trade: (open, account, evaluate) =>
        session.checkAborted?.()?.then(() => this.#trade(open, account, evaluate)) ??
        this.#trade(open, account, evaluate),
    }).catch((error: unknown) => {
      for (const run of unfinished) run.cancel(error);
      throw error;
    });
    const next = this.steps[to] ?? this.account.timeline.length - 1;
    for (const { simulation } of accounts) simulation.advanceTo(next);
  }

  /** An account's return from each bar's close to the next, so far. */
  payoffs({ simulation }: CoalitionAccount): Float64Array {
    return returnsOf(simulation.equity, simulation.initial);
  }

  stepAt(bar: number): DecisionStep {
    const { timeline } = this.account;
    const { market } = this.session;
    const listed = this.team.accounts === "portfolio" ? listedAt(timeline, bar) : undefined;
    const symbols = listed ?? this.session.symbols;
    const first = listed?.[0] ?? timeline.symbols[0]!;
    const time = timeline.knownAt[bar]!;
    const revise = this.#revise;
    const team = revise
      ? { ...this.team, agents: this.team.agents.map((agent) => revise(agent, time)) }
      : this.team;
    const viewOf = (symbol = first) => viewAt(market, { time, symbol, symbols });
    return new DecisionStep(this.#context, team, viewOf, bar);
  }

  /** The whole team's decision for an account, with every agent's part in it. */
  decide(
    bar: number,
    step: DecisionStep,
    account: AccountWithHistory,
    graphRun = this.#usesGraph ? this.#startGraph(step) : undefined,
  ): MaybePromise<{
    instruction: Instruction;
    decision: DecisionRecord;
    answers: Record<string, Answer>;
  }> {
    const record = (answers: Record<string, Answer>, outcome?: Outcome) => {
      const { instruction, action } = outcome ?? step.decide(answers[this.dag.sink], account);
      const turns: Record<string, Turn> = {};
      for (const agent of this.team.agents) {
        const { name } = agent;
        const turn = this.#turns.turnOf(answers[name]!, step.read(name, account));
        const reread =
          this.#rereads && turn.market !== undefined && !asksModel(agent) && !agent.memory;
        turns[name] = reread ? new RereadTurn(turn, this, bar, name) : turn;
      }
      const { answer } = turns[this.dag.sink]!;
      return { instruction, decision: { bar, action, answer, turns }, answers };
    };
    if (!graphRun) return after(step.runTeam(account), record);
    graphRun.provide(account);
    return graphRun.outcome.then((outcome) => record(outcome.answers, outcome));
  }

  #trade({ bar, step, graphRuns }: OpenDecision, account: CoalitionAccount, evaluate: Evaluate) {
    const { simulation, decisions, history } = account;
    simulation.advanceTo(bar);
    const state = history ? { ...simulation.account, history } : simulation.account;
    if (decisions) {
      return after(this.decide(bar, step, state, graphRuns.get(account)), (made) => {
        decisions.push(made.decision);
        this.#execute(bar, step, account, state, made.answers, made.instruction);
      });
    }
    return after(evaluate(state), (answers) => {
      const instruction = step.instruct(answers[this.dag.sink], state);
      this.#execute(bar, step, account, state, answers, instruction);
    });
  }

  #execute(
    bar: number,
    step: DecisionStep,
    { simulation, failed, history }: CoalitionAccount,
    state: AccountWithHistory,
    answers: Record<string, Answer | undefined>,
    instruction: Instruction,
  ): void {
    if (answers[this.dag.sink]?.status === "failed") failed.push(bar);
    history?.push(historyEntry(this.team.agents, answers, state, step.view.time));
    if (instruction) simulation.instruct(instruction);
    this.session.progress.advance();
  }

  #emptyHistory(): Pick<CoalitionAccount, "history"> {
    return this.team.agents.some(({ memory }) => memory) ? { history: [] } : {};
  }

  #startGraph(step: DecisionStep): GraphRun {
    const { team } = this;
    const key = `graph of ${team.name}: ${team.agents.map(({ name }) => name).join()}`;
    const graph = this.#context.services.memo(key, () => backtestGraph(team));
    return new GraphRun(graph, step, this.#traceConfig(step));
  }

  /** A coalition's calls are made outside the graph, so their metadata says whose they are. */
  #coalitionConfig(step: DecisionStep, { coalition }: CoalitionAccount) {
    if (!this.session.traced) return {};
    return this.#traceConfig(step, { coalition: membersOf(this.dag, coalition) });
  }

  #traceConfig({ view }: DecisionStep, more?: object): RunnableConfig {
    const metadata = { account: this.account.name, time: isoInZone(view.time, view.zone), ...more };
    return { callbacks: this.session.options.callbacks, metadata };
  }
}
