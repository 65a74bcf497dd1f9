import { agentMemory } from "./schema/agent-memory.js";
import { answerOrigins, answers } from "./schema/answers.js";
import { checkpoints } from "./schema/checkpoints.js";
import { keyLocks } from "./schema/key-locks.js";
import { ledger, ledgerAnswers } from "./schema/ledger.js";
import { promptRuns, promptVersions } from "./schema/prompt-versions.js";
import { runs } from "./schema/runs.js";

/**
 * Entry n takes a store from format version n to n + 1, in one transaction. A released entry
 * never changes: add another.
 */
export const migrations: readonly (readonly string[])[] = [
  // Version 1, one feature a line.
  [
    answers, // the model gateway's cache
    agentMemory, // FinAgent's memory agent
    promptVersions, // what the optimiser learned
    checkpoints, // LangGraph's checkpoints
    ledger, // paper trading
    runs, // past runs and their reports
  ],
  // Version 2.
  [
    promptRuns, // where each optimisation began and ended
    keyLocks, // the questions that are being paid for
    answerOrigins, // each answer's model and date
  ],
  // Version 3.
  [
    ledgerAnswers, // each agent's answer in a paper book
  ],
];
