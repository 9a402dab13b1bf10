import { homePaths } from "@/lib/home/paths";
import { writeSpoolRecord } from "@/lib/home/spool";
import { createChance } from "./chance";
import { payloadsOf } from "./payloads";
import { projectPath } from "./transcripts";

/** Spools what 100 sessions in 20 projects did side by side. Returns the mean size of a payload. */
export function fillSpool(world, events: number, seed = 1): number {
  const [chance, home] = [createChance(seed), homePaths(world.env)];
  const sessions = Array.from({ length: 100 }, (_, nth) =>
    payloadsOf(chance, world.claudeDir, projectPath(world, nth % 20), 800),
  );
  let bytes = 0;
  for (let nth = 0; nth < events; nth++) {
    const payload = chance.pick(sessions).next().value;
    const body = JSON.stringify(payload);
    writeSpoolRecord(home, body, { type: "payload", event: payload.hook_event_name, project: payload.cwd });
    bytes += Buffer.byteLength(body);
  }
  return bytes / events;
}
