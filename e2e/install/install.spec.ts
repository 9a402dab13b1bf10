import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "@/e2e/support/world";

const mine = '\uFEFF{\r\n\t"model": "opus",\r\n\t"hooks": {\r\n\t\t"Stop": [ ]\r\n\t}\r\n}';

const read = (file) => readFileSync(file, "utf8");
const userSettings = (world) => join(world.claudeDir, "settings.json");
const eventsIn = (file) => Object.keys(JSON.parse(read(file)).hooks);
const tree = (folder) => readdirSync(folder, { recursive: true }).sort();

test("install then uninstall leaves the settings as they were, behind their symlink", async ({ world }) => {
  const target = world.write(join(world.home, "dotfiles", "claude.json"), mine, { mode: 0o640 });
  symlinkSync("../dotfiles/claude.json", userSettings(world));
  const backups = join(world.env.HOOKSCOPE_HOME, "backups");

  await world.install();
  const installed = read(target);
  expect(installed).toContain("record.sh");
  expect(installed).not.toContain(world.root);

  await world.install();
  expect(read(target)).toBe(installed);
  expect(tree(backups).map((name) => read(join(backups, name)))).toEqual([mine]);

  const { code, stdout } = await world.hookscope("uninstall");
  expect(code).toBe(0);
  expect(stdout).toContain(`remain in ${world.env.HOOKSCOPE_HOME}`);
  expect(read(target)).toBe(mine);
  expect(statSync(target).mode & 0o777).toBe(0o640);
  expect(lstatSync(userSettings(world)).isSymbolicLink()).toBe(true);
  expect(tree(world.claudeDir)).toEqual(["settings.json"]);

  world.write(target, "{}");
  await world.install();
  expect(tree(backups).map((name) => read(join(backups, name)))).toEqual([mine, "{}"]);
});

test("a dangling symlink is written through, and dangles again", async ({ world }) => {
  const target = join(world.home, "dotfiles", "claude.json");
  symlinkSync("../dotfiles/claude.json", userSettings(world));

  await world.install();
  expect(eventsIn(target)).toContain("Stop");

  await world.hookscope("uninstall");
  expect(existsSync(target)).toBe(false);
  expect(lstatSync(userSettings(world)).isSymbolicLink()).toBe(true);
});

test("a dry run prints the change and writes nothing", async ({ world }) => {
  world.write(userSettings(world), '{\n  "model": "opus"\n}\n');
  const before = tree(world.root);

  const { code, stdout, stderr } = await world.hookscope("install", "--dry-run");
  expect(code).toBe(0);
  expect(stdout).toContain('-  "model": "opus"\n+  "model": "opus",\n+  "hooks": {\n');
  expect(stderr).toContain("Claude Code was not found");
  expect(tree(world.root)).toEqual(before);
  expect(read(userSettings(world))).toBe('{\n  "model": "opus"\n}\n');
});

for (const [content, cause] of [
  ['{\n  "model": "opus",\n}\n', "has a trailing comma at line 2"],
  [Buffer.from('{"name": "é"}', "latin1"), "is not UTF-8"],
]) {
  test(`a file that ${cause} is refused untouched`, async ({ world }) => {
    world.write(userSettings(world), content);
    const before = tree(world.root);

    const { code, stderr } = await world.hookscope("install");
    expect(code).toBe(1);
    expect(stderr).toContain(`${userSettings(world)} ${cause}`);
    expect(tree(world.root)).toEqual(before);
    expect(readFileSync(userSettings(world))).toEqual(Buffer.from(content));
  });
}

test("installing for an older client takes out the events that it does not know", async ({ world }) => {
  await world.install();
  expect(eventsIn(userSettings(world))).toContain("StopFailure");

  await world.install({ version: "2.1.17" });
  expect(eventsIn(userSettings(world))).toHaveLength(13);
  expect(eventsIn(userSettings(world))).not.toContain("StopFailure");

  await world.hookscope("uninstall");
  expect(tree(world.claudeDir)).toEqual([]);
});

test("uninstall cleans every scope from anywhere, or none", async ({ world }) => {
  for (const scope of ["user", "project", "local"]) await world.install({ args: ["--scope", scope] });
  const local = join(world.project, ".claude", "settings.local.json");
  const installed = read(local);

  world.write(local, `// mine\n${installed}`);
  const refused = await world.hookscope("uninstall", { cwd: world.tmp });
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining(`${local} has a comment`) });
  expect(read(userSettings(world))).toBe(installed);

  world.write(local, installed);
  expect(await world.hookscope("uninstall", { cwd: world.tmp })).toMatchObject({ code: 0 });
  expect([...tree(world.project), ...tree(world.claudeDir)]).toEqual([]);
});

test("both are on the timeline", async ({ world }) => {
  await world.install();
  await world.hookscope("uninstall");

  const actions = await world.list("events", "--kind", "action");
  expect(actions.map(({ data }) => data.action).sort()).toEqual(["install", "uninstall"]);
});

test("a purge deletes all of our data and nothing else", async ({ world }) => {
  const data = world.env.HOOKSCOPE_HOME;
  for (const name of ["notes.txt", "backups/photos.tar", "trash/draft.json"])
    world.write(join(data, name), "x");
  const theirs = tree(data);

  world.write(userSettings(world), mine);
  await world.install();
  await world.list("sessions");
  await world.play({ hook_event_name: "UserPromptSubmit", session_id: "s1" });

  expect(await world.hookscope("uninstall", "--purge")).toMatchObject({ code: 0 });
  expect(tree(data)).toEqual(theirs);
});

