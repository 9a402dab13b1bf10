import { join } from "node:path";
import { expect, test } from "vitest";
import { configure } from "@/e2e/support/data/retention";
import { createStory } from "@/e2e/support/story";

const event = "UserPromptSubmit";

/** Plays runs of `[command, what the tap saw, the transcript's row]`, and lets one source be read first. */
async function merged(first, runs, { metadataOnlyFor = undefined } = {}) {
  const story = createStory({ deferred: true });
  const session = story.session({ hooks: false });
  const input = JSON.stringify({ session_id: session.id, hook_event_name: event });
  const tapped = runs.map(([command, { stdout = "", end = "status=0" }, row], n) => {
    const [started, ended] = [story.tick(), story.tick()];
    const attachment = {
      type: "hook_success",
      hookEvent: event,
      command,
      stdout,
      stderr: "",
      durationMs: n,
      ...row,
    };
    if (row) session.row("attachment", { attachment: { ...attachment, toolUseID: `firing${n}` } });
    const file = (part) => join(story.context.home.tap, `${4194304 + n}.${part}`);
    return () => {
      story.writeAt(file("start"), `command=${command}\0cwd=/run${n}\0input=${input}\0`, started);
      story.writeAt(file("out"), stdout, ended);
      story.writeAt(file("end"), `${end}\0`, ended);
    };
  });
  for (const writes of first === "tap" ? [tapped, story.pending.rows] : [story.pending.rows, tapped]) {
    configure(story, { metadataOnly: metadataOnlyFor === (writes === tapped ? "tap" : "transcript") });
    for (const write of writes) write();
    await story.events();
  }
  const read = async () =>
    (await story.events()).filter(({ kind }) => kind === "hook.run").map(({ data }) => data);
  const result = await read();
  await story.context.ingest.rebuild();
  expect(await read()).toEqual(result);
  return result.map(({ cwd, outcome, timeoutMs }) => [cwd, outcome, timeoutMs]);
}

test.each(["tap", "transcript"])(
  "each run is one event, with the right row, when the %s is read first",
  async (first) => {
    const killed = { end: "cancelled=yes\0status=143" };
    const timeout = (timeoutMs) => ({ type: "hook_cancelled", timedOut: true, timeoutMs });
    const telling = JSON.stringify({
      hookSpecificOutput: { hookEventName: event, additionalContext: "Be brief" },
    });
    const unnamed = { command: undefined, stdout: undefined };
    const refusal = {
      type: "hook_non_blocking_error",
      exitCode: 2,
      stderr: "[sh /plugins/x/a]: No stderr output",
    };
    expect(
      await merged(first, [
        ["check", {}],
        ["check", { stdout: "hello" }, {}],
        ["check", { stdout: "hello" }, {}],
        ["slow", killed, timeout(1000)],
        ["slow", killed, timeout(2000)],
        ["a\nb", { stdout: "lines" }, { command: "a␤b" }],
        ["later", { end: "status=1" }, { type: "async_hook_response", command: undefined, exitCode: 1 }],
        ["tell", { stdout: telling }, { type: "hook_additional_context", content: ["Be brief"], ...unnamed }],
        [`sh \${CLAUDE_PLUGIN_ROOT}/a`, { end: "status=2" }, { ...refusal, command: "sh /plugins/x/a" }],
      ]),
    ).toEqual([
      ["/run0", "success", undefined],
      ["/run1", "success", undefined],
      ["/run2", "success", undefined],
      ["/run3", "timeout", 1000],
      ["/run4", "timeout", 2000],
      ["/run5", "success", undefined],
      ["/run6", "error", undefined],
      ["/run7", "success", undefined],
      ["/run8", "error", undefined],
    ]);
  },
);

test.each(["tap", "transcript"])(
  "a run is one event when only the %s is read in metadata-only mode",
  async (source) => {
    const runs = [["check", { stdout: "hello" }, {}]];
    expect(await merged("tap", runs, { metadataOnlyFor: source })).toEqual([["/run0", "success", undefined]]);
  },
);
