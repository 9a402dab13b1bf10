import { join } from "node:path";
import { expect, test } from "vitest";
import { listTaskVersions } from "@/db/queries/tasks";
import { busySession, configure, databaseText } from "@/e2e/support/data/retention";
import { createStory } from "@/e2e/support/story";
import { restoreTask } from "@/lib/actions/tasks/restore";
import { recordedEvents } from "@/lib/claude/versions";
import { readSettings } from "@/lib/home/settings";

const MARK = "zqxmarker";
const marked = (names) => Object.fromEntries(names.split(" ").map((name) => [name, MARK]));
const task = (fields) =>
  JSON.stringify({ id: "1", description: "", status: "pending", blocks: [], blockedBy: [], ...fields });

function discreet() {
  const story = createStory();
  configure(story, { metadataOnly: true });
  return story;
}

function plant(story) {
  const session = busySession(story, MARK);
  const content = marked(
    "prompt message title error last_assistant_message custom_instructions a_later_field",
  );
  const call = {
    tool_name: "Write",
    tool_input: marked("file_path content"),
    tool_response: { [MARK]: [MARK] },
  };
  for (const event of recordedEvents(null)) session.payload(event, { ...content, ...call });
  session.payload("PermissionDenied", marked("reason source trigger"));
  session.payload("ALaterEvent", { ...content, cwd: { nested: MARK }, tool_name: `${MARK} and more` });
  story.spool(`{"session_id": "${session.id}", "prompt": ${MARK}`);

  const taskText = { ...marked("subject description activeForm owner"), metadata: { [MARK]: MARK } };
  session.tool("TaskCreate", taskText, { task: { id: "2", subject: MARK } });
  session.tool("TaskUpdate", { taskId: "2", status: "in_progress", ...taskText }, { success: true });
  const tasks = join(story.claudeDir, "tasks", session.id);
  story.writeAt(join(tasks, "3.json"), task({ id: "3", ...taskText, [MARK]: MARK }));
  story.writeAt(join(tasks, "4.json"), task({ id: "4", ...taskText, status: MARK }));
  story.writeAt(join(tasks, "5.json"), `{ ${MARK}`);

  const output = { stdout: `{"decision": "${MARK}"}`, stderr: MARK };
  const attachment = { type: "hook_success", hookEvent: "Stop", command: "check.sh", exitCode: 0, ...output };
  session.row("attachment", { attachment });
  session.row("custom-title", { customTitle: MARK });
  session.row("system", { content: `A hook blocked the turn from ending ${MARK}` });
  session.row("user", { isMeta: true, message: { content: `Stop hook feedback:\n[${MARK}]: ${MARK}` } });
  session.fact("hook.run", {
    event: "Stop",
    command: "tapped.sh",
    ...output,
    input: MARK,
    env: marked("NAME"),
  });
  session.fact("custom.deploy", { [MARK]: MARK });
  session.fact("env.skipped", { name: "NOTE", value: MARK });
  session.fact("action", { action: "restore-task", summary: MARK });
  session.fact("hijack.prevented", { owner: "a", plugin: "p", stateFile: "/s", command: "c", prompt: MARK });
  story.loopFile(MARK, { completionPromise: MARK });
}

test("no content of any source reaches a file of the database, and every event is still there", async () => {
  const [full, story] = [createStory(), discreet()];
  const kindsIn = async (one) => (await one.events()).map(({ kind }) => kind).sort();
  for (const one of [full, story]) plant(one);
  expect(await kindsIn(story)).toEqual(await kindsIn(full));
  expect(databaseText(full.context.home)).toContain("marker");

  // A scan that compared a file with the log's copy would see a change each time.
  const logged = () => story.context.db.$client.prepare("select count(*) from observations").pluck().get();
  const before = logged();
  story.context.db.$client.exec("delete from cursors");
  await story.context.update("everything");
  await story.context.ingest.rebuild();
  expect(logged()).toBe(before);
  expect(databaseText(story.context.home)).not.toContain("marker");
});

test("another hook's block beside a loop is no hijack", async () => {
  const story = discreet();
  const owner = story.session({ live: true }).prompt("/ralph-loop Make every test pass");
  story.loopFile("Make every test pass", { sessionId: owner.id });
  owner.blocked("Make every test pass");
  story.session().prompt("hello").blocked("Run the linter first", "lint.sh").stop().end();
  expect(await story.findings()).toEqual([]);
});

test("switching the mode on or off overwrites no task", async () => {
  const story = createStory();
  const path = join(story.claudeDir, "tasks", story.session({ live: true }).id, "1.json");
  for (const [metadataOnly, status] of [
    [false, "pending"],
    [true, "in_progress"],
    [false, "pending"],
  ]) {
    configure(story, { metadataOnly });
    story.writeAt(path, task({ subject: "Ship", status }));
    expect(await story.findings()).toEqual([]);
  }
});

test("a task whose text was not recorded is not restored", async () => {
  const story = discreet();
  const session = story.session();
  story.writeAt(
    join(story.claudeDir, "tasks", session.id, "1.json"),
    task({ subject: "Mine", status: "in_progress" }),
  );
  await story.events();
  session.tool("TaskCreate", { subject: "Another", description: "" }, { task: { id: "1" } });
  await story.events();
  const [lost] = listTaskVersions(story.context.db, { states: ["overwritten"] });
  await expect(restoreTask(story.context, lost.id)).rejects.toThrow(/metadata-only/);
});

test.each([
  ['{ "metadataOnly": true, }', true],
  ['{ "metadata_only": "yes" }', true],
  ['{ "metadataOnly": false, }', false],
  ['{ "autoReap": 1 }', false],
])("the damaged settings %s give metadata-only: %s", (text, metadataOnly) => {
  const story = createStory();
  story.write(story.context.home.settings, text);
  expect(readSettings(story.context.home)).toMatchObject({
    settings: { metadataOnly },
    fault: expect.any(String),
  });
});
