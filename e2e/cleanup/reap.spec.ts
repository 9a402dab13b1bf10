import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { CLIENTS, CURRENT_CLIENT } from "@/e2e/support/client/program";
import { loopPlugin, loopStateFile, startLoop } from "@/e2e/support/loops/plugin";
import { expect, test } from "@/e2e/support/world";
import { bash, hold, tool } from "@/lib/testing/script";

const plugins = [loopPlugin];
const folderOf = (world, id) => join(world.env.HOOKSCOPE_SESSIONS_DIR, id);
const folders = ["--kind", "session-folder"];
const paths = (rows) => rows.map(({ path }) => path);

/** The folder of a session that hookscope never saw, last changed this many hours ago. */
function oldFolder(world, hours, files = { "notes.txt": "x" }) {
  const folder = folderOf(world, randomUUID());
  for (const [name, content] of Object.entries(files)) world.write(join(folder, name), content);
  age(folder, hours);
  return folder;
}

function age(folder, hours) {
  const then = new Date(Date.now() - hours * 3_600_000);
  for (const name of [...fs.readdirSync(folder, { recursive: true }), "."]) {
    fs.lutimesSync(join(folder, name), then, then);
  }
}

/** A session that stays in its first turn until it is released or killed. */
async function openSession(world, options = {}) {
  const working = hold();
  const session = await world.claude({ script: [working], ...options });
  await working.reached;
  return session;
}

test("a finished session's folder is reaped and restored, and a live one's stays", async ({ world }) => {
  await world.install();
  const live = await openSession(world);
  age(folderOf(world, live.id), 1000);
  const ended = await world.claude();
  await ended.done;
  const folder = folderOf(world, ended.id);
  world.write(join(folder, "big"), Buffer.alloc(300_000, 1));

  const [row, ...others] = await world.list("reap", ...folders);
  expect(others).toEqual([]);
  expect(row).toMatchObject({ path: folder, sessionId: ended.id, reason: expect.stringContaining("ended") });
  expect(row.bytes).toBeGreaterThan(300_000);
  expect((await world.hookscope("reap", "--purge", ...folders)).stdout).toContain(
    "Kept 1: its session is live",
  );
  expect(await world.list("reap", "--project", world.tmp)).toEqual([]);
  expect(fs.existsSync(folder)).toBe(true);

  const { stdout } = await world.hookscope("reap", "--apply", ...folders);
  expect(stdout).toContain("Moved 1 leftover");
  expect(stdout).not.toMatch(/free/i);
  expect(fs.readdirSync(world.env.HOOKSCOPE_SESSIONS_DIR)).toEqual([live.id]);

  const [item] = await world.list("trash");
  expect(item).toMatchObject({ path: folder, bytes: row.bytes, sessionId: ended.id });
  expect(await world.hookscope("restore", item.id.slice(0, 6))).toMatchObject({ code: 0 });
  expect(fs.readdirSync(folder)).toEqual([".hookscope", "big", "setup.log"]);
  expect(await world.list("trash")).toEqual([]);

  const actions = await world.list("events", "--session", ended.id, "--kind", "action");
  expect(actions.map(({ data }) => data)).toMatchObject([
    { action: "reap", path: folder, trashId: item.id },
    { action: "restore", path: folder, trashId: item.id },
  ]);
});

test("a restore merges into a folder that exists again, and overwrites nothing", async ({ world }) => {
  const old = { "results.csv": "old", "same.txt": "same", "plots/a é.svg": "old", "plots/b.svg": "old" };
  const folder = oldFolder(world, 1, old);
  const [item] = await world.list("reap", "--apply");
  const newer = { "same.txt": "same", "plots/b.svg": "newer" };
  for (const [name, text] of Object.entries(newer)) world.write(join(folder, name), text);

  const merged = await world.hookscope("restore", item.id);
  expect(merged).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/stayed in the trash.*: plots\/b.svg\./),
  });
  for (const [name, text] of Object.entries({ ...old, ...newer })) {
    expect(fs.readFileSync(join(folder, name), "utf8")).toBe(text);
  }
  expect(fs.readdirSync(item.storedAt, { recursive: true })).toEqual(["plots", "plots/b.svg"]);
  expect((await world.list("trash"))[0].bytes).toBeLessThan(item.bytes);

  const refused = await world.hookscope("restore", item.id);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("never overwrites") });
  fs.rmSync(join(folder, "plots/b.svg"));
  expect(await world.hookscope("restore", item.id)).toMatchObject({ code: 0 });
  expect(await world.list("trash")).toEqual([]);
});

