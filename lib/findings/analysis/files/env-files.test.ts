import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";

function setUp() {
  const story = createStory();
  const session = story.session({ live: true });
  const put = (name, text, { id } = session) =>
    story.writeAt(join(story.claudeDir, "session-env", id, `${name}.sh`), `${text}\n`);
  return { story, session, put };
}

const saying = (kind, pattern, status = "open") => ({
  kind,
  status,
  summary: expect.stringMatching(pattern),
});

test("another session's id is stale, not also a conflict, and resolves once mended", async () => {
  const { story, session, put } = setUp();
  const other = randomUUID();
  put("sessionstart-hook-0", `export CLAUDE_SESSION_ID=${session.id}`);
  put("sessionstart-hook-1", `export CLAUDE_SESSION_ID=${other}`);
  const pattern = `CLAUDE_SESSION_ID is ${other}, and should be ${session.id}`;
  expect(await story.findings()).toMatchObject([saying("env-stale", pattern)]);

  put("sessionstart-hook-1", `export CLAUDE_SESSION_ID=${session.id}`);
  const resolved = await story.findings();
  expect(resolved).toMatchObject([saying("env-stale", pattern, "resolved")]);
  await story.context.ingest.rebuild();
  expect(await story.findings()).toEqual(resolved);
});

test("a known session's id is stale under any name", async () => {
  const { story, put } = setUp();
  put("setup-hook-0", `export SCRATCH=/tmp/${story.session().id}/out`);
  expect(await story.findings()).toMatchObject([saying("env-stale", /SCRATCH/)]);
});

test("an export with no env file is open until it is made", async () => {
  const { story, session, put } = setUp();
  session.fact("env.skipped", { name: "STAGE", value: "dev" });
  expect(await story.findings()).toMatchObject([saying("env-stale", /CLAUDE_ENV_FILE was empty.*STAGE/)]);
  put("sessionstart-hook-0", "export STAGE=dev");
  expect(await story.findings()).toMatchObject([{ status: "resolved" }]);
});

test("a conflict says which wins, folds across sessions, and ends with them", async () => {
  const { story, session, put } = setUp();
  for (const each of [story.session().end(), session]) {
    put("sessionstart-hook-0", "export STAGE=dev", each);
    put("setup-hook-5", "export STAGE=test", each);
  }
  const wins = /"dev" in sessionstart-hook-0.sh wins over "test"/;
  expect(await story.findings()).toMatchObject([{ ...saying("env-conflict", wins), count: 2 }]);
  session.end();
  expect(await story.findings()).toMatchObject([{ status: "resolved" }]);
});

test("two secrets conflict, though neither is stored", async () => {
  const { story, put } = setUp();
  put("sessionstart-hook-0", "export DB_PASSWORD=hunter2");
  put("sessionstart-hook-1", "export DB_PASSWORD=swordfish");
  expect(await story.findings()).toMatchObject([saying("env-conflict", /DB_PASSWORD: "\[redacted\]"/)]);
});

test.each([
  ["export A=1\n".repeat(3), "warning", /exports A 3 times.*128 KiB/],
  ["export A=1\n".repeat(12_000), "error", /132 KB, and past 128 KiB/],
  [`export A=${"x".repeat(120_000)}`, "warning", /grown to 120 KB/],
  ['export A=1\nexport B="half', "error", /Line 2 .* is torn/],
])("bloat %#", async (text, severity, pattern) => {
  const { story, put } = setUp();
  put("sessionstart-hook-0", text);
  expect(await story.findings()).toMatchObject([{ ...saying("env-bloat", pattern), severity }]);
});

test.each([
  ["export STAGE=dev", "export STAGE='dev'"],
  ['export PATH="$PATH:/a"', 'export PATH="/b:$PATH"'],
  ["export PATH=/usr/bin:/a", "export PATH=/usr/bin:/b"],
  ['export TOOLS="$HOME/bin"', "export TOOLS=/home/me/bin"],
  ["export A=1\nexport A=2", "export A=2"],
  [`export TERM_SESSION_ID=${randomUUID()}`, 'export CLAUDE_SESSION_ID="$CLAUDE_CODE_SESSION_ID"'],
])("%j and then %j raise nothing", async (first, second) => {
  const { story, put } = setUp();
  put("sessionstart-hook-0", first);
  put("sessionstart-hook-1", `${second}\nexport PARENT_SESSION=${story.session().id}`);
  expect(await story.findings()).toEqual([]);
});
