import { join } from "node:path";
import { expect, test } from "vitest";
import { install, looping, TASK } from "@/lib/findings/testing/fixtures";
import { createHistory, PROJECT } from "@/lib/findings/testing/history";

test("offers isolate, under the plugin's real name, and resolves with a cancel", () => {
  const history = createHistory();
  install(history);
  const { owner, loop } = looping(history, { declaredOwner: null });
  expect(history.findings()).toMatchObject([
    {
      kind: "loop-unscoped",
      status: "open",
      sessionIds: [owner.id],
      fixes: [{ action: "isolate-loop" }, {}],
    },
  ]);
  expect(loop.plugin).toBe("ralph-loop");
  history.endLoop(loop, "cancelled");
  expect(history.findings()).toMatchObject([{ status: "resolved", fixes: [] }]);
});

test("gives way to the hijack", () => {
  const history = createHistory();
  looping(history, { declaredOwner: null });
  history.session().prompt("hello").blocked(TASK);
  expect(history.findings()).toMatchObject([{ kind: "loop-hijack" }]);
});

test("has evidence though nobody was seen to start it", () => {
  const history = createHistory();
  history.session();
  history.loop(TASK, { maxIterations: 3 });
  expect(history.findings()).toMatchObject([
    {
      kind: "loop-unscoped",
      evidence: [expect.any(Number)],
      fixes: [{ action: "cancel-loop" }, { detail: expect.stringContaining("no known owner") }],
    },
  ]);
});

test("a loop that ran to its end raises nothing, whatever its owner does next", () => {
  const history = createHistory();
  const { owner, loop } = looping(history, { declaredOwner: null });
  owner.blocked(TASK).stop().event("StopFailure", { error: "rate_limit" });
  owner.cd(join(PROJECT, "sub")).stop().end("clear");
  history.endLoop(loop, "removed");
  expect(history.findings()).toEqual([]);
});
