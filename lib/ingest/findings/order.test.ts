import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";

const [TABLES, DOCS] = ["move every table to the new schema", "translate the guides into German"];

const hookRow = (type, fields) => (session, story) =>
  session.row("attachment", {
    attachment: {
      type,
      hookEvent: "PreToolUse",
      toolUseID: `call-${+story.tick()}`,
      durationMs: 9,
      ...fields,
    },
  });

const moves = {
  prompt: (session) => session.prompt("carry on"),
  loop: (session) => session.prompt(`/ralph:loop ${TABLES}`),
  otherLoop: (session) => session.prompt(`/ralph:loop ${DOCS} --max-iterations 9`),
  blocked: (session) => session.blocked(TABLES),
  blockedByOther: (session) => session.blocked(DOCS),
  stop: (session) => session.stop(),
  write: (session) => session.write("shared.ts", `by ${session.id}`),
  checkout: (session) => session.tool("Bash", { command: "git checkout main" }),
  rateLimit: (session) => session.payload("StopFailure", { error: "rate_limit" }),
  failure: hookRow("hook_non_blocking_error", { command: "lint", exitCode: 1, stderr: "no" }),
  noise: hookRow("hook_success", { command: "guard", exitCode: 0, stdout: 'Ready\n{"decision":"block"}' }),
  timeout: hookRow("hook_cancelled", { command: "wait", timedOut: true }),
  slow: hookRow("hook_success", { command: "format", exitCode: 0, stdout: "ok", durationMs: 4000 }),
};

function play(story, script) {
  const sessions = ["a", "b", "c"].map((id) => story.session({ id, live: id !== "c" }).prompt(`task ${id}`));
  for (const [who, move] of script) moves[move](sessions[who], story);
  sessions[2].end();
  story.writeAt(join(story.claudeDir, "tasks/a/1.json"), '{"subject":"say "hi""}');
}

/** Event ids say which source came first, so each is replaced by what its event is. */
async function findingsOf(story) {
  const events = new Map((await story.events()).map(({ id, at, kind }) => [id, `${kind} at ${+at}`]));
  const findings = JSON.parse(
    JSON.stringify(await story.findings()).replaceAll(story.root.slice(-6), "ROOT"),
    (key, value) => {
      if (["evidence", "editIds"].includes(key)) return value.map((id) => events.get(id));
      if (["eventId", "firstBlockId", "freedAtId", "saidId", "sourceId"].includes(key))
        return events.get(value);
      return ["id", "versionId"].includes(key) ? undefined : value;
    },
  );
  return findings.sort((a, b) =>
    (a.kind + a.summary + a.firstAt).localeCompare(b.kind + b.summary + b.firstAt),
  );
}

test("findings do not depend on the order or the batches of the ingest, and a rebuild gives the same", {
  tags: "slow",
}, async () => {
  const move = fc.tuple(fc.nat(2), fc.constantFrom(...Object.keys(moves)));
  const batch = fc.tuple(fc.constantFrom("payloads", "rows"), fc.integer({ min: 1, max: 25 }));
  const kindsSeen = new Set();

  await fc.assert(
    fc.asyncProperty(
      fc.array(move, { minLength: 20 }),
      fc.array(batch, { maxLength: 5 }),
      async (script, plan) => {
        const start = Date.now() - 1_800_000;
        const [atOnce, piecemeal] = [false, true].map((deferred) => createStory({ start, deferred }));
        for (const story of [atOnce, piecemeal]) play(story, script);
        for (const [source, count] of [...plan, ["rows", 9999], ["payloads", 9999]]) {
          for (const write of piecemeal.pending[source].splice(0, count)) write();
          await piecemeal.context.update("everything");
        }
        expect(await findingsOf(piecemeal)).toEqual(await findingsOf(atOnce));

        const before = await piecemeal.findings();
        await piecemeal.context.ingest.rebuild();
        expect(await piecemeal.findings()).toEqual(before);
        for (const { kind } of before) kindsSeen.add(kind);
      },
    ),
    { numRuns: 20, endOnFailure: true },
  );
  expect(kindsSeen.size).toBeGreaterThanOrEqual(10);
});
