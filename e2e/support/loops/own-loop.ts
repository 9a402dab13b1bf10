import { join } from "node:path";

export const ownState = (world, name) => join(world.project, `.claude/hookscope-loop.${name}.local.md`);

/** What loops did to a session, in order. */
export async function storyOf(world, { id }) {
  const events = await world.list("events", "--session", id);
  return events.flatMap(({ kind, data }) => {
    if (kind === "loop.start") return "start";
    if (kind === "loop.end") return `end: ${data.reason}`;
    if (kind !== "stop.block") return [];
    return data.command?.includes("hookscope/record.sh") ? "our block" : "block";
  });
}
