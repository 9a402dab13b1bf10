import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, renameSync, rmSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import fc from "fast-check";
import { writeSession } from "@/bench/support/transcripts";
import { sum } from "@/domain/collections";
import { eventRows, open } from "@/e2e/support/console";
import { damageTable } from "@/e2e/support/data/database";
import { expect, test } from "@/e2e/support/world";
import { ownCommand } from "@/lib/claude/settings/own-entries";
import { homePaths } from "@/lib/home/paths";
import { writeSpoolRecord } from "@/lib/home/spool";

const unnoticed = [{ code: 0, stdout: "", stderr: "" }];
const numbers = (count) => Array.from({ length: count }, (_, n) => n);
const draws = (count, max) => fc.sample(fc.noBias(fc.nat(max)), { seed: 4747, numRuns: count });
const homeOf = (world) => homePaths(world.env);
const spooled = (world) => readdirSync(homeOf(world).spool);

const note = (n, fields = {}) => ({ session_id: `s${n % 8}`, hook_event_name: "Notification", n, ...fields });
const send = async (world, ...args) => expect(await world.play(note(...args))).toMatchObject(unnoticed);
const numbersIn = (events) => events.flatMap(({ data }) => data.n ?? []).sort((a, b) => a - b);
const listed = async (world) => numbersIn(await world.list("events"));
const served = async (server) =>
  numbersIn((await (await server.fetch("/api/events?limit=1000")).json()).items ?? []);
const alarm = (page) => page.getByRole("alert").filter({ hasText: "Recording is failing" });

async function expectRefusals(world, commands, reason) {
  for (const result of await Promise.all(commands.map((command) => world.hookscope(command)))) {
    expect(result.code).toBe(1);
    expect(result.stdout + result.stderr).toMatch(reason);
  }
}

test.beforeEach(({ world }) => world.install());

test("64 writers at once, under two consoles, lose and double nothing", async ({ world }) => {
  const first = await world.serve();
  const second = await world.serve();
  const message = "more than a pipe holds ".repeat(4000);
  await Promise.all(
    numbers(64).map(async (writer) => {
      for (const turn of numbers(3)) await send(world, writer * 3 + turn, turn === 1 ? { message } : {});
    }),
  );
  for (const server of [first, second]) await expect.poll(() => served(server)).toEqual(numbers(192));

  await first.kill("SIGKILL");
  await send(world, 192);
  await expect.poll(() => served(second)).toEqual(numbers(193));
  await expect
    .poll(() => readFileSync(homeOf(world).console, "utf8"))
    .toContain(`${second.pid} ${second.port} `);
  expect(await world.list("events", "--kind", "json.rejected")).toEqual([]);
});

for (const args of [["drain"], ["serve", "--port", "0", "--no-open"]]) {
  test(`kill -9 of ${args[0]} at any point loses and doubles nothing`, async ({ world }) => {
    const home = homeOf(world);
    const [rounds, each] = [8, 200];
    for (const [round, delay] of draws(rounds, 60).entries()) {
      for (const n of numbers(each)) {
        writeSpoolRecord(home, JSON.stringify(note(round * each + n)), { type: "payload" });
      }
      // By turns, from when it first touches the database, and from when it has begun to empty the spool.
      const victim = world.start(world.bin, args);
      const watcher = watch(round % 2 ? home.spool : home.root);
      await new Promise((resolve) =>
        watcher.on("change", (_, name) => /^\d|\.db/.test(name) && resolve(name)),
      );
      watcher.close();
      await sleep(round % 2 ? delay / 20 : delay * 8);
      await victim.kill("SIGKILL");
    }
    expect(await listed(world)).toEqual(numbers(rounds * each));
    expect(spooled(world)).toEqual([]);
    expect(new Database(home.database).pragma("integrity_check", { simple: true })).toBe("ok");
  });
}

test("a backlog is read on a thread, in order, and survives kill -9 under way", async ({ world }) => {
  const home = homeOf(world);
  const count = 13_000;
  for (const n of numbers(count)) {
    const payload = note(n, n === 7 ? { message: "DB_PASSWORD=swordfish" } : {});
    writeSpoolRecord(home, JSON.stringify(payload), { type: "payload" });
  }
  writeSpoolRecord(home, "{torn", { type: "payload" });

  const victim = world.start(world.bin, ["sessions"]);
  const watcher = watch(home.spool);
  await once(watcher, "change");
  watcher.close();
  await victim.kill("SIGKILL");

  const events = (await world.list("events")).toSorted((a, b) => a.id - b.id);
  expect(events.flatMap(({ data }) => data.n ?? [])).toEqual(numbers(count));
  expect(events.find(({ data }) => data.n === 7).data.message).toBe("DB_PASSWORD=[redacted]");
  expect(events.filter(({ kind }) => kind === "json.rejected")).toMatchObject([{ data: { text: "{torn" } }]);
  expect(spooled(world)).toEqual([]);
});

test("a long history that two commands import at once, each on a thread, is there once", async ({
  world,
}) => {
  const past = numbers(20).map((nth) => writeSession(world, nth, { bookkeeping: true, events: 300 }));
  expect(sum(past.map(({ bytes }) => bytes))).toBeGreaterThan(15e6);
  for (const events of await Promise.all([world.list("events"), world.list("events")])) {
    const counts = past.map(
      ({ sessionId }) => events.filter((event) => event.sessionId === sessionId).length,
    );
    // The loop that one of them leaves behind has a start too.
    expect(counts).toEqual(past.map(({ events }, nth) => events + (nth === 7 ? 1 : 0)));
  }
});

