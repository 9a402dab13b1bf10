import { createRequire } from "node:module";
import { join } from "node:path";
import { shellQuote } from "@/domain/text/shell";
import { expect, test } from "@/e2e/support/world";
import { prefixIn } from "@/lib/claude/settings/shell-prefix";
import { createChance } from "./support/chance";
import { median, report } from "./support/figures";
import { peek, probedConsole, type Run, runOf, stopwatch, until } from "./support/measure";
import { EVENTS_A_TURN, payloadsOf } from "./support/payloads";
import { code } from "./support/text";

const FLOOR = "cat >/dev/null";
const RECORDER = { times: 1.5 };
/** In characters, in words, and how often it is timed. */
const SIZES = [
  [500, "0.5 KB", 100],
  [30_000, "30 KB", 60],
  [1_000_000, "1 MB", 40],
] as const;
const chance = createChance(1);

const payload = (world, hook_event_name: string, fields = {}, session_id = "measured") => ({
  session_id,
  cwd: world.project,
  hook_event_name,
  ...fields,
});

const write = (size: number) => ({
  tool_name: "Write",
  tool_input: { file_path: "cart.ts", content: code(chance, size) },
});

/** The medians of two kinds of run, which take turns so that both meet the same machine. */
async function race(world, rounds: number, pair: () => [Run, Run], pauseMs = 0): Promise<number[]> {
  const { times } = await stopwatch(world, Array.from({ length: rounds }, pair).flat(), pauseMs);
  return [0, 1].map((side) => median(times.filter((_, nth) => nth % 2 === side)));
}

test("What a session waits for", async ({ world }) => {
  await world.install();
  world.write(join(world.claudeDir, "tasks", "measured", ".lock"), "");

  async function compare(name: string, make, { floor = FLOOR, rounds = 60 } = {}) {
    const [value, baseline] = await race(world, rounds, () => {
      const given = make();
      return [runOf(world, given), runOf(world, given, floor)];
    });
    report({
      name,
      value,
      unit: "ms",
      baseline: { name: `\`${floor}\``, value: baseline },
      target: floor === FLOOR ? RECORDER : undefined,
    });
  }

  for (const [size, label, rounds] of SIZES) {
    for (const event of ["PreToolUse", "PostToolUse"])
      await compare(`${event}, ${label}`, () => payload(world, event, write(size)), { rounds });
  }
  const prompt = () => payload(world, "UserPromptSubmit", { prompt: code(chance, 500) });
  await compare("UserPromptSubmit, 0.5 KB", prompt);
  const start = () => payload(world, "SessionStart", { source: "startup" }, chance.uuid());
  await compare("SessionStart", start, { floor: "node -e 0", rounds: 20 });

  // With no console a Stop starts a drain, which has ended by the time of a real session's next Stop.
  const stop = () => payload(world, "Stop");
  await world.list("sessions");
  const [value, floor] = await race(world, 7, () => [runOf(world, stop()), runOf(world, stop(), FLOOR)], 400);
  const baseline = { name: `\`${FLOOR}\``, value: floor };
  report({ name: "Stop with no loop, no console", value, unit: "ms", baseline, target: RECORDER });
  await (await probedConsole(world)).load("/");
  await compare("Stop with no loop, console running", stop);
});

test("What the tap adds to a hook", async ({ world }) => {
  await world.install({ args: ["--tap"] });
  const tapped = `${shellQuote(prefixIn(join(world.claudeDir, "settings.json")))} ${shellQuote(FLOOR)}`;
  const rounds = 100;
  const [slowed, bare] = await race(world, rounds, () => {
    const given = payload(world, "PreToolUse", { ...write(500), tool_use_id: chance.uuid() });
    return [runOf(world, given, tapped), runOf(world, given, FLOOR)];
  });
  expect(await world.list("events", "--kind", "hook.run")).toHaveLength(rounds);
  const baseline = { name: `\`${FLOOR}\``, value: bare };
  report({
    name: "Added by the tap",
    value: slowed - bare,
    unit: "ms",
    baseline,
  });
});

test("What the loop guard adds where there is no loop", async ({ world }) => {
  await world.install({ args: ["--guard"] });
  world.write(join(world.project, ".gate/state/cooldown.json"), '{ "until": 0 }');
  const tapped = `${shellQuote(prefixIn(join(world.claudeDir, "settings.json")))} ${shellQuote(FLOOR)}`;
  // It looks only at the hooks of plugins.
  const [value, tapAlone] = await race(world, 60, () => {
    const run = runOf(world, payload(world, "Stop"), tapped);
    return [{ ...run, env: { ...run.env, CLAUDE_PLUGIN_ROOT: world.root } }, run];
  });
  const baseline = { name: "the tap alone", value: tapAlone };
  report({ name: "A plugin's Stop hook, beside a state file", value, unit: "ms", baseline });
});

/** The least that a recorder written in Node could do. */
const INSERT_ONE_ROW = `
  const db = new (require(${JSON.stringify(createRequire(import.meta.url).resolve("better-sqlite3"))}))("rows.db");
  db.pragma("journal_mode = WAL");
  db.exec("create table if not exists events (data)");
  db.prepare("insert into events values (?)").run(require("fs").readFileSync(0, "utf8"));`;

test("All CPU for an event, with the console running", async ({ world }) => {
  await world.install();
  const served = await probedConsole(world);
  const payloads = payloadsOf(chance, world.claudeDir, world.project, 900);
  const next = (length: number, command?: string) =>
    Array.from({ length }, () => runOf(world, payloads.next().value, command));
  let sent = 0;

  /** For each event of some whole turns, until the last is in the database. */
  async function cpuOf(turns: number) {
    const events = turns * EVENTS_A_TURN;
    const before = await served.usage();
    const hooks = await stopwatch(world, next(events), 100);
    sent += events;
    await until(() => peek(world, "select count(*) from observations where source = 'payload'") === 1 + sent);
    const { cpuMs } = await served.usage();
    return { recorder: hooks.cpuMs / events, all: (hooks.cpuMs + cpuMs - before.cpuMs) / events };
  }

  await stopwatch(world, next(1));
  // In its first minute a console is still compiling its code, and collecting what its start left behind.
  await cpuOf(25);
  const unwatched = await cpuOf(14);
  const stream = await served.fetch("/api/stream?only=changes");
  const reading = stream.body.pipeTo(new WritableStream()).catch(() => {});
  const watched = await cpuOf(7);
  await served.end();
  await reading;

  const node = await stopwatch(world, next(20, `node -e ${shellQuote(INSERT_ONE_ROW)}`));
  const floor = await stopwatch(world, next(100, FLOOR), 100);
  const figure = { unit: "ms", baseline: { name: "Node inserting a row", value: node.cpuMs / 20 } };
  report({ ...figure, name: "Recorder, ingest and findings, at 10 a second", value: unwatched.all });
  report({ ...figure, name: "The same while a stream is open", value: watched.all });
  report({ ...figure, name: "The recorder's part", value: unwatched.recorder });
  report({ ...figure, name: `\`${FLOOR}\` instead`, value: floor.cpuMs / 100 });
});
