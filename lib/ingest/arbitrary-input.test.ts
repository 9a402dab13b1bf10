import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loopStateText } from "@/cli/demo/client-files";
import { createStory, STATE } from "@/e2e/support/story";
import { recordedEvents } from "@/lib/claude/versions";
import { jsonLines } from "@/lib/testing/process";

/* Wholly random input is turned away at the door. Most of this is real input with some values replaced. */

const awkward = [
  "",
  " ",
  "__proto__",
  "constructor",
  "\0",
  "\ud800",
  "(",
  "[a-",
  "\\",
  "$(",
  "'",
  "/",
  "../..",
  "%",
];
const text = fc.oneof(fc.constantFrom(...awkward), fc.string({ unit: "binary" }), fc.string());
const extreme = fc.constantFrom(
  -1,
  0.5,
  1e300,
  -1e300,
  2 ** 63,
  "9999-12-31T00:00:00Z",
  "+275760-09-13T00:00:00Z",
);
const anything = fc.oneof(text, extreme, fc.jsonValue({ maxDepth: 2 }));

/** `value`, with some of its parts, at any depth, replaced by anything. */
function warped(value) {
  const like =
    typeof value !== "object" || value === null
      ? fc.constant(value)
      : Array.isArray(value)
        ? fc.tuple(...value.map(warped))
        : fc.record(Object.fromEntries(Object.entries(value).map(([key, part]) => [key, warped(part)])));
  return fc.oneof({ arbitrary: like, weight: 7 }, { arbitrary: anything, weight: 1 });
}

const fileOf = (value) =>
  fc.oneof(
    { arbitrary: warped(value).map((json) => Buffer.from(JSON.stringify(json))), weight: 9 },
    { arbitrary: fc.uint8Array().map((bytes) => Buffer.from(bytes)), weight: 1 },
  );

const recording = (version, name) =>
  jsonLines(
    readFileSync(join(import.meta.dirname, `../../e2e/fixtures/recordings/hijack-${version}`, name), "utf8"),
  );

const TASK = {
  id: "1",
  subject: "Migrate",
  description: "All",
  status: "pending",
  blocks: [],
  blockedBy: ["2"],
};
const PROMPT = "move every table to the new schema";

/** Gives `write` each of some inputs, in a work tree where every rule has something to look at. */
const survives = (input, write) =>
  fc.assert(
    fc.asyncProperty(fc.array(input, { minLength: 25, maxLength: 40 }), async (inputs) => {
      const story = createStory();
      story.session({ id: "a", live: true }).prompt(`/ralph:loop ${PROMPT}`).write("a.sql");
      story.loopFile(PROMPT);
      const session = story.session({ id: "b", live: true }).prompt("fix it").write("a.sql").blocked(PROMPT);
      for (const [index, one] of inputs.entries()) {
        write(one, { story, session, index });
        if (index % 10 === 0) await story.context.update("running");
      }

      const events = await story.events();
      const ours = ({ kind, data }) =>
        kind === "detector.failed" || /could not store/.test(JSON.stringify(data));
      expect(events.filter(ours)).toEqual([]);
      expect(events.filter(({ at }) => Number.isNaN(at.getTime()))).toEqual([]);
      expect(story.spooled()).toEqual([]);
      // Nothing is found anew at each look, and the log tells the same story again.
      await story.context.ingest.rebuild();
      expect(await story.events()).toEqual(events);
    }),
    { numRuns: 2, endOnFailure: true },
  );

test("any payload", () => {
  const inputs = [
    { command: "rm -rf /tmp/x; git checkout main && npm run dev -- --port 3000 &" },
    { file_path: "/shop/a.sql", content: "a", old_string: "a", new_string: "b" },
    { ...TASK, taskId: "1" },
  ];
  const payloads = recordedEvents("2.1.358").flatMap((hook_event_name) =>
    ["Bash", "Write", "TaskCreate", "TaskUpdate"].map((tool_name, index) => ({
      session_id: "ab"[index % 2],
      hook_event_name,
      ...{ cwd: "/shop", transcript_path: "/shop/t.jsonl", prompt: `/ralph:loop ${PROMPT}`, source: "clear" },
      ...{ tool_name, tool_use_id: `t${index}`, tool_input: inputs[Math.min(index, 2)], duration_ms: 5 },
      ...{ tool_response: { stdout: "ok", task: TASK }, error: "EADDRINUSE :::3000", agent_id: undefined },
    })),
  );
  const calls = payloads.filter(({ hook_event_name }) => hook_event_name.includes("ToolUse"));
  const input = fc.oneof(...[payloads, calls].map((some) => fc.constantFrom(...some).chain(fileOf)));
  return survives(input, (bytes, { story }) =>
    story.spool(bytes, { type: "payload", project: story.project }),
  );
});

test("any row of a transcript", () => {
  const rows = [
    ...recording("2.1.17", "claude/projects/-home-dev-shop/afbb8b97-5cac-4709-a860-846a55a93737.jsonl"),
    ...recording("2.1.358", "claude/projects/-home-dev-shop/4d0ef99a-0bcb-4262-bf1a-6e75c5cc7e63.jsonl"),
  ].map((row) => ({ ...row, sessionId: "b", requestSessionId: undefined }));
  return survives(fc.constantFrom(...rows).chain(fileOf), (bytes, { session }) =>
    appendFileSync(session.transcript, Buffer.concat([bytes, Buffer.from("\n")])),
  );
});

test("any task file", () =>
  survives(fileOf({ ...TASK, owner: "me", metadata: { a: 1 } }), (bytes, { story, index }) =>
    story.writeAt(join(story.claudeDir, "tasks", "b", `${index % 7}.json`), bytes),
  ));

test("any loop state", () => {
  const fields = {
    active: true,
    iteration: 2,
    max_iterations: 9,
    session_id: "a",
    completion_promise: "DONE",
  };
  const state = fc
    .tuple(text, warped({ ...fields, started_at: "2026-01-01T00:00:00Z" }))
    .map(([prompt, values]) => {
      const entries = Object.entries(Object(values)).map(([key, value]) => [key, JSON.stringify(value)]);
      return loopStateText(prompt, new Date(0), Object.fromEntries(entries));
    });
  const paths = [STATE, ".claude/hookscope-loop.b.local.md", ".claude/hookscope-loop.0123456789ab.local.md"];
  return survives(fc.oneof(state, state, state, text), (content, { story, index }) =>
    story.writeAt(join(story.project, paths[index % 3]), content),
  );
});
