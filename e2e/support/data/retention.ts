import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { updateSettings } from "@/lib/home/settings";
import { thisMachine } from "@/lib/platform/processes";

export const DAY = 86_400_000;

export const configure = ({ context }, settings) => updateSettings(context.home, () => settings);

/** Makes all that is logged look as if it had arrived this many days earlier. */
export function age({ context }, days) {
  context.db.$client.prepare("update arrivals set hour = hour - ?").run(days * 24);
}

export function pruneNow({ context }) {
  rmSync(context.home.pruned, { force: true });
  return context.prune();
}

/** Every row of every table but the search index's own, by the table's name. */
export function tablesOf({ $client }) {
  const names = $client
    .prepare(
      "select name from sqlite_schema where type = 'table' and name not glob 'search_*' and name not glob 'sqlite_*'",
    )
    .pluck()
    .all();
  return Object.fromEntries(names.map((name) => [name, $client.prepare(`select * from ${name}`).all()]));
}

/** The bytes of the database and of the files beside it, in lower case as the search index has them. */
export const databaseText = ({ root }) =>
  readdirSync(root)
    .filter((name) => name.startsWith("hookscope.db"))
    .map((name) => readFileSync(join(root, name), "latin1").toLowerCase())
    .join();

/** A session that leaves a row in every table, with `text` wherever there is content. */
export function busySession(story, text, options = {}) {
  const session = story.session(options);
  const { id } = session;
  const task = { id: "1", subject: text, description: text, status: "pending", blocks: [], blockedBy: [] };
  const loop = { loopId: `loop-${id}`, path: join(story.project, ".claude/gone.local.md"), iteration: 1 };
  session.fact("note.process", { pid: 4194304, start: "1", ...thisMachine() });
  session.prompt(text).tool("Bash", { command: text }, { stdout: text });
  session.row("ai-title", { aiTitle: text });
  story.writeAt(join(story.claudeDir, "tasks", id, "1.json"), JSON.stringify(task));
  story.writeAt(
    join(story.claudeDir, "session-env", id, "sessionstart-hook-0.sh"),
    `export NOTE='${text}'\n`,
  );
  session.fact("loop.start", {
    ...loop,
    folder: story.project,
    worktree: story.project,
    plugin: "ralph",
    declaredOwner: id,
    prompt: text,
    active: true,
    maxIterations: 0,
    completionPromise: null,
    damage: null,
  });
  session.blocked(text).stop({ reply: text });
  session.fact("loop.end", { ...loop, reason: "cancelled" });
  // A call with no result stays in its cursor's memory.
  const content = [{ type: "tool_use", id: "toolu_open", name: "Bash", input: { command: text } }];
  session.row("assistant", { message: { id: "msg_open", content } });
  return session;
}
