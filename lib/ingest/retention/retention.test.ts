import { randomUUID } from "node:crypto";
import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { addTombstone } from "@/db/writes/erase";
import {
  age,
  busySession,
  configure,
  DAY,
  databaseText,
  pruneNow,
  tablesOf,
} from "@/e2e/support/data/retention";
import { createStory } from "@/e2e/support/story";
import { forget } from "@/lib/actions/cleanup/forget";
import { findLeftovers } from "@/lib/actions/cleanup/leftovers/find";
import { claimTelling, setDue } from "@/lib/home/notices";

const longAgo = (days = 200) => createStory({ start: Date.now() - days * DAY });
const ids = async (story) => (await story.sessions()).map(({ id }) => id);
const forgetIn = ({ context }, id) => forget(context, id, context.ingest.forget);
const filled = (story) =>
  Object.entries(tablesOf(story.context.db)).flatMap(([name, rows]) => (rows.length > 0 ? name : []));
const task = (subject) =>
  JSON.stringify({ id: "1", subject, description: "", status: "pending", blocks: [], blockedBy: [] });

async function pruneLater(story, days = 2) {
  await story.sessions();
  age(story, days);
  await pruneNow(story);
}

async function readAllAgain(story) {
  story.context.db.$client.exec("delete from cursors");
  await story.context.update("everything");
  await story.context.ingest.rebuild();
}

test("an old session leaves every table, and no source or rebuild brings it back", async () => {
  const story = longAgo();
  busySession(story, "old work").end();
  await story.sessions();
  // A new table fails here, until it is either erased with its session or named as holding none.
  const sessionless = ["dismissals", "hook_scripts", "settings_versions", "stale", "tombstones"];
  const tables = Object.keys(tablesOf(story.context.db));
  expect(tables.filter((name) => !filled(story).includes(name)).sort()).toEqual(sessionless);

  await pruneLater(story);
  const afterwards = ["arrivals", "cursors", "events", "observations", "search", "tombstones"];
  expect(filled(story).sort()).toEqual(afterwards);
  expect(JSON.stringify(tablesOf(story.context.db))).not.toContain("old work");
  await readAllAgain(story);
  expect(filled(story).sort()).toEqual(afterwards);
  expect(tablesOf(story.context.db).observations).toHaveLength(1);
  expect(await story.events()).toMatchObject([{ kind: "retention.prune", data: { expiredSessions: 1 } }]);
});

test("a session's notices go when it is pruned or forgotten", async () => {
  const story = longAgo();
  const { home } = story.context;
  const old = story.session().prompt("old").end();
  story.tick(199 * DAY);
  const [forgotten, kept] = [story.session().prompt("one").end(), story.session().prompt("two").end()];
  await story.sessions();
  for (const { id } of [old, forgotten, kept]) {
    setDue(home, id);
    claimTelling(home, id, "finding");
  }
  await pruneLater(story);
  await forgetIn(story, forgotten.id);
  expect(["due", "told"].flatMap((name) => readdirSync(join(home.notices, name)))).toEqual([
    kept.id,
    `${kept.id}.finding`,
  ]);
});

test("nothing goes on the day of its import, while the settings are damaged, or twice in a row", async () => {
  const story = longAgo();
  const { id } = story.session({ hooks: false }).prompt("old").stop();
  story.context.db.$client.exec("insert into arrivals values (0, 0)");
  await pruneLater(story, 0);
  expect(await ids(story)).toEqual([id]);

  story.write(story.context.home.settings, '{ "retention": { "days": 365, } }');
  await pruneLater(story);
  expect(await ids(story)).toEqual([id]);

  story.write(story.context.home.settings, '{ "retention": { "days": 365 } }');
  await story.context.prune();
  story.write(story.context.home.settings, "{}");
  await story.context.prune();
  expect(await ids(story)).toEqual([id]);
  await pruneNow(story);
  expect(await ids(story)).toEqual([]);
});

test("what is live, recent, a loop's owner or the evidence of an open finding stays", async () => {
  const story = longAgo();
  story.session().prompt("spare").end();
  const live = story.session({ live: true });
  const [owner, victim] = [story.session(), story.session()];
  owner.prompt("/ralph-loop Make every test pass");
  story.loopFile("Make every test pass");
  victim.prompt("hello").blocked("Make every test pass").end();
  owner.end();
  story.tick(150 * DAY);
  const recent = story.session().prompt("recent").end();

  const before = await story.findings("loop-hijack");
  expect(before).toMatchObject([{ status: "open" }]);
  await pruneLater(story);
  expect((await ids(story)).sort()).toEqual([live, owner, victim, recent].map(({ id }) => id).sort());
  expect(await story.findings("loop-hijack")).toEqual(before);
});

test("a pruned session that is resumed records only what is new", async () => {
  const story = longAgo();
  const session = busySession(story, "old work").end();
  await pruneLater(story);
  story.tick(199 * DAY);
  session.payload("SessionStart", { source: "resume" });
  session.prompt("new work").stop();
  await readAllAgain(story);
  expect(await story.sessions()).toMatchObject([
    { id: session.id, title: expect.any(String), project: story.project },
  ]);
  const events = JSON.stringify(await story.events());
  expect(events).toContain("new work");
  expect(events).not.toContain("old work");
});

