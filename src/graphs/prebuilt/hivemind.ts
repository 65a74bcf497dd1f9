import { z } from "zod";
import { parseOptions } from "../../parse-options.js";
import { policyNames } from "../../policy.js";
import { fundamentalAnalyst } from "../../nodes/library/fundamental-analyst.js";
import { newsAnalyst } from "../../nodes/library/news-analyst.js";
import { outlook } from "../../nodes/library/outlook.js";
import { technicalAnalyst } from "../../nodes/library/technical-analyst.js";
import { trader } from "../../nodes/library/trader.js";
import { defineTeam } from "../define-team.js";
import { withSource } from "../team-source.js";

const hivemindOptions = z.strictObject({ policy: z.enum(policyNames).optional() });

/** HiveMind: three analysts, three outlooks that read them all, and a trader. */
export function hivemind(options: z.input<typeof hivemindOptions> = {}) {
  const { policy } = parseOptions("hivemind", hivemindOptions, options);
  const analysts = [newsAnalyst({ policy }), technicalAnalyst(), fundamentalAnalyst()];
  const outlooks = [
    outlook("bullish", { reads: analysts }),
    outlook("bearish", { reads: analysts }),
    outlook("neutral", { reads: analysts }),
  ];
  const decision = trader({ reads: outlooks });
  const team = defineTeam({
    name: "hivemind",
    agents: [...analysts, ...outlooks, decision],
    decision,
  });
  return withSource(team, { name: "hivemind", settings: { policy } });
}