test("a purge leaves no trace of a data folder that was all ours", async ({ world }) => {
  const before = tree(world.root);
  await world.hookscope("install");
  await world.list("sessions");

  await world.hookscope("uninstall", "--purge");
  expect(tree(world.root)).toEqual(before);
});

test("a purge outlasts a drain that a hook has left running", async ({ world }) => {
  await world.install();
  const scripts = join(world.claudeDir, "hookscope");
  // It has its code, and gets to the data folder only when the uninstall is under way.
  const late = `
    const { existsSync, mkdirSync } = require("node:fs");
    console.log("loaded");
    const watching = setInterval(() => {
      if (existsSync(__filename)) return;
      clearInterval(watching);
      setTimeout(() => mkdirSync(process.env.HOOKSCOPE_HOME + "/spool", { recursive: true }), 1000);
    }, 10);`;
  world.write(join(scripts, "dist/hookscope.cjs"), late);
  const drain = world.start(join(scripts, "hookscope"), ["drain"]);
  await drain.printed(/loaded/);

  expect(await world.hookscope("uninstall", "--purge")).toMatchObject({ code: 0 });
  expect(await drain.done).toMatchObject({ code: 0 });
  expect(existsSync(world.env.HOOKSCOPE_HOME)).toBe(false);
});

test("a purge is refused while the console is running", async ({ world }) => {
  await world.install();
  const server = await world.serve();

  const { code, stderr } = await world.hookscope("uninstall", "--purge");
  expect(code).toBe(1);
  expect(stderr).toContain(`process ${server.pid}`);
  expect(eventsIn(userSettings(world))).toContain("Stop");
});

test("a broken data folder does not stop an uninstall", async ({ world }) => {
  await world.install();
  rmSync(world.env.HOOKSCOPE_HOME, { recursive: true });
  world.write(world.env.HOOKSCOPE_HOME, "");

  expect(await world.hookscope("uninstall")).toMatchObject({ code: 0 });
  expect(tree(world.claudeDir)).toEqual([]);
});

test("a sessions folder that cannot be used is named", async ({ world }) => {
  mkdirSync(join(world.tmp, "elsewhere"));
  symlinkSync("elsewhere", world.env.HOOKSCOPE_SESSIONS_DIR);

  const { code, stderr } = await world.hookscope("install");
  expect(code).toBe(0);
  expect(stderr).toContain(`${world.env.HOOKSCOPE_SESSIONS_DIR} is a symlink`);
});

const KEY = "sk-ant-api03-0123456789abcdefghijklmnop";
const filesWith = (folder, text) =>
  tree(folder).filter(
    (name) => statSync(join(folder, name)).isFile() && read(join(folder, name)).includes(text),
  );

for (const command of ["install", "uninstall", "sessions"]) {
  test(`after ${command} no backup holds a key, not even an earlier one`, async ({ world }) => {
    const original = `{ "env": { "GATEWAY": "${KEY}" }, "model": "opus" }`;
    const earlier = join(world.env.HOOKSCOPE_HOME, "backups", "20260101T000000Z-1-settings.json");
    world.write(userSettings(world), original);
    world.write(earlier, original);

    expect(await world.hookscope(command)).toMatchObject({ code: 0 });
    expect(filesWith(world.env.HOOKSCOPE_HOME, KEY)).toEqual([]);
    expect(read(earlier)).toBe(original.replace(KEY, "[redacted]"));
    await world.hookscope("uninstall");
    expect(read(userSettings(world))).toBe(original);
  });
}

test("uninstall stores what is waiting, and leaves no raw payload", async ({ world }) => {
  const data = world.env.HOOKSCOPE_HOME;
  await world.install();
  await world.play({ hook_event_name: "UserPromptSubmit", session_id: "s1", prompt: `Use ${KEY}` });
  world.write(join(data, "spool", String(process.pid)), `{"prompt":"still being written ${KEY}`);
  world.write(join(data, "tap", `${process.pid}.start`), `command=sleep 9\0input=${KEY}\0`);
  world.write(join(data, "guard", "runs", "4194304-1", "out"), KEY);

  const { code, stderr } = await world.hookscope("uninstall");
  expect([code, stderr]).toEqual([0, expect.stringContaining("Deleted 2 unredacted files")]);
  expect(filesWith(data, KEY)).toEqual([]);
  const [stored] = await world.list("events", "--kind", "UserPromptSubmit");
  expect(stored.data.prompt).toBe("Use [redacted]");
});

test("with a damaged database, uninstall says which payloads it had to delete", async ({ world }) => {
  await world.install();
  await world.play({ hook_event_name: "UserPromptSubmit", session_id: "s1", prompt: KEY });
  world.write(join(world.env.HOOKSCOPE_HOME, "hookscope.db"), "no database".repeat(500));

  const { code, stderr } = await world.hookscope("uninstall");
  expect([code, stderr]).toEqual([0, expect.stringMatching(/could not be stored.*is damaged/)]);
  expect(filesWith(world.env.HOOKSCOPE_HOME, KEY)).toEqual([]);
});

test("a purge keeps what says what not to record, and no copy of the database", async ({ world }) => {
  const data = world.env.HOOKSCOPE_HOME;
  world.write(join(data, "settings.json"), '{ "metadataOnly": true }');
  world.write(join(data, "backups", "hookscope.format-1.db"), "");
  world.write(join(data, "guard", "verdicts", "1"), "");
  await world.install();
  await world.list("sessions");

  await world.hookscope("uninstall", "--purge");
  expect(tree(data)).toEqual(["settings.json"]);
});