test("open tasks go only when they are picked, and a bare reap says how", async ({ world }) => {
  const [first, second] = [randomUUID(), randomUUID()];
  const listOf = (id) => join(world.claudeDir, "tasks", id);
  for (const id of [first, second]) world.write(join(listOf(id), "1.json"), '{"status":"pending"}');

  for (const args of [[], ["--apply"], ["--apply", "--purge", "--older-than", "0"]]) {
    const { stdout } = await world.hookscope("reap", ...args);
    expect(stdout).toContain(`${listOf(first)}: A resume would miss 1 open task.`);
    expect(stdout).toContain("`--session ID` or `--kind tasks`");
  }
  expect(await world.list("reap")).toEqual([]);
  expect(paths(await world.list("reap", "--apply", "--session", first))).toEqual([listOf(first)]);
  expect(paths(await world.list("reap", "--apply", "--kind", "tasks"))).toEqual([listOf(second)]);
});

for (const version of CLIENTS) {
  test(`${version}: a folder stays while a fork of its session runs`, async ({ world }) => {
    await world.install({ version });
    const parent = await world.claude({
      version,
      script: [bash('echo 1 >"$CLAUDE_SESSION_DIR/results.csv"')],
    });
    await parent.done;
    const reaped = async () => paths(await world.list("reap", "--apply", "--session", parent.id, ...folders));

    const working = hold();
    const fork = await world.claude({
      version,
      resume: parent.id,
      args: ["--fork-session"],
      script: working,
    });
    await working.reached;
    await world.hookscope("reap", "--apply");
    expect(fs.existsSync(join(folderOf(world, parent.id), "results.csv"))).toBe(true);

    working.release();
    await fork.done;
    expect(await reaped()).toEqual([folderOf(world, parent.id)]);
  });
}

test("a folder stays while a process works in it or has a file of it open", async ({ world }) => {
  const [workedIn, read, idle] = [1, 2, 3].map(() => oldFolder(world, 1, { "deep é/data": "x" }));
  const wait = "echo ready; exec sleep 600";
  const users = [
    world.start("sh", ["-c", wait], { cwd: join(workedIn, "deep é") }),
    world.start("sh", ["-c", `exec 3<"$0"; ${wait}`, join(read, "deep é/data")]),
  ];
  for (const user of users) await user.printed(/ready/);

  const { stdout } = await world.hookscope("reap", "--apply", "--purge");
  for (const { pid } of users) expect(stdout).toContain(`Kept 1: process ${pid} (sleep) is using it.`);
  expect([workedIn, read, idle].map(fs.existsSync)).toEqual([true, true, false]);

  for (const user of users) await user.kill();
  expect(await world.list("reap", "--apply")).toHaveLength(2);
});

test("--older-than counts from the session's last event, or else the newest file", async ({ world }) => {
  await world.install();
  const recent = await world.claude();
  await recent.done;
  age(folderOf(world, recent.id), 1000);
  const [old, touched] = [oldFolder(world, 30), oldFolder(world, 30)];
  fs.appendFileSync(join(touched, "notes.txt"), "x");

  expect(await world.list("reap", "--older-than", "0", ...folders)).toHaveLength(3);
  expect(await world.list("reap", "--older-than", "7d")).toEqual([]);
  const moved = await world.list("reap", "--older-than", "24h", "--apply");
  expect(paths(moved)).toEqual([old]);

  // What hookscope did to its files is not the session's activity.
  await world.hookscope("restore", moved[0].id);
  expect(paths(await world.list("reap", "--older-than", "90m"))).toEqual([old]);

  for (const value of ["", "24", "-1h", "soon", "1x"]) {
    expect(await world.hookscope("reap", "--apply", `--older-than=${value}`)).toMatchObject({ code: 2 });
  }
});

test("a purge touches nothing but finished sessions' own folders", async ({ world }) => {
  const root = world.env.HOOKSCOPE_SESSIONS_DIR;
  const target = world.write(join(world.root, "precious", "file"), Buffer.alloc(1_000_000, 1));
  const doomed = oldFolder(world, 30, { sparse: "" });
  fs.truncateSync(join(doomed, "sparse"), 50_000_000);
  fs.symlinkSync(join(world.root, "precious"), join(doomed, "link"));

  oldFolder(world, 30, { "clone/.git": "gitdir: elsewhere" });
  fs.symlinkSync(join(world.root, "precious"), folderOf(world, randomUUID()));
  for (const name of ["sessions.json", `${randomUUID()}.name`, randomUUID(), "cache/file"]) {
    world.write(join(root, name), "");
  }
  if (process.getuid() === 0) {
    fs.chownSync(oldFolder(world, 30), 12345, 12345);
    fs.chownSync(join(oldFolder(world, 30), "notes.txt"), 12345, 12345);
  }
  const others = fs.readdirSync(root).filter((name) => !doomed.endsWith(name));

  const linkedRoot = join(world.tmp, "linked");
  fs.symlinkSync(root, linkedRoot);
  expect(await world.list("reap", "--apply", { env: { HOOKSCOPE_SESSIONS_DIR: linkedRoot } })).toEqual([]);

  const deleted = await world.list("reap", "--apply", "--purge");
  expect(paths(deleted)).toEqual([doomed]);
  expect(deleted[0].bytes).toBeLessThan(100_000);
  expect(fs.readdirSync(root)).toEqual(others);
  expect(fs.existsSync(target)).toBe(true);
  expect(await world.list("trash")).toEqual([]);
});

