import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { historyOf } from "@/db/queries/history";
import { listTaskVersions } from "@/db/queries/tasks";
import { revisionOf } from "@/db/queries/watch";
import { createStory } from "@/e2e/support/story";
import { addTask } from "@/lib/actions/tasks/add";
import { restoreTask } from "@/lib/actions/tasks/restore";
import { snapshotOf } from "@/lib/claude/tasks/lists";

const task = (id, subject, fields = {}) => ({
  id,
  subject,
  description: "",
  status: "pending",
  blocks: [],
  blockedBy: [],
  ...fields,
});

function setUp() {
  const story = createStory();
  const { db, claude, ingest } = story.context;
  const session = story.session();
  const pathOf = (id) => join(claude.tasks, session.id, `${id}.json`);
  const put = (id, content) =>
    story.writeAt(pathOf(id), typeof content === "string" ? content : JSON.stringify(content));

  /** The client writes the file after PreToolUse, and the call is reported after that. */
  function call(tool_name, tool_input, tool_response, written) {
    const fields = { tool_name, tool_input, tool_use_id: `toolu_${story.tick().getTime()}` };
    session.payload("PreToolUse", fields);
    put(written.id, written);
    return () => session.payload("PostToolUse", { ...fields, tool_response });
  }

  return {
    story,
    session,
    pathOf,
    put,
    create(id, subject) {
      const look = { ...snapshotOf(claude, session.id), at: story.tick().getTime() };
      story.spool(JSON.stringify(look), { type: "tasks" });
      return call("TaskCreate", { subject, description: "" }, { task: { id } }, task(id, subject));
    },
    update: (written, input) =>
      call("TaskUpdate", { taskId: written.id, ...input }, { success: true }, written),
    /** Each version in a line. On the way it checks that each has one event, and that a rebuild agrees. */
    async told() {
      const events = await story.events({ kinds: ["task.write", "json.rejected"] });
      const versions = listTaskVersions(db);
      expect(versions.map(({ eventId }) => eventId)).toEqual(events.map(({ id }) => id));
      await ingest.rebuild();
      expect(historyOf(db, story.project, new Date()).tasks()).toEqual(versions);
      return versions.map((v) => `${v.task?.subject ?? v.fault.reason}: ${v.state}, ${v.writer}`);
    },
  };
}

test("a write is one event, whether its file or its call is seen first", async () => {
  const { create, told, story, session } = setUp();
  create("1", "Call first")();
  const report = create("2", "File first");
  expect(await told()).toEqual(["Call first: listed, client", "File first: listed, unknown"]);
  report();
  expect(await told()).toEqual(["Call first: listed, client", "File first: listed, client"]);

  await addTask(story.context, { sessionId: session.id, subject: "Ours" });
  expect((await told()).slice(2)).toEqual(["Ours: listed, hookscope"]);
  const events = await story.events({ kinds: ["task.write"] });
  expect(events.map(({ data }) => data.writerSessionId)).toEqual(Array(3).fill(session.id));
});

test("a call that is in both a payload and the transcript is one write", async () => {
  const { session, put, told } = setUp();
  put("1", task("1", "Once"));
  session.tool("TaskCreate", { subject: "Once", description: "" }, { task: { id: "1" } });
  expect(await told()).toEqual(["Once: listed, client"]);
});

test("TaskUpdate overwrites nothing, though it renames, goes back, or adds a field unasked", async () => {
  const { create, update, told, story } = setUp();
  create("1", "A")();
  update(task("1", "B"), { subject: "B" })();
  update(task("1", "A"), { subject: "A" })();
  update(task("1", "A", { status: "in_progress", owner: "lead" }), { status: "in_progress" })();
  expect(await told()).toEqual([
    "A: updated, client",
    "B: updated, client",
    "A: updated, client",
    "A: listed, client",
  ]);
  expect((await story.events({ kinds: ["task.write"] })).at(-1).data.task.owner).toBe("lead");
});