test("a hook that is killed at any point of its payload is reported, and costs no other", async ({
  world,
}) => {
  const payload = JSON.stringify(note(0, { message: "x".repeat(1000) }));
  const cuts = [0, ...draws(6, payload.length - 1), payload.length];
  for (const cut of cuts) {
    const pipe = join(world.root, `pipe-${cut}`);
    execFileSync("mkfifo", [pipe]);
    const client = world.start("/bin/sh", [
      "-c",
      'exec >"$1"; printf %s "$2"; exec sleep 600',
      "-",
      pipe,
      payload.slice(0, cut),
    ]);
    const hook = world.start("/bin/sh", ["-c", `exec <"$0"; ${ownCommand("Notification")}`, pipe]);
    const written = () => readFileSync(join(homeOf(world).spool, String(hook.pid)), "utf8");
    await expect(() => expect(written()).toHaveLength(cut)).toPass();
    await Promise.all([hook.kill("SIGKILL"), client.kill()]);
  }
  await send(world, 1);

  await expect.poll(() => world.list("events", "--kind", "json.rejected")).toHaveLength(cuts.length - 1);
  await expect.poll(() => listed(world)).toEqual([0, 1]);
});

test("a locked database is named by commands and the console, which then recovers", async ({
  world,
  page,
}) => {
  const server = await world.serve();
  await open(page, server.url);
  const foreign = new Database(homeOf(world).database).exec("begin immediate");
  await send(world, 0);

  await expectRefusals(world, ["sessions", "doctor"], /locked by another program/);
  await expect(alarm(page)).toContainText("locked by another program");
  foreign.close();
  await expect.poll(() => served(server)).toEqual([0]);
  await expect(alarm(page)).toHaveCount(0);
});

test("a full disk is named, and recording resumes", async ({ world, page }) => {
  const { root } = homeOf(world);
  const mount = 'mount -t tmpfs -o size=8m,mode=700 tmpfs "$0"';
  test.skip(spawnSync("unshare", ["-rm", "sh", "-c", mount, root]).status !== 0, "No tmpfs can be mounted.");
  // The small disk is there only for processes that join this one's namespace.
  const disk = world.start("unshare", ["-rm", "sh", "-c", `${mount} && echo ready && exec sleep 600`, root]);
  await disk.printed(/ready/);
  const { start } = world;
  const enter = ["-t", String(disk.pid), "--user", "--mount", "--preserve-credentials"];
  world.start = (program, args, options) => start("nsenter", [...enter, program, ...args], options);

  const server = await world.serve();
  await open(page, server.url);
  await send(world, 0);
  await expect.poll(() => served(server)).toEqual([0]);

  const ballast = `/proc/${disk.pid}/root${root}/ballast`;
  expect(() => writeFileSync(ballast, Buffer.alloc(9e6))).toThrow(/ENOSPC/);
  await send(world, 1, { message: "x".repeat(200_000) });
  await expect(alarm(page)).toContainText(/disk.* is full/);
  await expectRefusals(world, ["doctor"], /disk.* is full/);

  rmSync(ballast);
  await send(world, 2);
  await expect.poll(() => served(server)).toEqual([0, 2]);
  await expect(alarm(page)).toHaveCount(0);
  await expect
    .poll(() => world.list("events", "--kind", "json.rejected"))
    .toMatchObject([{ data: { reason: expect.stringContaining("the disk was full") } }]);
});

test("damage that only a search comes upon stops all writing, until the database is moved", async ({
  world,
  page,
}) => {
  const { database } = homeOf(world);
  // Too large to be checked as it opens.
  for (const n of [0, 1]) await send(world, n, { title: "x".repeat(1_500_000) });
  await listed(world);
  damageTable(database, "search_idx");
  const server = await world.serve();
  await page.goto(server.url);
  expect((await server.fetch("/api/search?q=notification")).status).toBe(500);
  await expect.poll(async () => (await server.fetch("/")).status).toBe(503);
  await page.goto(`${server.origin}/hooks`);
  await expect(page.getByRole("main")).toContainText(/is damaged.*Move it aside/);

  const bytes = readFileSync(database);
  await send(world, 2);
  const commands = ["sessions", "events", "findings", "loops", "tasks", "hooks", "reap", "rebuild", "doctor"];
  await expectRefusals(world, commands, /is damaged.*Move it aside/);
  expect((await server.fetch("/api/events")).status).toBe(503);
  expect(spooled(world)).toHaveLength(1);

  const aside = join(world.root, "aside.db");
  renameSync(database, aside);
  await expect.poll(() => served(server)).toEqual([2]);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Hooks");
  expect(readFileSync(aside).equals(bytes)).toBe(true);
});

for (const part of ["database", "root"]) {
  test(`a console carries on when its ${part} is deleted`, async ({ world }) => {
    const server = await world.serve();
    await send(world, 0);
    await expect.poll(() => served(server)).toEqual([0]);

    rmSync(homeOf(world)[part], { recursive: true, maxRetries: 5 });
    await send(world, 1);
    await expect.poll(() => served(server)).toEqual([1]);
    expect(await listed(world)).toEqual([1]);
    await expect.poll(() => readdirSync(homeOf(world).root)).toContain("console.pid");
    expect((await world.hookscope("--no-open")).stdout).toContain(`already running at ${server.url}`);
  });
}

test("a result of 20 MB is shown as shortened", async ({ world, page }) => {
  const stdout = `start\n${"a line of output\n".repeat(1_200_000)}end`;
  const call = { tool_name: "Bash", tool_input: { command: "make all" }, tool_response: { stdout } };
  await send(world, 0, { hook_event_name: "PostToolUse", ...call });
  await listed(world);
  const server = await world.serve();
  await open(page, server.url);
  await open(page, `${server.origin}/sessions/s0`);
  await eventRows(page).filter({ hasText: "make all" }).click();
  await expect(page.getByRole("note")).toContainText("Shortened.");
});
