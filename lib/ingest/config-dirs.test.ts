import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { promptRow, transcriptPath } from "@/cli/demo/client-files";
import { listEvents } from "@/db/queries/events";
import { historyOf } from "@/db/queries/history";
import { getSession } from "@/db/queries/sessions";
import { listTaskVersions } from "@/db/queries/tasks";
import { busySession, databaseText } from "@/e2e/support/data/retention";
import { createStory } from "@/e2e/support/story";
import { purgeOwnShare } from "@/lib/actions/install/purge-own-share";
import { release } from "@/lib/actions/loops/release";
import { ownCommand } from "@/lib/claude/settings/own-entries";
import { listTrash, moveToTrash } from "@/lib/home/trash";
import { openContext } from "@/lib/runtime/open";

const task = (subject) =>
  JSON.stringify({ id: "1", subject, description: "", status: "pending", blocks: [], blockedBy: [] });
const hooks = (command) => JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } });

/** A story, and a second config dir that records into its data folder. */
function twoConfigDirs() {
  const story = createStory();
  const config = join(story.home, "claude at work");
  mkdirSync(config);
  const other = openContext({ ...story.env, CLAUDE_CONFIG_DIR: config });

  function otherSession({ project = story.project, list = undefined, text = "hello" } = {}) {
    const id = randomUUID();
    const transcript = transcriptPath(config, project, id);
    const row = { type: "user", uuid: id, timestamp: story.tick(), sessionId: id, cwd: project };
    story.write(transcript, `${JSON.stringify({ ...row, ...promptRow(text) })}\n`);
    function payload(event, fields = {}) {
      const body = { session_id: id, transcript_path: transcript, cwd: project, hook_event_name: event };
      story.spool(JSON.stringify({ ...body, ...fields }), { type: "payload", ...(list && { list }) });
    }
    payload("SessionStart", { source: "startup" });
    return { id, payload };
  }

  const logged = () => other.db.$client.prepare("select count(*) from observations").pluck().get();

  /** Has each look in turn, and expects the later looks to find no news. */
  async function settle(contexts = [story.context, other]) {
    for (const { update } of contexts) await update("everything");
    const before = logged();
    for (const { update } of [...contexts, ...contexts]) await update("everything");
    expect(logged()).toBe(before);
  }

  const tasks = () => listTaskVersions(other.db).map(({ task, state }) => `${task.subject} ${state}`);
  return { story, config, other, otherSession, settle, tasks };
}

test("each config dir keeps its tasks, also on lists of one name", async () => {
  const { story, config, otherSession, settle, tasks } = twoConfigDirs();
  story.writeAt(join(story.claudeDir, "tasks", story.session().id, "1.json"), task("Home"));
  story.writeAt(join(config, "tasks", otherSession().id, "1.json"), task("Work"));
  story.writeAt(join(story.claudeDir, "tasks/team/1.json"), task("Home team"));
  story.writeAt(join(config, "tasks/team/1.json"), task("Work team"));
  await settle();
  expect(tasks()).toEqual(["Home listed", "Work listed", "Home team listed", "Work team listed"]);

  rmSync(join(config, "tasks/team"), { recursive: true });
  await settle([story.context]);
  expect(tasks().slice(2)).toEqual(["Home team listed", "Work team removed"]);
});

test("a TaskCreate is filed in its session's config dir, whoever drains it", async () => {
  const { story, config, other, otherSession, settle, tasks } = twoConfigDirs();
  const path = story.writeAt(join(config, "tasks/team/1.json"), task("Work"));
  otherSession({ list: "team" }).payload("PostToolUse", {
    tool_name: "TaskCreate",
    tool_input: { subject: "Work", description: "" },
    tool_response: { task: { id: "1" } },
  });
  await settle();
  expect(tasks()).toEqual(["Work listed"]);
  expect(listTaskVersions(other.db)).toMatchObject([{ path, writer: "client" }]);
});

test("a config dir that cannot be seen has lost nothing, and a link to one is the same dir", async () => {
  const { story, config, otherSession, settle, tasks } = twoConfigDirs();
  const { id } = otherSession();
  story.writeAt(join(config, "tasks", id, "1.json"), task("Work"));
  story.writeAt(join(config, "session-env", id, "sessionstart-hook-0.sh"), "export A=1\n");
  story.writeAt(join(story.claudeDir, "tasks", story.session().id, "1.json"), task("Home"));
  await settle();

  renameSync(config, `${config} unmounted`);
  const link = join(story.home, ".a link");
  symlinkSync(story.claudeDir, link);
  await settle([story.context, openContext({ ...story.env, CLAUDE_CONFIG_DIR: link })]);
  expect(tasks()).toEqual(["Work listed", "Home listed"]);
  expect(historyOf(story.context.db, story.project, new Date()).snapshots("env")).toHaveLength(1);
});

