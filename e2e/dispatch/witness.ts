import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "@/domain/collections";
import { selectHooks } from "@/lib/claude/dispatch/select";
import { triggerOf } from "@/lib/claude/dispatch/trigger";
import { jsonLines } from "@/lib/testing/process";

/** The `hooks` of a settings file, from a flat list. */
export const hooksBlock = (hooks) =>
  Object.fromEntries(
    [...groupBy(hooks, ({ event }) => event)].map(([event, group]) => [
      event,
      group.map(({ event: _, matcher, ...hook }) => ({ matcher, hooks: [{ type: "command", ...hook }] })),
    ]),
  );

/** Hooks that write down their input, each in a file of its own. Those marked `witness` see every event. */
export function createMarks(world) {
  const folder = join(world.root, "marks");
  mkdirSync(folder);
  const command = (mark) => `read -r input; printf '%s\\n' "$input" >>${folder}/${mark}`;
  const read = (mark) =>
    existsSync(join(folder, mark)) ? jsonLines(readFileSync(join(folder, mark), "utf8")) : [];
  return {
    command,
    read,
    witnesses: (events) => events.map((event) => ({ event, command: command("witness") })),
  };
}

const keyOf = ({ hook_event_name, tool_name, tool_input, source, agent_type, reason, trigger }) =>
  JSON.stringify([hook_event_name, tool_name, tool_input, source, agent_type, reason, trigger]);

/** For each event that was witnessed and each command on it: how often it ran, against what the model says. */
export function compareMarks(marks, definitions, setting) {
  const tally = { compared: 0, fired: 0, unknown: 0, disagreements: [] };
  const markOf = ({ definition }) => definition.command?.split("/marks/")[1];
  const seen = new Map();
  for (const [key, payloads] of groupBy(marks.read("witness"), keyOf)) {
    const [payload] = payloads;
    const rows = selectHooks(triggerOf(payload.hook_event_name, payload, setting), definitions);
    for (const [mark, copies] of groupBy(rows, markOf)) {
      if (!mark || mark === "witness") continue;
      if (copies.some(({ fires }) => fires === null)) {
        tally.unknown++;
        continue;
      }
      if (!seen.has(mark)) seen.set(mark, marks.read(mark).map(keyOf));
      const ran = seen.get(mark).filter((one) => one === key).length;
      const expected = copies.filter(({ fires }) => fires).length * payloads.length;
      tally.compared++;
      if (ran > 0) tally.fired++;
      const reasons = copies.map(({ definition, reason }) => `${definition.file}: ${reason}`).join(" ");
      if (ran !== expected) tally.disagreements.push(`${key} ran ${ran}, not ${expected}. ${reasons}`);
    }
  }
  return tally;
}
