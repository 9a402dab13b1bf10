import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { restoreAll } from "@/lib/actions/cleanup/restore";
import { withCounter } from "@/lib/claude/loops/counter";
import { ownLoopPath, removeOwnLoop, setLoopField } from "@/lib/claude/loops/own-loop";
import { cancelLoop } from "./cancel";
import { isolateLoop } from "./isolate";
import { release } from "./release";

const refusalsOf = async (story, trashId) => (await restoreAll(story.context, [trashId])).refusals;

const TASK = "move every table to the new schema";

function hijack({ owner = {}, victim = {} } = {}) {
  const story = createStory();
  story.install();
  const a = story.session({ live: true, ...owner }).prompt(`/ralph-loop:ralph-loop ${TASK}`);
  const stateFile = story.loopFile(TASK);
  a.blocked(TASK);
  const b = story.session({ live: true, ...victim }).prompt("fix the typo");
  b.blocked(TASK);
  const fixes = async () => (await story.findings("loop-hijack"))[0].fixes;
  const isolate = async () => isolateLoop(story.context, (await story.loops())[0].id);
  return { story, a, b, stateFile, ownFile: ownLoopPath(story.project, a.id), fixes, isolate };
}

describe("isolate is neither offered nor done", () => {
  test.each([
    ["the owner has exited", {}, ({ a }) => a.end(), /has exited/],
    ["the owner has never fired a hook of ours", { hooks: false }, () => {}, /is not firing/],
    [
      "the owner works on without our hooks",
      {},
      ({ story, a }) => {
        story.tick(60_000);
        a.row("assistant", { message: { id: "m", content: [{ type: "tool_use", id: "t", name: "Bash" }] } });
        a.row("user", { message: { content: [{ type: "tool_result", tool_use_id: "t", content: "ok" }] } });
      },
      /is not firing/,
    ],
    [
      "the project switches hooks off",
      {},
      ({ story }) => story.write(join(story.project, ".claude/settings.json"), '{"disableAllHooks":true}'),
      /do not run in this project/,
    ],
  ])("when %s", async (_, owner, change, reason) => {
    const world = hijack({ owner });
    await world.fixes();
    change(world);

    const fixes = await world.fixes();
    expect(fixes.map(({ action }) => action)).not.toContain("isolate-loop");
    expect(fixes.at(-1).detail).toMatch(reason);
    await expect(world.isolate()).rejects.toThrow(reason);
    expect([existsSync(world.stateFile), existsSync(world.ownFile)]).toEqual([true, false]);
  });
});

test("a release is not offered, nor promised, to a victim that fires no hook of ours", async () => {
  const { story, b, fixes } = hijack({ victim: { hooks: false } });
  expect((await fixes()).map(({ action }) => action)).toEqual(["isolate-loop", "cancel-loop"]);
  expect(await release(story.context, b.id)).toMatch(/may not be seen/);
});

describe("the undo of an isolate", () => {
  test("hands the loop back at its present iteration", async () => {
    const { story, stateFile, ownFile, isolate } = hijack();
    const before = readFileSync(stateFile, "utf8");
    const { trashId } = await isolate();
    setLoopField(ownFile, "iteration", 17);

    expect(await refusalsOf(story, trashId)).toEqual([]);
    expect(readFileSync(stateFile, "utf8")).toBe(before.replace("iteration: 1", "iteration: 17"));
    expect(await story.loops({ status: "active" })).toMatchObject([{ path: stateFile, iteration: 17 }]);
  });

  test("revives no loop that has finished", async () => {
    const { story, stateFile, ownFile, isolate } = hijack();
    const { trashId } = await isolate();
    removeOwnLoop(ownFile);

    expect(await refusalsOf(story, trashId)).toEqual([expect.stringMatching(/no longer running/)]);
    expect(existsSync(stateFile)).toBe(false);
  });

  test("leaves one copy, in whatever order a cancel is undone with it", async () => {
    const { story, isolate } = hijack();
    const isolated = await isolate();
    const [successor] = await story.loops({ status: "active" });
    const cancelled = await cancelLoop(story.context, successor.id);
    const copies = () => readdirSync(join(story.project, ".claude"));

    expect(await refusalsOf(story, isolated.trashId)).toEqual([expect.stringMatching(/no longer running/)]);
    expect(await refusalsOf(story, cancelled.trashId)).toEqual([]);
    expect(copies()).toEqual([expect.stringMatching(/^hookscope-loop/)]);
    expect(await refusalsOf(story, isolated.trashId)).toEqual([]);
    expect(copies()).toEqual(["ralph-loop.local.md"]);
  });

  test("keeps our loop when a newer one has taken the plugin's file", async () => {
    const { story, stateFile, ownFile, isolate } = hijack();
    const { trashId } = await isolate();
    story.loopFile("another task");

    expect(await refusalsOf(story, trashId)).toEqual([expect.stringMatching(/exists again/)]);
    expect(existsSync(ownFile)).toBe(true);
    rmSync(stateFile);
    expect(await refusalsOf(story, trashId)).toEqual([]);
    expect(existsSync(ownFile)).toBe(false);
  });
});

test.each([
  [".claude/ralph-loop.local.md", "\uFEFF---\r\nmax_iterations: 9\r\niteration:2\r\n---\r\niteration: 2\r\n"],
  [".omc/state/ralph-state.json", '{\n\t"last": { "iteration": 1 },\n\t"iteration":2\n}'],
])("only the counter of %s is changed", (path, text) => {
  expect(withCounter(`/shop/${path}`, text, 30)).toBe(text.replace(":2", ":30"));
});
