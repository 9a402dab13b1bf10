import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sum } from "@/domain/collections";
import { createWorld, expect, test } from "@/e2e/support/world";
import { homePaths } from "@/lib/home/paths";
import { median, number, percentile, report, timed } from "./support/figures";
import { bareIngest, peek, probedConsole, until } from "./support/measure";
import { latencies } from "./support/requests";
import { writeSession } from "./support/transcripts";

type Sessions = ReturnType<typeof writeSession>[];

/** Long enough to hold one of the console's sweeps, however far apart they are. */
const IDLE_MS = 125_000;
const STARTS = 5;

// Each part builds on the database of the one before.
test.describe.configure({ mode: "serial" });
const [large, small] = [0, 1].map(() => ({ world: undefined, sessions: [] as Sessions }));
test.beforeAll(async () => {
  for (const history of [large, small]) {
    history.world = createWorld();
    // A million events come close to the default limit on size.
    const settings = { retention: { gigabytes: null } };
    history.world.write(homePaths(history.world.env).settings, JSON.stringify(settings));
    await history.world.install();
  }
});
test.afterAll(() => Promise.all([large, small].map(({ world }) => world.close())));

const isImported = ({ world, sessions }) =>
  peek(world, "select count(*) from cursors where stamp != ''") >= sessions.length &&
  peek(world, "select count(*) from stale") === 0;

/** Adds transcripts until there are so many, and imports them. */
async function grow({ world, sessions }, size: { sessions: number; events: number }): Promise<void> {
  while (sessions.length < size.sessions - 1) sessions.push(writeSession(world, sessions.length));
  const events = Math.max(200, size.events - sum(sessions.map(({ events }) => events)));
  sessions.push(writeSession(world, sessions.length, { events }));
  await world.list("findings");
  expect(peek(world, "select count(*) from events")).toBeGreaterThanOrEqual(size.events);
}

test("First import", async () => {
  const { world, sessions } = large;
  for (let bytes = 0; bytes < 1e9; bytes += sessions.at(-1).bytes)
    sessions.push(writeSession(world, sessions.length, { bookkeeping: true }));
  const newest = sessions.reduce((a, b) => (a.endedAt > b.endedAt ? a : b));
  // A real history has long been on the disk.
  execFileSync("sync");

  const began = performance.now();
  const seconds = () => (performance.now() - began) / 1000;
  const served = await probedConsole(world);
  await until(() => peek(world, "select 1 from sessions where id = ?", newest.sessionId));
  const first = seconds();
  const pages = [];
  for (; !isImported(large); await sleep(500)) pages.push(await timed(() => served.load("/sessions")));

  const name = `1 GB: ${number(sessions.length)} transcripts, ${number(peek(world, "select count(*) from events"))} events`;
  const value = seconds();
  const { peakMb } = await served.usage();
  await served.end();

  const bare = await bareIngest(world, "transcripts", join(world.claudeDir, "projects"));
  report({
    name,
    value,
    unit: "s",
    baseline: { name: "a bare insert", value: bare },
  });
  report({ name: "Until the newest session is there", value: first, unit: "s" });
  report({ name: "`/sessions` meanwhile, 95th percentile", value: percentile(pages, 0.95), unit: "ms" });
  report({ name: "Peak memory meanwhile", value: peakMb, unit: "MB" });
});

test("The console at 1,000,000 events in 5,000 sessions", async () => {
  await Promise.all([
    grow(large, { sessions: 5000, events: 1e6 }),
    grow(small, { sessions: 500, events: 1e5 }),
  ]);

  async function start({ world, sessions }) {
    const seconds = [];
    for (;;) {
      const began = performance.now();
      const served = await probedConsole(world);
      await served.load("/");
      seconds.push((performance.now() - began) / 1000);
      // It begins with a look at every source.
      await sleep(3000);
      if (seconds.length === STARTS) return { served, sessions, firstPage: median(seconds) };
      await served.end();
    }
  }
  const atTenth = (value: number) => ({ name: "at 100,000", value });

  const tenth = await start(small);
  const whole = await start(large);
  const [baselines, figures] = await latencies([tenth, whole]);
  const tenthUsage = await tenth.served.usage();
  await tenth.served.end();

  const { served, firstPage } = whole;
  for (const [name, value] of Object.entries(figures)) {
    const baseline = atTenth(baselines[name]);
    report({ name, value, unit: "ms", baseline, target: { times: 2 } });
  }
  const busy = await served.usage();
  await sleep(IDLE_MS);
  const idle = await served.usage();

  report({
    name: "Start to first page",
    value: firstPage,
    unit: "s",
    baseline: atTenth(tenth.firstPage),
  });
  report({
    name: "Peak memory",
    value: idle.peakMb,
    unit: "MB",
    baseline: atTenth(tenthUsage.peakMb),
  });
  report({ name: "Memory when idle", value: idle.residentMb, unit: "MB" });
  report({
    name: "CPU when idle",
    value: (100 * (idle.cpuMs - busy.cpuMs)) / IDLE_MS,
    unit: "%",
  });
  const bytes = peek(large.world, "select page_count * page_size from pragma_page_count, pragma_page_size");
  report({ name: "The database", value: bytes / 1e6, unit: "MB" });
});