test("a hook that overwrites the client's task unseen loses nothing, even with an old file", async () => {
  const { create, told, story, pathOf } = setUp();
  const longAgo = story.tick();
  create("1", "The client's")();
  story.writeAt(pathOf("1"), JSON.stringify(task("1", "A hook's")), longAgo);
  expect(await told()).toEqual(["The client's: overwritten, client", "A hook's: listed, unknown"]);

  const { id } = await restoreTask(story.context, "1");
  expect(JSON.parse(readFileSync(pathOf(id), "utf8"))).toEqual(task(id, "The client's"));
});

test("two restores at once make one task, and a listed task is refused", async () => {
  const { create, put, told, story } = setUp();
  put("2", task("2", "By hand"));
  create("2", "The client's")();
  const ids = await Promise.all([restoreTask(story.context, "2"), restoreTask(story.context, "2")]);
  expect(ids[0].id).toBe(ids[1].id);
  expect(await told()).toEqual([
    "By hand: overwritten, unknown",
    "The client's: listed, client",
    "By hand: listed, hookscope",
  ]);
  const [, listed] = listTaskVersions(story.context.db);
  await expect(restoreTask(story.context, listed.id)).rejects.toThrow("was not lost");
});

test("an id that is used again after its task was deleted is no overwrite", async () => {
  const { create, update, put, pathOf, told } = setUp();
  create("1", "Deleted")();
  rmSync(pathOf("1"));
  create("1", "Done")();
  update(task("1", "Done", { status: "completed" }), { status: "completed" })();
  put("1", task("1", "New"));
  expect(await told()).toEqual([
    "Deleted: removed, client",
    "Done: updated, client",
    "Done: removed, client",
    "New: listed, unknown",
  ]);
});

test("a skipped file is rejected once for each content, until it is mended or gone", async () => {
  const { put, pathOf, told, story } = setUp();
  story.write(join(pathOf("1"), "..", ".lock"), "");
  put("1", '{"subject":"say "hi""}');
  put("2", `\uFEFF${JSON.stringify(task("2", "Saved on Windows"))}`);
  const before = await told();
  expect(before).toEqual([
    "unexpected text: invisible, unknown",
    "a byte order mark (BOM): invisible, unknown",
  ]);
  put("1", '{"subject":"say "hi""}');
  expect(await told()).toEqual(before);

  put("1", { subject: "Half" });
  await told();
  put("1", task("1", "Whole"));
  rmSync(pathOf("2"));
  expect(await told()).toEqual([
    "unexpected text: updated, unknown",
    "a byte order mark (BOM): removed, unknown",
    '"id" is missing: mended, unknown',
    "Whole: listed, unknown",
  ]);
});

test("an edit that breaks a task loses it only until it is mended", async () => {
  const { create, put, told } = setUp();
  create("1", "A")();
  put("1", "");
  expect((await told())[0]).toBe("A: overwritten, client");
  put("1", task("1", "A", { description: "More" }));
  expect((await told())[0]).toBe("A: updated, client");
});

test("a named id turns invisible when a newer client resumes its session", async () => {
  const { session, put, told } = setUp();
  session.row("user", { version: "2.1.100", message: { content: "Hello" } });
  put("hook-17", task("hook-17", "Named"));
  expect(await told()).toEqual(["Named: listed, unknown"]);
  session.row("user", { version: "2.1.358", message: { content: "Hello again" } });
  expect(await told()).toEqual(["Named: updated, unknown", expect.stringMatching(/plain number.*invisible/)]);
});

test("a list that has not changed is not written about again, though it holds a secret", async () => {
  const { put, told, story } = setUp();
  const secret = task("1", "Rotate", { metadata: { password: "hunter2hunter2" } });
  put("1", secret);
  await told();
  put("1", secret);
  expect(await told()).toHaveLength(1);
  const revision = revisionOf(story.context.db);
  await story.context.update("running");
  expect(revisionOf(story.context.db)).toBe(revision);
});
