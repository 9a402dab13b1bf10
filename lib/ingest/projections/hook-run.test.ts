import { join } from "node:path";
import { expect, test } from "vitest";
import { latestRuns, listHookAnswers, listHookTallies } from "@/db/queries/hook-runs";
import { configure } from "@/e2e/support/data/retention";
import { noise } from "@/e2e/support/data/secrets";
import { createStory } from "@/e2e/support/story";
import { PROGRESS_CURSOR } from "@/lib/ingest/redact-stored";
import { openContext } from "@/lib/runtime/open";

const attach = (session, type, hookEvent, fields) =>
  session.row("attachment", { attachment: { type, hookEvent, toolUseID: noise(8), ...fields } });

const prints = (session, event, stdout, fields = {}) =>
  attach(session, "hook_success", event, { command: "./tell.sh", exitCode: 0, stdout, ...fields });

const rewriting = (updatedInput) =>
  JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput } });

const preview = (file) =>
  `<persisted-output>\nOutput too large (14.6KB). Full output saved to: ${file}\n\nPreview (first 2KB):\nThe start\n...\n</persisted-output>`;

const runsOf = async (story) => (await story.events({ kinds: ["hook.run"] })).map(({ data }) => data);

async function answersOf(story, session, having) {
  await story.events();
  return listHookAnswers(story.context.db, { sessionId: session.id, having });
}

test.each([false, true])("context and rewrites are measured, with metadata-only mode %s", async (mode) => {
  const story = createStory();
  configure(story, { metadataOnly: mode });
  const session = story.session();
  const rules = "Keep to the rules. ".repeat(100);
  for (const stdout of [`${rules}at 9:00`, `${rules}at 10:15`, "Other"])
    prints(session, "UserPromptSubmit", stdout, { content: stdout });
  for (const input of [{ a: 1, b: 2 }, { b: 2, a: 1 }, { a: 2 }])
    prints(session, "PreToolUse", rewriting(input));
  prints(session, "PostToolUse", "Nobody reads this");

  const told = await answersOf(story, session, "context");
  expect(told.map(({ contextChars }) => contextChars)).toEqual([1907, 1908, 5]);
  expect(told.map(({ contextHash }) => contextHash === told[0].contextHash)).toEqual([true, true, false]);
  const rewrites = await answersOf(story, session, "rewrite");
  expect(rewrites.map(({ rewriteHash }) => rewriteHash === rewrites[0].rewriteHash)).toEqual([
    true,
    true,
    false,
  ]);
  expect(listHookTallies(story.context.db, { having: "context" })).toMatchObject([{ contextChars: 3820 }]);
});

test("no hash depends on a secret", async () => {
  const story = createStory();
  const session = story.session();
  for (const secret of [noise(24), noise(24)]) {
    const command = `deploy --password=${secret}`;
    prints(session, "PreToolUse", rewriting({ command }));
    attach(session, "hook_additional_context", "UserPromptSubmit", { content: [command] });
  }
  const hashes = (await runsOf(story)).map(({ rewriteHash, contextHash }) => rewriteHash ?? contextHash);
  expect(hashes).toEqual([expect.any(String), expect.any(String), hashes[0], hashes[1]]);
});

test("a long text is cut only if the client says so", async () => {
  const story = createStory();
  const session = story.session();
  const stdout = "word ".repeat(3000);
  prints(session, "SessionStart", stdout, { content: stdout });
  prints(session, "SessionStart", stdout, { content: preview("/gone.txt") });
  const told = await answersOf(story, session, "context");
  expect(told.map(({ contextCut }) => contextCut)).toEqual([false, true]);
});

test("a preview gives the size, and no file outside the session's folder is read for it", async () => {
  const story = createStory();
  const file = story.write(join(story.project, "hook-notes.txt"), "Private");
  attach(story.session(), "hook_additional_context", "UserPromptSubmit", { content: [preview(file)] });
  expect(await runsOf(story)).toMatchObject([
    { context: "The start", contextChars: 14_950, contextCut: true },
  ]);
});

test("an older client's words for a stopped prompt and a denied call are neither a prompt nor a failure", async () => {
  const story = createStory();
  const session = story.session({ hooks: false }).prompt("Go");
  session.row("user", { message: { content: "Operation stopped by hook: Not today" } });
  const content = "Hook PreToolUse:Bash denied this tool";
  session.row("user", {
    message: { content: [{ type: "tool_result", tool_use_id: "a", is_error: true, content }] },
  });
  expect(await story.events()).toMatchObject([
    { kind: "UserPromptSubmit" },
    { data: { event: "UserPromptSubmit", halted: true, stopReason: "Not today" } },
    { data: { event: "PreToolUse", tool: "Bash", outcome: "blocked" } },
  ]);
});

