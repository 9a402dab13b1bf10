import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findFiring } from "@/db/queries/firing";
import { createStory } from "@/e2e/support/story";
import { updateSettings } from "@/lib/home/settings";
import { readProcess } from "@/lib/platform/processes";
import { planReplay } from "./plan-replay";
import { replay } from "./replay";
import { reportHooks } from "./report";
import { reportWaits } from "./report-waits";

const SECRET = `ghp_${"a1B2".repeat(9)}`;

function setUp({ hooks = true, defined = [] } = {}) {
  const story = createStory();
  const Stop = [{ hooks: defined.map((hook) => ({ type: "command", ...hook })) }];
  story.write(join(story.project, ".claude/settings.json"), JSON.stringify({ hooks: { Stop } }));
  const session = story.session({ hooks }).prompt("Go");
  const last = async (kind) => (await story.events({ kinds: [kind] })).at(-1).id;
  const again = async (kind, options = {}) => replay(planReplay(story.context, await last(kind), options));
  const tapped = (run) =>
    session.fact("hook.run", { event: "Stop", input: "{}", cwd: story.project, ...run });
  return { story, session, last, again, tapped };
}

test("without the tap, a hook gets the payload of its own event", async () => {
  const { story, session, again } = setUp({ defined: [{ command: "cat" }] });
  session.stop({ command: "cat" });
  story.write(join(story.project, "src/a"), "");
  session.cd(join(story.project, "src")).stop({ command: "cat" });
  const { stdout, cwd, warnings } = await again("hook.run");
  expect(JSON.parse(stdout)).toMatchObject({ session_id: session.id, hook_event_name: "Stop", cwd });
  expect([cwd, warnings]).toEqual([join(story.project, "src"), []]);

  rmSync(cwd, { recursive: true });
  await expect(again("hook.run")).rejects.toThrow(/src, is gone/);
});

test("a hook gets the recorded variables, and an env file that is thrown away", async () => {
  const { story, session, again, tapped } = setUp();
  const real = join(story.root, "real.sh");
  const command = `echo "$CLAUDE_PLUGIN_ROOT $CLAUDE_PROJECT_DIR $CLAUDE_CODE_SESSION_ID"; echo A=1 >"$CLAUDE_ENV_FILE"`;
  tapped({ command, env: { CLAUDE_PLUGIN_ROOT: "/plugin", CLAUDE_ENV_FILE: real } });
  expect(await again("hook.run")).toMatchObject({
    stdout: `/plugin ${story.project} ${session.id}\n`,
    exports: "A=1\n",
  });
  expect(existsSync(real)).toBe(false);
});

test("the variables of the caller's own session do not reach a hook", async () => {
  const { story, last } = setUp();
  const env = { ...story.env, CLAUDE_PLUGIN_ROOT: "/other", CLAUDE_ENV_FILE: "/other" };
  const plan = planReplay({ ...story.context, env }, await last("UserPromptSubmit"), { command: "env" });
  expect((await replay(plan)).stdout).not.toContain("/other");
});

test.each([
  ["exit 2", "blocked", /keep the session from stopping/],
  [`echo '{"continue":false}'`, "answered", /end the turn/],
  [`echo hi; echo '{"decision":"block"}'`, "ignored", /text before the JSON/],
  ["exit 1", "failed", /blocks nothing/],
  ["kill -9 $$", "failed", /blocks nothing/],
])("an edited hook, %s, is judged and compared", async (command, verdict, effect) => {
  const { again, tapped } = setUp();
  tapped({ command: "true", exitCode: 0, stdout: "", stderr: "" });
  expect((await again("hook.run")).differences).toEqual([]);
  const result = await again("hook.run", { command });
  expect(result).toMatchObject({ verdict, effect: expect.stringMatching(effect) });
  expect(result.differences[0]).toMatch(/^It passed then/);
});

test("a timeout ends the hook's children, even one that ignores SIGTERM", { tags: "slow" }, async () => {
  const command = "(trap '' TERM; exec sleep 600) & echo $! >child; wait";
  const { story, session, again } = setUp({ defined: [{ command, timeout: 1 }] });
  session.stop({ command });
  expect(await again("hook.run")).toMatchObject({ timedOut: true, verdict: "timeout" });
  const child = Number(readFileSync(join(story.project, "child"), "utf8"));
  expect(child).toBeGreaterThan(0);
  await expect.poll(() => readProcess(child), { timeout: 10_000 }).toBeUndefined();
});

test("it warns of all that is not as it was", async () => {
  const { session, again, tapped } = setUp({ hooks: false });
  session.tool("Bash", { command: `echo ${SECRET}` });
  expect((await again("PreToolUse", { command: "true" })).warnings.join()).toMatch(/rebuilt.*redacted/);
  tapped({ command: `: ${SECRET}`, inputRedacted: true, shortened: ["input"] });
  expect((await again("hook.run")).warnings.join()).toMatch(
    /input was redacted.*shortened.*command was redacted/,
  );
});

test("it warns when only metadata is recorded", async () => {
  const { story, again } = setUp();
  updateSettings(story.context.home, () => ({ metadataOnly: true }));
  expect((await again("UserPromptSubmit", { command: "true" })).warnings.join()).toMatch(/metadataOnly/);
});

test("a hook is found behind its status message, and one with args gets no shell", async () => {
  const { session, again } = setUp({
    defined: [{ command: "echo", args: ["$HOME; a"], statusMessage: "Checking" }],
  });
  session.stop({ command: "Checking" });
  expect((await again("hook.run")).stdout).toBe("$HOME; a\n");
});

test("it runs nothing that is not known to be a command", async () => {
  const { session, again } = setUp({
    defined: [{ command: "./check it" }, { type: "prompt", prompt: "Done?" }],
  });
  session.stop({ command: "Done?" });
  await expect(again("hook.run")).rejects.toThrow(/type prompt/);
  await expect(again("Stop")).rejects.toThrow(/--command '\.\/check it'$/);
  session.stop({ command: "Did `make clean` run?" });
  await expect(again("hook.run")).rejects.toThrow(/may be a prompt/);
  await expect(again("model.reply", { command: "true" })).rejects.toThrow(/no hook is given/);
});

test("each Stop has its own hooks, and an async one is not waited for", async () => {
  const { story, session, last } = setUp({ defined: [{ command: "later", async: true }] });
  for (const durationMs of [40, 60]) {
    session.payload("Stop");
    const hookInfos = [
      { command: "now", durationMs },
      { command: "later", durationMs: 90 },
    ];
    session.row("system", { subtype: "stop_hook_summary", toolUseID: `firing-${durationMs}`, hookInfos });
  }
  const { context } = story;
  expect(findFiring(context.db, await last("hook.run")).answers.map(({ durationMs }) => durationMs)).toEqual([
    60, 90,
  ]);
  const { hooks } = reportHooks(context, story.project);
  expect(reportWaits(context.db, await story.sessions(), hooks)).toMatchObject([{ waitedMs: 100 }]);
});
