/** "paper" does as a system's authors published, where "default" departs from that. */
export const policyNames = ["default", "paper"] as const;
export type PolicyName = (typeof policyNames)[number];
