import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { listLoops } from "@/db/queries/loops";
import { createSandbox } from "@/e2e/support/sandbox";
import { openContext } from "@/lib/runtime/open";
import { cancelLoop, trashLoopFile } from "./cancel";
import { holdCancellation } from "./hold-cancellation";

/** With no start time, so that only the counter tells this loop from a later one with its prompt. */
const stateAt = (iteration) => `---\niteration: ${iteration}\n---\n\ntidy up\n`;

async function setUp() {
  const { env, project, write, remove } = createSandbox();
  onTestFinished(remove);
  const path = write(join(project, ".claude", "ralph-loop.local.md"), stateAt(5));
  const context = openContext(env);
  await context.update("everything", { folders: [project] });
  const [loop] = listLoops(context.db);
  return {
    path,
    home: context.home,
    loop,
    cancel: () => cancelLoop(context, loop.id),
    save: (text) => write(path, text),
  };
}

test("a file that is empty in the middle of a rewrite is waited for", { tags: "slow" }, async () => {
  const { path, cancel, save } = await setUp();
  save("");
  const [{ loop }] = await Promise.all([cancel(), setTimeout(200).then(() => save(stateAt(6)))]);
  expect([loop.status, existsSync(path)]).toEqual(["cancelled", false]);
});

test("whatever a late hook puts back is removed, each time", { tags: "slow" }, async () => {
  const { path, cancel, save } = await setUp();
  await cancel();
  for (const text of [stateAt(6), stateAt(4), ""]) {
    save(text);
    await expect.poll(() => existsSync(path), { timeout: 10_000 }).toBe(false);
  }
});

test("the same loop, started anew, is left alone", async () => {
  const { path, home, loop, save } = await setUp();
  const { id: trashId } = await trashLoopFile(home, loop, "its loop was cancelled");
  save(stateAt(1));
  // It gives up at once, and so will not touch a later iteration either.
  await holdCancellation(home, { trashId, iteration: 5 });
  expect(readFileSync(path, "utf8")).toBe(stateAt(1));
});