test("an incident's age counts from its import, and it can be imported again", async () => {
  const story = longAgo();
  const at = story.tick();
  const session = {
    id: "abroad",
    project: "/p",
    worktree: "/p",
    activity: "idle",
    startedAt: at,
    lastEventAt: at,
  };
  const blanks = {
    repository: null,
    branch: null,
    parentId: null,
    clientVersion: null,
    title: null,
    costUsd: null,
  };
  const entries = [
    { hookscope: "incident", format: 1 },
    { type: "session", session: { ...session, ...blanks, eventCount: 1, tokens: 0 } },
    { type: "event", event: { id: 1, at, sessionId: "abroad", agentId: null, kind: "Stop", data: {} } },
    { type: "end" },
  ];
  const file = story.write(
    join(story.root, "incident.jsonl"),
    entries.map((one) => `${JSON.stringify(one)}\n`).join(""),
  );
  await story.context.ingest.importIncident(file);
  await pruneLater(story, 80);
  expect(await ids(story)).toEqual(["abroad"]);
  await pruneLater(story, 20);
  expect(await ids(story)).toEqual([]);
  await story.context.ingest.importIncident(file);
  expect(await story.events({ sessionId: "abroad" })).toHaveLength(1);
});

test("old events of no session go, but not the settings as they stand", async () => {
  const story = longAgo();
  const settings = (command) =>
    JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } });
  for (const command of ["echo first", "echo second"]) {
    story.writeAt(join(story.claudeDir, "settings.json"), settings(command));
    await story.events();
  }
  story.spool(JSON.stringify({ sessionId: null, kind: "custom.deploy", data: {} }), { type: "fact" });
  story.writeAt(join(story.claudeDir, "tasks/team/1.json"), task("Ship"));
  expect(await story.events()).toHaveLength(4);

  await pruneLater(story);
  await readAllAgain(story);
  expect(await story.events()).toMatchObject([
    { data: { hooks: [{ command: "echo second" }] } },
    { kind: "retention.prune", data: { expiredEvents: 3 } },
  ]);
});

test("pruning makes no leftover look older, nor a shared list a session's own", async () => {
  const story = longAgo(10);
  const list = randomUUID();
  const session = story.session();
  session.fact("note.session", { taskList: list });
  story.writeAt(join(story.claudeDir, "tasks", list, "1.json"), task("Shared"));
  const folder = join(story.env.HOOKSCOPE_SESSIONS_DIR, session.id);
  const written = story.tick();
  story.writeAt(join(folder, "notes"), "text", written);
  utimesSync(folder, written, written);
  session.row("user", { message: { content: "later" }, timestamp: story.tick(7 * DAY) });
  configure(story, { retention: { days: 1, gigabytes: null } });
  await pruneLater(story);

  expect(await ids(story)).toEqual([]);
  const { kept, leftovers } = await findLeftovers(story.context, { olderThanMs: 5 * DAY });
  expect(leftovers).toEqual([]);
  expect(kept.map(({ reason }) => reason).sort()).toEqual([
    "it is a shared task list",
    "its session was active within the last 5 days",
  ]);
});

test("a removal that was killed halfway is completed", async () => {
  const story = createStory();
  const { id } = busySession(story, "half").end();
  await story.sessions();
  addTombstone(story.context.db, id, { forgotten: false });
  await story.context.ingest.rebuild();
  expect(await story.events()).toEqual([]);
});

test("a forgotten session is gone from the files with its findings, and is never recorded again", async () => {
  const story = createStory();
  const session = busySession(story, "zqxsecretwords", { live: true });
  const other = busySession(story, "zqyotherwords").end();
  story.write(join(story.env.HOOKSCOPE_SESSIONS_DIR, session.id, "notes"), "text");
  expect(JSON.stringify(await story.findings())).toContain("zqxsecretwords");
  const others = await story.events({ sessionId: other.id });

  await forgetIn(story, session.id.slice(0, 8));
  expect(databaseText(story.context.home)).not.toContain("secretwords");
  session.prompt("zqxsecretwords again").row("ai-title", { aiTitle: "zqxsecretwords" });
  await readAllAgain(story);
  expect(databaseText(story.context.home)).not.toContain("secretwords");
  expect(databaseText(story.context.home)).toContain("otherwords");
  expect(await story.events()).toEqual(others);
  expect(story.spooled()).toEqual([]);
  const { leftovers } = await findLeftovers(story.context);
  expect(leftovers.filter(({ sessionId }) => sessionId === session.id)).toEqual([]);
});

test("the owner of an active loop is not forgotten", async () => {
  const story = createStory();
  const { id } = story.session().prompt("/ralph-loop Make every test pass");
  story.loopFile("Make every test pass");
  await expect(forgetIn(story, id)).rejects.toThrow(/owns a loop.*hookscope loop cancel/);
  expect(await ids(story)).toEqual([id]);
});
