import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createSandbox } from "@/e2e/support/sandbox";
import { openContext } from "@/lib/runtime/open";
import { findLeftovers } from "./leftovers/find";
import { reap } from "./reap";

function setUp(env = (_) => ({})) {
  const sandbox = createSandbox();
  onTestFinished(sandbox.remove);
  const context = openContext({ ...sandbox.env, ...env(sandbox) });
  const folderOf = (id) => dirname(sandbox.write(join(context.claude.sessionFolders, id, "file"), "x"));
  const register = (client) =>
    sandbox.write(join(context.claude.registry, `${client.pid}.json`), JSON.stringify(client));
  return { ...sandbox, context, folderOf, register };
}

test("a session that is resumed after the preview keeps its folder", async () => {
  const { context, folderOf, register } = setUp();
  const sessionId = randomUUID();
  const [resumed, over] = [folderOf(sessionId), folderOf(randomUUID())];
  const paths = (await findLeftovers(context)).leftovers.map(({ path }) => path);
  expect(paths).toHaveLength(2);

  register({ pid: process.pid, sessionId });
  expect(await reap(context, { paths })).toMatchObject({
    moved: [{ path: over }],
    skipped: [{ path: resumed, reason: "its session is live", failed: false }],
  });
  expect(existsSync(resumed)).toBe(true);
});

test.runIf(process.platform === "linux")("a session in another container keeps its folder", async () => {
  const { context, folderOf, register } = setUp();
  const sessionId = randomUUID();
  const path = folderOf(sessionId);
  register({ pid: 7, sessionId, pidDomain: "linux:elsewhere:pid:[1]" });

  expect(await findLeftovers(context)).toMatchObject({
    leftovers: [],
    kept: [{ path, reason: "its session may still be running" }],
  });
});

test("a path that is no leftover is skipped, however it is written", async () => {
  const { context, folderOf, project } = setUp();
  const folder = folderOf(randomUUID());
  const paths = [project, dirname(folder), `${folder}/..`, join(folder, "file")];

  expect(await reap(context, { paths, purge: true })).toMatchObject({
    deleted: [],
    skipped: paths.map((path) => ({ path })),
  });
  expect(existsSync(join(folder, "file"))).toBe(true);
});

test("transcripts stay even when the sessions folder is set to theirs", async () => {
  const { context, folderOf } = setUp(({ claudeDir }) => ({
    HOOKSCOPE_SESSIONS_DIR: join(claudeDir, "projects", "-shop"),
  }));
  const path = folderOf(randomUUID());

  expect((await reap(context, { purge: true })).skipped).toMatchObject([
    { path, reason: "it holds transcripts" },
  ]);
});