test("emptying the trash deletes what is in it", async ({ world }) => {
  oldFolder(world, 1);
  const [{ id, storedAt }] = await world.list("reap", "--apply");

  expect((await world.hookscope("trash", "--empty")).stdout).toContain("Deleted 1 leftover");
  expect(fs.existsSync(storedAt)).toBe(false);
  expect(await world.hookscope("restore", id)).toMatchObject({ code: 1 });
});

test("loop state stays while it drives anyone, also from before the install", async ({ world }) => {
  const state = join(world.project, loopStateFile);
  const owner = await openSession(world, { plugins, prompt: startLoop("migrate the tables") });
  expect(await world.list("reap")).toEqual([]);

  const captured = hold();
  const victim = await world.claude({ plugins, prompt: "Fix the typo", script: ["Fixed.", captured] });
  await captured.reached;
  // The client writes its transcript late, and with no hooks installed that is the only witness.
  await expect.poll(() => world.list("events", "--kind", "stop.block")).toHaveLength(1);
  await owner.kill("SIGKILL");
  expect((await world.hookscope("reap", "--apply")).stdout).toContain("drives session “Fix the typo”");

  await victim.kill();
  const [item] = await world.list("reap", "--apply", "--kind", "loop-state");
  expect(item).toMatchObject({ path: state, sessionId: owner.id });
  expect(await world.list("loops")).toMatchObject([{ status: "ended", endReason: "reaped" }]);

  await world.hookscope("restore", item.id);
  expect(await world.list("loops")).toMatchObject([{ status: "active", iteration: 2 }]);
});

test("loop state of no known owner stays while any session works in its project", async ({ world }) => {
  await world.install();
  const session = await openSession(world);
  const state = world.write(join(world.project, loopStateFile), "---\niteration: 4\n---\n\ntidy up\n");
  expect(await world.list("reap", "--apply")).toEqual([]);

  await session.kill();
  expect(await world.list("reap")).toContainEqual(expect.objectContaining({ path: state, sessionId: null }));
});

for (const [version, kinds] of [
  ["2.1.17", ["debug-log", "session-env", "todos"]],
  [CURRENT_CLIENT, ["debug-log", "session-env", "temp-folder"]],
]) {
  test(`${version}: the client's own files go once it has exited, with no hooks installed`, async ({
    world,
  }) => {
    const working = hold();
    const script = [tool("Bash", { command: "echo hi", run_in_background: true }), working];
    const session = await world.claude({ version, script, args: ["--debug"] });
    await working.reached;
    expect(await world.list("reap", "--apply")).toEqual([]);
    working.release();
    await session.done;

    const deleted = await world.list("reap", "--session", session.id.slice(0, 8), "--apply", "--purge");
    expect(deleted.map(({ kind }) => kind).sort()).toEqual(kinds);
    const left = fs.readdirSync(world.root, { recursive: true }).filter((path) => path.includes(session.id));
    expect(left).toEqual([expect.stringMatching(/projects.*\.jsonl$/)]);
  });
}

/** Kills a reap as soon as the trash holds a name like this. */
async function killReap(world, args, pattern) {
  const trash = join(world.env.HOOKSCOPE_HOME, "trash");
  fs.mkdirSync(trash, { recursive: true });
  const reaping = world.start(world.bin, ["reap", "--apply", ...args]);
  const watcher = fs.watch(trash, (_, name) => pattern.test(name) && reaping.kill("SIGKILL"));
  expect(await reaping.done.finally(() => watcher.close())).toMatchObject({ signal: "SIGKILL" });
}

test("a reap that is killed halfway leaves each folder in its place or in the trash", async ({ world }) => {
  const all = Array.from({ length: 400 }, () => oldFolder(world, 1));
  await killReap(world, [], /^[\da-f]{12}$/);

  const trashed = await world.list("trash");
  const inPlace = all.filter((folder) => fs.existsSync(folder));
  expect([trashed.length, inPlace.length]).not.toContain(0);
  expect([...paths(trashed), ...inPlace].sort()).toEqual(all.sort());
  for (const folder of [...inPlace, ...trashed.map(({ storedAt }) => storedAt)]) {
    expect(fs.readdirSync(folder)).toEqual(["notes.txt"]);
  }
});

test("a purge that is killed halfway leaves no half of a folder, and is finished later", async ({
  world,
}) => {
  const folder = oldFolder(world, 1, Object.fromEntries(Array.from({ length: 4000 }, (_, n) => [n, ""])));
  await killReap(world, ["--purge"], /\.deleting$/);
  expect(fs.existsSync(folder)).toBe(false);

  expect((await world.hookscope("reap")).stderr).toContain("Deleted 1 leftover");
  expect(fs.readdirSync(join(world.env.HOOKSCOPE_HOME, "trash"))).toEqual([]);
  expect(await world.list("events", "--kind", "action")).toMatchObject([
    { data: { action: "purge", path: folder } },
  ]);
});
