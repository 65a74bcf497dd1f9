import { after, type Case, daily, type Job, remembered, teamJob } from "./case.js";

/** A step on the last day, before its bar is known or after. */
function stepJob(team: string, days: number, count: number, time: "12:00" | "23:00", extra = {}) {
  const folder = daily(days, count);
  return teamJob("paper", team, folder, { now: Date.parse(`${folder.last}T${time}Z`), ...extra });
}

const bookOf = remembered((team: string, days: number, count: number) =>
  after(stepJob(team, days, count, "12:00")),
);

const nextStep = async (team: string, days: number, count = 1, extra = {}): Promise<Job> => ({
  seed: await bookOf(team, days, count),
  ...stepJob(team, days, count, "23:00", extra),
});

export const paperCases: Case[] = [
  {
    name: "paper hivemind",
    size: [60, "days caught up"],
    make: (n) => stepJob("hivemind", n, 1, "23:00"),
  },
  { name: "paper, one step", size: [60, "days in the book"], make: (n) => nextStep("hivemind", n) },
  ...["hivemind", "fund"].map(
    (team): Case => ({
      name: `paper ${team}, one step`,
      size: [50, "symbols, 60 days"],
      make: (n) => nextStep(team, 60, n),
    }),
  ),
  {
    name: "paper --study",
    size: [60, "days in the book"],
    make: (n) => nextStep("hivemind", n, 1, { study: "attribute" }),
  },
  ...Object.entries({ ledger: "paperLedger", halt: "haltPaper" }).map(
    ([flag, call]): Case => ({
      name: `paper --${flag}`,
      size: [60, "days in the book"],
      make: async (n) => ({
        seed: await bookOf("hivemind", n, 1),
        cli: ["paper", "hivemind", `--${flag}`],
        api: `t.${call}("hivemind")`,
      }),
    }),
  ),
];
