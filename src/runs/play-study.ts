import { Backtester } from "../engine/backtester.js";
import type { AccountPlan } from "../engine/plan-accounts.js";
import type { Session } from "../engine/session.js";
import { teamGame } from "../engine/team-game.js";
import { fitGames } from "../shapley/fit/fit-games.js";
import { judgeAgents, type PositionGame } from "../shapley/index.js";
import type { IntervalSettings } from "../shapley/options.js";
import { resultOfRecord } from "./account-result.js";
import type { AccountRunner } from "./parallel/account-runner.js";
import { runAccounts } from "./run-accounts.js";
import type { Study } from "./study-plan.js";

/** Plays every account and replicate, and judges each. */
export async function playStudy(
  session: Session,
  { coalitions, pilots }: Study,
  intervals: IntervalSettings,
  runner: AccountRunner,
) {
  const started: ReturnType<typeof start>[] = [];

  async function start(account: AccountPlan, replicate?: number) {
    const backtester = new Backtester(session, account, { replicate });
    const pilot = pilots?.get(account);
    const played = await runner.run("attribute", backtester, { coalitions, intervals, pilot });
    const game = teamGame(backtester, played, coalitions, pilot);
    return { ...played, backtester, game, replicate };
  }

  async function fitAll() {
    const plays = await Promise.all(started);
    const played = plays.map(({ game }) => game);
    const informed = session.team.agents.flatMap(({ name, market, tools }) =>
      (market ?? tools) ? name : [],
    );
    const fitted =
      pilots && !session.options.dryRun ? fitGames(played, informed, intervals) : undefined;
    const games: PositionGame[] = fitted?.games ?? played;
    return {
      plays,
      games,
      settings: { ...intervals, fitErrors: fitted?.fitErrors },
      summary: fitted?.summary,
    };
  }

  let fitting: ReturnType<typeof fitAll> | undefined;
  // One fit serves all accounts, so none that needs it is judged until all are played.
  async function judgeFitted(at: number) {
    const { games, settings } = await (fitting ??= fitAll());
    return judgeAgents([games[at]!], settings);
  }

  const run = await runAccounts("attribute", session, async (account, replicate) => {
    const at = started.push(start(account, replicate)) - 1;
    const { backtester, record, attribution = await judgeFitted(at) } = await started[at]!;
    return resultOfRecord(backtester, record, { attribution });
  }).finally(() => runner.close());
  return { run, ...(await (fitting ?? fitAll())) };
}