test("the other's exports and registered clients are seen", async () => {
  const { story, config, other, otherSession, settle } = twoConfigDirs();
  const { id } = otherSession();
  story.writeAt(join(config, "session-env", id, "sessionstart-hook-0.sh"), "export A=1\n");
  story.write(join(config, "sessions/1.json"), JSON.stringify({ pid: process.pid, sessionId: id }));
  await settle([story.context]);
  expect(getSession(other.db, id).status).toBe("live");
  expect(listEvents(other.db, { kinds: ["env.export"] }).items).toMatchObject([{ sessionId: id }]);
});

test("a project keeps the install and the plugins of either, and has only its own dir's hooks", async () => {
  const { story, config, other, settle } = twoConfigDirs();
  story.session();
  story.writeAt(join(story.claudeDir, "settings.json"), hooks("home.sh"));
  story.writeAt(join(config, "settings.json"), hooks("work.sh"));
  const file = story.writeAt(join(story.project, ".claude/settings.local.json"), hooks("project.sh"));
  const entry = { blanks: {}, madeFolder: false, events: ["Stop"] };
  story.write(join(config, "hookscope/installs.json"), JSON.stringify({ [file]: entry }));
  const plugin = dirname(dirname(story.writeAt(join(config, "plugins/p/hooks/hooks.json"), hooks("p.sh"))));
  const plugins = { "p@m": [{ installPath: plugin, projectPath: story.project }] };
  story.write(join(config, "plugins/installed_plugins.json"), JSON.stringify({ plugins }));
  await settle();

  const applying = historyOf(other.db, story.project, new Date()).hooks(story.project);
  expect(applying.map(({ command }) => command)).toEqual(["home.sh", "project.sh"]);
});

test("a purge takes one config dir's history and trash, and leaves the other's", async () => {
  const { story, config, other, otherSession, settle, tasks } = twoConfigDirs();
  const { home } = other;
  const own = busySession(story, "zqxhomewords").end();
  story.writeAt(join(story.claudeDir, "settings.json"), hooks("zqxhomewords.sh"));
  story.writeAt(join(story.project, ".claude/settings.json"), hooks("zqxhomewords.sh"));
  story.writeAt(join(story.claudeDir, "tasks/team/1.json"), task("zqxhomewords"));
  const theirs = otherSession({ project: join(story.root, "office"), text: "zqyworkwords" });
  story.writeAt(join(config, "tasks/team/1.json"), task("Work"));
  await settle();
  for (const sessionId of [own.id, theirs.id]) {
    const path = story.write(join(story.tmp, sessionId), "");
    await moveToTrash(home, { path, sessionId, kind: "temp-folder", bytes: 0, project: null, reason: "" });
  }
  theirs.payload("Stop");

  expect(await purgeOwnShare(story.context)).toEqual([config]);
  await settle([other]);
  expect(databaseText(home)).not.toContain("homewords");
  expect(databaseText(home)).not.toContain(own.id);
  expect(tasks()).toEqual(["Work listed"]);
  expect(listEvents(other.db, { sessionId: theirs.id }).items.map(({ kind }) => kind)).toEqual([
    "UserPromptSubmit",
    "SessionStart",
    "Stop",
  ]);
  expect(await listTrash(home)).toMatchObject([{ sessionId: theirs.id }]);
  expect(await purgeOwnShare(other)).toEqual([]);
  expect((await story.sessions()).map(({ id }) => id)).toContain(own.id);
});

test("a purge spares a config dir that is installed and has recorded nothing yet", async () => {
  const { story, config, other } = twoConfigDirs();
  const path = join(config, "settings.json");
  const data = { action: "install", summary: "", path };
  story.spool(JSON.stringify({ sessionId: null, kind: "action", data }), { type: "fact" });
  story.write(join(config, "hookscope/record.sh"), `installed_home='${other.home.root}'\n`);
  expect(await purgeOwnShare(story.context)).toEqual([config]);
});

test("a release goes where the session's own hooks look for it", async () => {
  const { story, config, otherSession } = twoConfigDirs();
  story.write(join(config, "settings.json"), hooks(ownCommand("Stop")));
  story.write(join(config, "hookscope", "record.sh"), "");
  const { id } = otherSession();

  await release(story.context, id);
  expect(readdirSync(join(config, "hookscope", "releases"))).toEqual([id]);
});
