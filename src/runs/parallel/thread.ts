import { Piscina } from "piscina";
import { sourceOf } from "../../graphs/team-source.js";
import { loadTeam } from "../load-team.js";
import { type AccountJob, openSession } from "./carrier.js";
import type { ThreadData } from "./thread-carrier.js";

const { source, bytes }: ThreadData = Piscina.workerData;
let opened: ReturnType<typeof open> | undefined;

async function open() {
  const team = await loadTeam(source.name, source.settings);
  if (sourceOf(team)?.digest !== source.digest) {
    throw new Error(`${source.name} has changed since it was loaded.`);
  }
  return openSession(team, bytes);
}

export default async function play(job: AccountJob): Promise<unknown> {
  const played = await (await (opened ??= open()))(job);
  return Piscina.move(played as Uint8Array<ArrayBuffer>);
}
