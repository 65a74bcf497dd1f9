import { attributePayoffs } from "../../shapley/index.js";
import type { PolicyName } from "../../policy.js";
import { findWeakest } from "./find-weakest.js";
import { judgeTrial } from "./judge-trial.js";
import type { AgentScore, Policy } from "./policy.js";

/** CG-OPO as published: the lowest Shapley value of the last cycle, if it is below a threshold. */
const findLowest: Policy["review"] = (program, { lastCycle }, { threshold }) => {
  // The paper uses no interval, so none is paid for.
  const { agents } = attributePayoffs(program.game(lastCycle), { resamples: 2 });
  const scores = agents.map(
    ({ name, shapley }): AgentScore => ({
      agent: name,
      measure: "shapley",
      value: shapley,
      low: null,
      high: null,
      decisions: program.decisions - lastCycle,
    }),
  );
  const [lowest] = scores.toSorted((a, b) => a.value - b.value);
  return { scores, found: lowest && lowest.value < threshold ? lowest : "above threshold" };
};

export const policies: Record<PolicyName, Policy> = {
  default: { review: findWeakest, judge: judgeTrial },
  paper: { review: findLowest },
};
