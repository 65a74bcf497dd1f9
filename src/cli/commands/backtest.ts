import type { Command } from "commander";
import { addParallelFlags } from "../queue-flag.js";
import { addRunFlags, type RunFlags } from "../run-flags.js";

export function addBacktestCommand(program: Command): void {
  addParallelFlags(addRunFlags(program.command("backtest")))
    .description("trade a team through past data, beside the baselines")
    .action(async (team: string, flags: RunFlags) => {
      const { runTeam } = await import("../run-team.js");
      const { backtest } = await import("../../runs/backtest.js");
      await runTeam(team, flags, backtest);
    });
}
