import { writeFileSync } from "node:fs";
import { symbols } from "../scratch.js";
import {
  byModel,
  type Case,
  daily,
  dataFolder,
  flagsOf,
  json,
  MINUTES,
  teamJob,
  WARM_UP_DAYS,
} from "./case.js";

/** The file of a sweep with so many jobs, of 60 days each. */
export function sweepFile(jobs: number): string {
  const { data, from, last } = daily(60, jobs / 2);
  const file = `${data}.json`;
  writeFileSync(file, json({ data, teams: ["hivemind", "sma"], periods: [{ from, to: last }] }));
  return file;
}

export const hourly = (days: number) =>
  dataFolder({ days, symbols: symbols(7), interval: "hour" }, WARM_UP_DAYS);

export const teamCases: Case[] = [
  { name: "--help", make: () => ({ cli: ["--help"] }) },
  { name: "init", make: () => ({ cli: ["init"], api: "t.initProject()" }) },
  {
    name: "ask hivemind",
    size: [5, "symbols"],
    make(n) {
      const { data, last } = daily(1, n);
      const options = { data, at: `${last}T23:00Z` };
      return {
        cli: ["ask", "hivemind", ...flagsOf(options)],
        api: `t.ask(t.hivemind(), ${json(options)})`,
      };
    },
  },
  {
    name: "backtest hivemind",
    size: [250, "days"],
    make: (n) => teamJob("backtest", "hivemind", daily(n)),
  },
  {
    name: "backtest fund",
    size: [5, "symbols, 250 days"],
    make: (n) => teamJob("backtest", "fund", daily(250, n)),
  },
  {
    name: "backtest reits",
    size: [3, "funds, 120 days"],
    make: (n) => teamJob("backtest", "reits", dataFolder({ days: 120, symbols: symbols(n) }, 300)),
  },
  {
    name: "backtest finagent-stocks",
    size: [40, "days, 7 stocks"],
    make: (n) => teamJob("backtest", "finagent-stocks", hourly(n)),
  },
  {
    name: "backtest finagent-btc",
    size: [2, "days"],
    make: (days) =>
      teamJob(
        "backtest",
        "finagent-btc",
        dataFolder({ days, symbols: ["BTCUSDT"], ...MINUTES }, 9),
      ),
  },
  {
    name: "backtest sma",
    size: [70, "days of minutes"],
    make: (days) =>
      teamJob("backtest", "sma", dataFolder({ days, symbols: ["BTCUSDT"], ...MINUTES })),
  },
  {
    name: "attribute hivemind",
    size: [250, "days"],
    make: (n) => teamJob("attribute", "hivemind", daily(n)),
  },
  {
    name: "attribute hivemind, pooled",
    size: [5, "symbols, 250 days"],
    make: (n) => teamJob("attribute", "hivemind", daily(250, n)),
  },
  {
    name: "attribute --total-calls",
    size: [300, "calls"],
    make: (totalCalls) =>
      teamJob("attribute", "hivemind", daily(250, 2), { ...byModel, totalCalls }),
  },
  {
    name: "attribute debate",
    size: [60, "days"],
    make: (n) => teamJob("attribute", "debate", daily(n)),
  },
  {
    name: "optimize hivemind",
    size: [125, "days"],
    make: (n) => teamJob("optimize", "hivemind", daily(n)),
  },
  {
    name: "check hivemind",
    size: [25, "days"],
    make: (n) => teamJob("check", "hivemind", daily(n)),
  },
  {
    name: "compare teams",
    size: [250, "days"],
    make(n) {
      const { data, from } = daily(n);
      return {
        cli: ["compare", "hivemind", "debate", "sma", ...flagsOf({ data, from })],
        api: `t.compare([t.hivemind(), t.debate(), t.sma()], ${json({ data, from })})`,
      };
    },
  },
  {
    name: "compare models --dry-run",
    size: [60, "days"],
    make(n) {
      const { data, from } = daily(n);
      const options = { data, from, agent: "trader", between: ["rule", "ollama:x"], dryRun: true };
      return {
        cli: ["compare", "hivemind", ...flagsOf(options)],
        api: `t.compareModels(t.hivemind(), ${json(options)})`,
      };
    },
  },
  {
    name: "sweep",
    size: [8, "jobs of 60 days"],
    make: (n) => ({ cli: ["sweep", sweepFile(n)], api: `t.sweep(${json(sweepFile(n))})` }),
  },
];
