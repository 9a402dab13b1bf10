import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { readProcess, thisMachine } from "@/lib/platform/processes";

function setUp() {
  const story = createStory();
  const session = story.session();
  function start({ recorded = true } = {}) {
    const child = spawn("cat", { env: story.env });
    onTestFinished(() => void child.kill());
    const { pid } = child;
    if (recorded) {
      session.payload("SessionStart", { source: "resume" });
      session.fact("note.process", { pid, start: readProcess(pid).start, ...thisMachine() });
    }
    const kill = () => child.kill() && once(child, "exit");
    return {
      pid,
      kill,
      register: (sessionId) =>
        story.write(join(story.context.claude.registry, `${pid}.json`), JSON.stringify({ pid, sessionId })),
      exit() {
        story.spool(JSON.stringify({ session_id: session.id, hook_event_name: "SessionEnd" }), {
          type: "payload",
          pid,
        });
        return kill();
      },
    };
  }
  return { story, session, start, duplicates: () => story.findings("session-duplicate") };
}

test("names both processes, and stays listed after one is killed and after a rebuild", async () => {
  const { story, start, duplicates } = setUp();
  const [first, second] = [start(), start()];
  const summary = expect.stringContaining(`${first.pid} and ${second.pid}`);
  expect(await duplicates()).toMatchObject([{ status: "open", summary }]);
  await second.kill();
  const resolved = await duplicates();
  expect(resolved).toMatchObject([{ status: "resolved", summary }]);
  await story.context.ingest.rebuild();
  expect(await duplicates()).toEqual(resolved);
});

test("is found when both had exited before any scan", async () => {
  const { start, duplicates } = setUp();
  const [first, second] = [start(), start()];
  await second.exit();
  await first.exit();
  expect(await duplicates()).toMatchObject([{ status: "resolved" }]);
});

test("is found from the client's registrations alone", async () => {
  const { session, start, duplicates } = setUp();
  for (const _ of [1, 2]) start({ recorded: false }).register(session.id);
  expect(await duplicates()).toMatchObject([{ status: "open" }]);
});

test.each([
  ["exited", (first) => first.exit()],
  ["been killed", (first) => first.kill()],
  ["moved to another session", (first) => first.register("another")],
])("a resume after the first process has %s raises nothing", async (_, leave) => {
  const { start, duplicates } = setUp();
  await leave(start());
  const second = start();
  expect(await duplicates()).toEqual([]);
  await second.exit();
  expect(await duplicates()).toEqual([]);
});
