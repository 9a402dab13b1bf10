import { cpSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { openAndUpgrade } from "@/cli/open";
import { createStory } from "@/e2e/support/story";
import { install } from "@/lib/actions/install/install";
import { version as ownVersion } from "@/package.json";
import { migrations } from "./migrate";

const NEXT = "alter table sessions add column mood text";
const formatOf = (sqlite) => sqlite.pragma("user_version", { simple: true });

/** A recorded session, and hooks that were installed from a package whose bundles can be exchanged. */
async function installed() {
  const story = createStory();
  const { context } = story;
  const dist = join(story.root, "package", "dist");
  const ship = (text) =>
    ["hookscope.cjs", "reader.cjs", "forward.cjs", "hook.cjs", "yaml.cjs", "mod.js"].map((name) =>
      story.write(join(dist, name), text),
    );
  cpSync("hooks", dist, { recursive: true });
  symlinkSync(resolve("node_modules"), join(story.root, "package", "node_modules"));
  const [command, known] = [process.argv[1], migrations.length];
  [process.argv[1]] = ship("old");
  onTestFinished(() => {
    process.argv[1] = command;
    migrations.length = known;
  });

  install(context, { scope: "user" });
  story.session().prompt("before the upgrade");
  await story.sessions();
  const script = (name) => readFileSync(join(context.claude.scripts, name), "utf8");
  const backup = join(context.home.backups, `hookscope.format-${known}.db`);
  ship("new");
  return { ...story, script, backup, known };
}

test("a migration makes a private backup first, and refreshes the hooks for the folders that they had", async () => {
  const { env, script, backup, known } = await installed();
  const recorder = script("record.sh");
  expect(existsSync(backup)).toBe(false);

  migrations.push(NEXT);
  const { db } = openAndUpgrade({ ...env, HOOKSCOPE_SESSIONS_DIR: join(env.TMPDIR, "elsewhere") });
  expect(db.$client.prepare("select mood from sessions").all()).toEqual([{ mood: null }]);
  expect([script("dist/hookscope.cjs"), script("record.sh")]).toEqual(["new", recorder]);

  expect(statSync(backup).mode & 0o777).toBe(0o600);
  const copy = new Database(backup);
  expect(formatOf(copy)).toBe(known);
  expect(copy.prepare("select first_prompt from sessions").pluck().all()).toEqual(["before the upgrade"]);
});

test("a migration that fails, or cannot be backed up, changes nothing", async () => {
  const { env, context, script, backup, known, write } = await installed();
  migrations.push(`${NEXT}; nonsense`);
  expect(() => openAndUpgrade(env)).toThrow(/syntax/);

  migrations[known] = NEXT;
  write(join(`${backup}.part`, "in the way"), "");
  expect(() => openAndUpgrade(env)).toThrow(/backup failed.*Make room/);
  expect([formatOf(context.db.$client), script("dist/hookscope.cjs")]).toEqual([known, "old"]);
});

test.each([
  ["0.0.9", "new"],
  [ownVersion, "new"],
  ["10.0.0", "old"],
])("hooks that version %s installed end up %s", async (version, bundle) => {
  const { env, context, script, write } = await installed();
  write(
    join(context.claude.scripts, "edition.json"),
    JSON.stringify({ ...JSON.parse(script("edition.json")), version }),
  );
  openAndUpgrade(env);
  expect(script("dist/hookscope.cjs")).toBe(bundle);
});

test("an older copy leaves the spool of a newer database alone, even if it was running already", async () => {
  const { env, context, session, known } = await installed();
  migrations.push(NEXT);
  openAndUpgrade(env);
  migrations.length = known;
  session().prompt("after the upgrade");

  expect(() => openAndUpgrade(env)).toThrow(/newer hookscope/);
  await expect(context.update("running")).rejects.toThrow(/newer hookscope/);
  expect(readdirSync(context.home.spool)).toHaveLength(2);
});
