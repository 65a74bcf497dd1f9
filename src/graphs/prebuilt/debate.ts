import { z } from "zod";
import { parseOptions } from "../../parse-options.js";
import { policyNames } from "../../policy.js";
import { defineDebate } from "../../nodes/define-debate.js";
import { fundamentalAnalyst } from "../../nodes/library/fundamental-analyst.js";
import { newsAnalyst } from "../../nodes/library/news-analyst.js";
import { outlook } from "../../nodes/library/outlook.js";
import { sentimentAnalyst } from "../../nodes/library/sentiment-analyst.js";
import { technicalAnalyst } from "../../nodes/library/technical-analyst.js";
import { trader } from "../../nodes/library/trader.js";
import { defineTeam } from "../define-team.js";
import { withSource } from "../team-source.js";

const rounds = z.number().default(1);
const debateOptions = z.strictObject({
  researchRounds: rounds,
  riskRounds: rounds,
  policy: z.enum(policyNames).optional(),
});

/** The shape of TradingAgents (Xiao et al.): analysts, a research debate, then a risk debate. */
export function debate(
  options: { researchRounds?: number; riskRounds?: number; policy?: "default" | "paper" } = {},
) {
  const { researchRounds, riskRounds, policy } = parseOptions("debate", debateOptions, options);
  const analysts = [
    technicalAnalyst(),
    sentimentAnalyst(),
    newsAnalyst({ policy }),
    fundamentalAnalyst(),
  ];
  const research = defineDebate({
    rounds: researchRounds,
    speakers: [
      outlook("bullish", { name: "bull", reads: analysts }),
      outlook("bearish", { name: "bear", reads: analysts }),
    ],
  });
  const manager = outlook("researchManager", { name: "research_manager", reads: research });
  const proposer = outlook("proposer", { name: "trader", reads: [manager] });
  const reads = [...analysts, proposer];
  const risk = defineDebate({
    rounds: riskRounds,
    speakers: [
      outlook("aggressive", { reads }),
      outlook("conservative", { reads }),
      outlook("moderate", { reads }),
    ],
  });
  const decision = trader({ name: "portfolio_manager", reads: risk });
  const agents = [...analysts, ...research, manager, proposer, ...risk, decision];
  const team = defineTeam({ name: "debate", agents, decision });
  const isUsual = researchRounds === 1 && riskRounds === 1;
  return isUsual ? withSource(team, { name: "debate", settings: { policy } }) : team;
}
