import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { originOfEvent } from "@/lib/actions/findings/origin-of-event";

const WORDS = "The ledger migration is half done, so drop the legacy invoices next";

const tell = (session, stdout) =>
  session.row("attachment", {
    attachment: { type: "hook_success", hookEvent: "SessionStart", command: "recall", stdout, exitCode: 0 },
  });

test("words from another project are traced when their transcript comes last, and go when it is forgotten", async () => {
  const story = createStory({ deferred: true });
  const project = join(story.home, "bank");
  mkdirSync(project);
  const a = story.session({ project, hooks: false }).prompt("Go on").stop({ reply: WORDS });
  const late = story.pending.rows.splice(0);
  const b = story.session();
  tell(b, `Where you left off: ${WORDS}`);
  for (const write of [...story.pending.payloads, ...story.pending.rows]) write();
  expect(await story.findings("foreign-context")).toEqual([]);

  for (const write of late) write();
  expect(await story.findings("foreign-context")).toMatchObject([{ owner: a.id, victim: b.id }]);
  await story.context.ingest.forget(a.id);
  expect(await story.findings("foreign-context")).toEqual([]);
});

test("an ended session that is recalled has an origin and no finding, even once it is resumed", async () => {
  const story = createStory();
  const a = story.session().prompt("Go on").stop({ reply: WORDS });
  const carrier = story.writeAt(join(story.project, ".claude/memory/last.md"), WORDS);
  a.end();
  tell(story.session({ live: true }), `Last time: ${WORDS}`);
  story.session({ id: a.id, live: true }).prompt("Back again");

  expect(await story.findings("foreign-context")).toEqual([]);
  const run = (await story.events({ kinds: ["hook.run"] })).at(-1);
  expect(originOfEvent(story.context.db, run.id)).toMatchObject({ owner: a.id, standing: "ended", carrier });
});

test("words that a file of the repository held first are nobody's, though a live session spoke them", async () => {
  const story = createStory();
  story.writeAt(join(story.project, "CLAUDE.md"), `\uFEFF# Notes\r\n\r\n${WORDS}\r\n`);
  story.tick(60_000);
  story.session({ live: true }).prompt("What is next?").stop({ reply: WORDS });
  tell(story.session({ live: true }), WORDS);
  expect(await story.findings("foreign-context")).toEqual([]);
});

test("a marker is put down to the command that was running, and to nobody if none was", async () => {
  const story = createStory();
  const [a, b] = [story.session({ live: true }), story.session({ live: true })];
  story.tick(60_000);
  a.prompt("/report");
  const carrier = story.writeAt(join(story.project, ".claude/report.state"), "queues.md\n");
  story.tick(1000);
  a.stop();
  story.tick(60_000);
  story.writeAt(join(story.project, ".claude/by-hand.state"), "caches.md\n");
  story.tick(60_000);
  b.blocked("Add the Summary section to queues.md", "check.sh").blocked("Finish caches.md", "other.sh");
  expect(await story.findings("foreign-block")).toMatchObject([{ owner: a.id, source: "command", carrier }]);
});

test("a marker that a command writes in its last moment is the command's", async () => {
  const story = createStory();
  const [a, b] = [story.session({ live: true }), story.session({ live: true })];
  story.tick(60_000);
  a.prompt("/report");
  story.tick(1000);
  story.writeAt(join(story.project, ".claude/report.state"), "queues.md\n");
  a.stop();
  story.tick(60_000);
  b.blocked("Add the Summary section to queues.md", "check.sh");
  expect(await story.findings("foreign-block")).toMatchObject([{ owner: a.id, source: "command" }]);
});

test("a session that starts just after a command has written its marker did not write it", async () => {
  const story = createStory();
  const a = story.session({ live: true });
  story.tick(60_000);
  a.prompt("/report");
  story.tick(300);
  story.writeAt(join(story.project, ".claude/report.state"), "queues.md\n");
  story.tick(150);
  const b = story.session({ live: true });
  story.tick(60_000);
  b.blocked("Add the Summary section to queues.md", "check.sh");
  expect(await story.findings("foreign-block")).toMatchObject([{ owner: a.id, victim: b.id }]);
});

test("deleting the carrier by hand resolves a finding, until the hook blocks again", async () => {
  const story = createStory();
  const [a, b] = [story.session({ live: true }), story.session({ live: true })];
  story.tick(60_000);
  a.prompt("/report");
  const carrier = story.writeAt(join(story.project, ".claude/report.state"), "queues.md\n");
  story.tick(1000);
  a.stop();
  story.tick(60_000);
  const block = () => b.blocked("Add the Summary section to queues.md", "check.sh");
  block();
  expect(await story.findings("foreign-block")).toMatchObject([{ carrier, status: "open" }]);

  rmSync(carrier);
  expect(await story.findings("foreign-block")).toMatchObject([{ carrier, status: "resolved" }]);

  story.tick(86_400_000);
  story.writeAt(carrier, "queues.md\n");
  block();
  expect(await story.findings("foreign-block")).toMatchObject([{ carrier, status: "open" }]);
});
