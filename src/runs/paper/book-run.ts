import { Backtester } from "../../engine/backtester.js";
import type { Session } from "../../engine/session.js";
import type { Turn } from "../../nodes/account-record.js";
import type { Answer } from "../../nodes/agent.js";
import { accountResult } from "../account-result.js";
import { runAccounts } from "../run-accounts.js";
import type { RunResult } from "../run-result.js";
import type { BookAccount } from "./book-account.js";
import { answerOf } from "./entries.js";

const withoutInputs = (answer: Answer): Turn => ({ answer, market: undefined, account: undefined });

/** The book so far as a run's result, for a report. Undefined until it has made a decision. */
export async function bookRun(
  session: Session,
  accounts: readonly BookAccount[],
): Promise<RunResult | undefined> {
  const isAnswered = ({ decision }: BookAccount["decided"][number]) =>
    answerOf(decision).status === "answered";
  if (!accounts.some(({ decided }) => decided.some(isAnswered))) return undefined;
  // These read what each agent was shown, which a ledger does not hold.
  const team = { ...session.team, audit: undefined, summarise: undefined };
  const book = { ...session, team, accounts: accounts.map(({ plan }) => plan) };
  const shared = new Map<Answer, Turn>();
  const turnOf = (answer: Answer) =>
    shared.get(answer) ?? shared.set(answer, withoutInputs(answer)).get(answer)!;
  return runAccounts("paper", book, (plan) => {
    const { simulation, decided } = accounts[book.accounts.indexOf(plan)]!;
    const backtester = new Backtester(book, plan);
    const decisions = decided.map(({ bar, decision }) => {
      const answer = answerOf(decision);
      const turns: Record<string, Turn> = {};
      for (const name in decision.answers) turns[name] = turnOf(decision.answers[name]!);
      turns[backtester.dag.sink] = withoutInputs(answer);
      return { bar, action: decision.action, answer, turns };
    });
    return accountResult(backtester, { simulation, decisions }, {});
  });
}
