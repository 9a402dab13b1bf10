import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { listEvents } from "@/db/queries/events";
import { listFindings } from "@/db/queries/findings";
import { filesHolding, noise } from "@/e2e/support/data/secrets";
import { createStory } from "@/e2e/support/story";
import { dismiss } from "@/lib/actions/findings/dismiss";
import { exportIncident } from "@/lib/actions/sharing/export";
import { openContext } from "@/lib/runtime/open";
import { exportKey } from "./projections/identity";
import { RULES_VERSION } from "./redact";
import { PROGRESS_CURSOR } from "./redact-stored";

const secret = `zq${noise(20).toLowerCase()}`;

/** A database as rules would have left it that did not know `JWT_KEY`, with a dismissed finding that quotes it. */
async function recordedEarlier() {
  const story = createStory();
  const { db, ingest, home, claude } = story.context;
  const session = story
    .session()
    .prompt("deploy with SOON")
    .tool("Bash", { command: "env" }, { stdout: "SOON" });
  const run = {
    event: "Stop",
    command: "SOON ./check.sh",
    outcome: "error",
    exitCode: 127,
    stderr: "not found",
  };
  session.fact("hook.run", run);
  session.row("assistant", {
    message: { content: [{ type: "tool_use", id: "open", input: { command: "SOON" } }] },
  });
  story.write(join(claude.sessionEnv, session.id, "sessionstart-hook-0.sh"), "export LATER=unknown\n");
  await story.events();

  const sqlite = db.$client;
  sqlite.prepare("update observations set data = replace(data, 'SOON', ?)").run(`JWT_KEY=${secret}`);
  sqlite.prepare("update cursors set memory = replace(memory, 'SOON', ?)").run(`JWT_KEY=${secret}`);
  sqlite
    .prepare(
      "update observations set data = replace(replace(data, 'LATER', 'JWT_KEY'), 'unknown', ?) where kind like '%env%'",
    )
    .run(secret);
  const hash = exportKey({ file: "sessionstart-hook-0.sh", name: "JWT_KEY", value: secret });
  sqlite
    .prepare("update observations set key = @hash, position = @hash where kind = 'env.export'")
    .run({ hash });
  await ingest.rebuild();
  const [finding] = await story.findings("hook-failed");
  await dismiss(story.context, finding.id);
  sqlite.prepare("delete from cursors where path = ?").run(PROGRESS_CURSOR);

  const backup = join(home.backups, "hookscope.format-1.db");
  mkdirSync(home.backups, { recursive: true });
  sqlite.prepare("vacuum into ?").run(backup);
  const ids = listEvents(db).items.map(({ id }) => id);
  sqlite.close();
  expect(filesHolding(home.root, [secret])).toEqual(expect.arrayContaining(["hookscope.db"]));

  async function expectClean(context) {
    expect(listEvents(context.db).items.map(({ id }) => id)).toEqual(ids);
    expect(listFindings(context.db).items.filter(({ kind }) => kind === "hook-failed")).toMatchObject([
      { status: "dismissed", hook: "JWT_KEY=[redacted] ./check.sh" },
    ]);
    const hits = context.db.$client.prepare("select count(*) from search(?)").pluck();
    expect([hits.get(secret), hits.get("deploy")]).toEqual([0, 1]);
    // Last, since reading a database's files lets go of this process's locks on them.
    expect(filesHolding(home.root, [secret, hash])).toEqual([]);
  }
  return { ...story, sessionId: session.id, backup, expectClean };
}

test("what earlier rules let in is redacted everywhere, and events and dismissals stay", async () => {
  const { env, backup, expectClean } = await recordedEarlier();
  const context = openContext(env);
  await context.refresh();
  await expectClean(context);
  await context.ingest.rebuild();
  await expectClean(context);

  const logOf = (sqlite) => sqlite.prepare("select seq, data from observations where kind != 'action'").all();
  expect(logOf(context.db.$client)).toEqual(expect.arrayContaining(logOf(new Database(backup))));
});

test("it is done once", async () => {
  const { env } = await recordedEarlier();
  await openContext(env).refresh();
  const { db, refresh } = openContext(env);
  db.$client.exec(
    "create temp trigger unwanted before update on observations begin select raise(fail, 'again'); end",
  );
  db.$client
    .prepare(
      "insert into observations (session_id, source, position, at, kind, data) values ('', 'scan', '', 0, 'custom.x', ?)",
    )
    .run('{"password":"late"}');
  await expect(refresh()).resolves.toBeUndefined();
});

test.each([
  "update on observations when new.kind = 'hook.run'",
  "insert on events",
  "insert on findings",
  "update on dismissals",
  "update on cursors when new.memory ->> 'step' = 'done'",
])("it is carried on after a failure at %s", async (moment) => {
  const { env, expectClean } = await recordedEarlier();
  const failing = openContext(env);
  failing.db.$client.exec(
    `create temp trigger crash before ${moment} begin select raise(fail, 'crash'); end`,
  );
  await expect(failing.refresh()).rejects.toThrow();
  failing.db.$client.close();

  const context = openContext(env);
  await context.refresh();
  await expectClean(context);
});

test("two processes may do it at once", async () => {
  const { env, expectClean } = await recordedEarlier();
  const contexts = [openContext(env), openContext(env)];
  await Promise.all(contexts.map(({ refresh }) => refresh()));
  await expectClean(contexts[0]);
});

test("a copy that is unfinished or damaged is deleted", async () => {
  const { env, backup, write } = await recordedEarlier();
  const paths = [write(backup, secret.repeat(100)), write(`${backup}.part`, secret)];
  await openContext(env).refresh();
  expect(paths.filter(existsSync)).toEqual([]);
});

test("an export and an import use today's rules, whatever is stored", async () => {
  const { env, sessionId } = await recordedEarlier();
  const text = [...exportIncident(openContext(env).db, [sessionId]).lines].join("");
  expect(text).not.toContain(secret);

  const other = createStory();
  await other.context.ingest.importIncident(
    other.write(join(other.root, "old.jsonl"), text.replaceAll("[redacted]", secret)),
  );
  expect(await other.events({ kinds: ["UserPromptSubmit"] })).toHaveLength(1);
  expect(filesHolding(other.context.home.root, [secret])).toEqual([]);
});

test("the rules do not change unnoticed", () => {
  const folder = join(import.meta.dirname, "redact");
  const sources = readdirSync(folder)
    .filter((name) => !name.endsWith(".test.ts"))
    .sort();
  const text = sources.map((name) => readFileSync(join(folder, name), "utf8").replace(/\s+/g, "")).join("");
  const advice =
    "If the rules now find more than the last release's, raise RULES_VERSION. Then note the new hash.";
  expect([RULES_VERSION, createHash("sha256").update(text).digest("hex").slice(0, 12)], advice).toEqual([
    2,
    "49b3ac052d24",
  ]);
});