test("the reason for refusing a prompt is not told to the model, and the session is idle", async () => {
  const story = createStory();
  const session = story.session({ live: true });
  session.payload("UserPromptSubmit", { prompt: "Go" });
  const content = "UserPromptSubmit operation blocked by hook:\nNot today\n\nOriginal prompt: Go";
  session.row("system", { subtype: "informational", content });
  expect(await answersOf(story, session, "context")).toEqual([]);
  expect(await runsOf(story)).toMatchObject([{ outcome: "blocked", stdout: "Not today" }]);
  expect(await story.events({ kinds: ["UserPromptSubmit"] })).toHaveLength(1);
  expect(await story.sessions()).toMatchObject([{ activity: "idle" }]);
});

test("rows that are unknown or misshapen, and hookscope's own answers, make no run", async () => {
  const story = createStory();
  const session = story.session();
  attach(session, "hook_weather", "Stop", { content: ["Rain"] });
  attach(session, "hook_additional_context", "Stop", { content: { text: "Rain" } });
  attach(session, "hook_permission_decision", "PermissionRequest", { decision: "maybe" });
  attach(session, "hook_system_message", "Stop", { content: "hookscope: loop iteration 2." });
  expect(await story.events()).toMatchObject([{ kind: "SessionStart" }]);
});

test("a loop that answers with context is seen to hijack", async () => {
  const story = createStory();
  const task = "move every table to the new schema";
  const owner = story.session({ live: true }).prompt(`/ralph:loop ${task}`);
  story.loopFile(task);
  const victim = story.session({ live: true }).prompt("fix the typo");
  victim.row("assistant", { message: { id: "reply", content: "Done." } });
  victim.payload("Stop");
  const answer = { hookSpecificOutput: { hookEventName: "Stop", additionalContext: task } };
  prints(victim, "Stop", JSON.stringify(answer));
  attach(victim, "hook_additional_context", "Stop", { content: [task] });
  expect(await story.findings("loop-hijack")).toMatchObject([
    { owner: owner.id, victim: victim.id, hook: "./tell.sh" },
  ]);
});

test("a background task's notification does not name its session", async () => {
  const story = createStory();
  story.session().prompt("<task-notification>\n<summary>Built it</summary>").prompt("Ship it");
  expect(await story.sessions()).toMatchObject([{ title: "Ship it" }]);
});

test("a run that went async was not waited for", async () => {
  const story = createStory();
  const session = story.session();
  const run = { event: "PostToolUse", command: "./index.sh", durationMs: 3000 };
  for (const fields of [{ stdout: '{"async": true}\n' }, { via: "async" }, {}])
    session.fact("hook.run", { ...run, ...fields, outcome: "error" });
  await story.events();
  expect(listHookTallies(story.context.db, {})).toMatchObject([{ totalMs: 9000, waitedMs: 3000 }]);
});

test("the latest runs are the latest, however sessions take turns", async () => {
  const story = createStory();
  const sessions = [story.session(), story.session(), story.session()];
  for (const turn of [0, 0, 1, 2, 0, 1, 1, 0, 2])
    sessions[turn].fact("hook.run", { event: "Stop", command: "./check.sh", outcome: "error" });
  const ids = (await story.events({ kinds: ["hook.run"] })).map(({ id }) => id);
  const { db } = story.context;
  for (let limit = 1; limit <= ids.length; limit++)
    expect(latestRuns(db, listHookTallies(db, {}), limit).map(({ id }) => id)).toEqual(ids.slice(-limit));
});

test("runs that an earlier release logged are measured from the log", async () => {
  const story = createStory();
  const run = { event: "SessionStart", command: "./tell.sh", outcome: "success", durationMs: 7 };
  story.session().fact("hook.run", { ...run, stdout: "word".repeat(3000) });
  await story.events();
  const sqlite = story.context.db.$client;
  sqlite.exec("update hook_tallies set context_chars = 0, context_cuts = 0, waited_ms = 0");
  sqlite.prepare("delete from cursors where path = ?").run(PROGRESS_CURSOR);

  const { db, update } = openContext(story.env);
  await update("spool");
  expect(listHookTallies(db, {})).toMatchObject([{ contextChars: 12_000, contextCuts: 1, waitedMs: 7 }]);
});
