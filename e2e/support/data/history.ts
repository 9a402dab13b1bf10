import { randomUUID } from "node:crypto";
import { join } from "node:path";

/** Writes the transcript of a session from before the install: prompts, or rows as they are. Returns its id. */
export function pastSession(world, rows, { cwd = world.project, at = Date.now(), ...shared } = {}) {
  const sessionId = randomUUID();
  const lines = rows.map((row, index) => {
    const fields = typeof row === "string" ? { type: "user", message: { content: row } } : row;
    const timestamp = new Date(at + index);
    return `${JSON.stringify({ uuid: randomUUID(), sessionId, cwd, timestamp, ...shared, ...fields })}\n`;
  });
  world.write(
    join(world.claudeDir, "projects", cwd.replace(/\W/g, "-"), `${sessionId}.jsonl`),
    lines.join(""),
  );
  return sessionId;
}

export const blockedWith = (reason) => ({
  type: "user",
  isMeta: true,
  message: { content: `Stop hook feedback:\n${reason}` },
});
