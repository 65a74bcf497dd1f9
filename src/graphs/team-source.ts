import type { TeamSpec } from "./team.js";

/** What `loadTeam` takes to build the same team on another thread or machine. */
export interface TeamSource {
  /** A prebuilt team's name, or a module's path. */
  readonly name: string;
  readonly settings: { language?: string; policy?: "default" | "paper" };
  /** Of a module and all that it imports by relative path, as they were when it was loaded. */
  readonly digest?: string;
}

const sources = new WeakMap<TeamSpec, { source: TeamSource; parts: unknown[] }>();

const partsOf = (team: TeamSpec) =>
  [team, ...team.agents].flatMap((each) => Object.values(each).flat());

export function withSource<Team extends TeamSpec>(team: Team, source: TeamSource): Team {
  sources.set(team, { source, parts: partsOf(team) });
  return team;
}

/** Undefined for a team that a program put together, or has changed since it was built. */
export function sourceOf(team: TeamSpec): TeamSource | undefined {
  const [known, parts] = [sources.get(team), partsOf(team)];
  const isSame =
    known?.parts.length === parts.length && parts.every((part, at) => part === known.parts[at]);
  return isSame ? known.source : undefined;
}

/** Only then is it known that the team's functions keep nothing from one call to the next. */
export function isPrebuilt(team: TeamSpec): boolean {
  const source = sourceOf(team);
  return source !== undefined && source.digest === undefined;
}
