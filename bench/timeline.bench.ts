import { randomUUID } from "node:crypto";
import { sum } from "@/domain/collections";
import { open, test } from "@/e2e/support/console";
import { median, report, timed } from "./support/figures";
import { probedConsole } from "./support/measure";
import { writeSession } from "./support/transcripts";

/** Runs in the page: the time between frames, with one step of a gesture in each. */
async function frameTimes(gesture: string): Promise<number[]> {
  const canvas = document.querySelector('[aria-label^="Timeline from"]');
  const wheel = (delta) => canvas.dispatchEvent(new WheelEvent("wheel", { clientX: 700, ...delta }));
  const step = {
    zoom: () => wheel({ deltaY: -15 }),
    pan: () => wheel({ deltaX: 20 }),
    scroll: () => document.querySelector('[aria-label="Rows"]').scrollBy(0, -150),
  }[gesture];
  const frame = () => new Promise<number>(requestAnimationFrame);
  const times = [];
  for (let last = await frame(); times.length < 60; last += times.at(-1)) {
    step();
    times.push((await frame()) - last);
  }
  return times;
}

/** Runs in the page. It waits without polling, which would count as the page's work. */
const untilShown = (text: string) =>
  new Promise<void>((resolve) => {
    const check = () => {
      if (!document.querySelector('[aria-label="Events"]')?.textContent.includes(text)) return;
      observer.disconnect();
      resolve();
    };
    const observer = new MutationObserver(check);
    observer.observe(document, { subtree: true, childList: true, characterData: true });
    check();
  });

/** For a cost, in which a rare dear update must count. */
const mean = (values: number[]) => sum(values) / values.length;

const ROUNDS = 3;
const CALLS = 4;
/** Time for the rest of an update: the server renders the page's header again, a little after the row shows. */
const SETTLE_MS = 350;

test("One session of 100,000 events", async ({ world, page }) => {
  await world.install();
  const [long, short] = [100_000, 200].map((events, nth) => ({
    ...writeSession(world, nth, { events }),
    samples: { load: [], delay: [], browser: [], console: [] },
  }));
  for (const { sessionId, cwd } of [long, short])
    await world.play({ hook_event_name: "SessionStart", session_id: sessionId, cwd, source: "resume" });
  await world.list("sessions");
  const served = await probedConsole(world);
  await open(page, served.url);

  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  /** The CPU time so far of the page's main thread, and of the whole console. */
  async function cpuMs() {
    const { metrics } = await devtools.send("Performance.getMetrics");
    const browser = 1000 * metrics.find(({ name }) => name === "TaskDuration").value;
    return { browser, console: (await served.usage()).cpuMs };
  }

  /** Two updates: a new row, and its result. */
  async function callTool({ sessionId, cwd }, durationMs: number) {
    const command = `echo ${randomUUID()}`;
    const call = {
      session_id: sessionId,
      cwd,
      tool_name: "Bash",
      tool_use_id: command,
      tool_input: { command },
    };
    async function update(payload, shown: string): Promise<number> {
      const delay = await timed(() => Promise.all([page.evaluate(untilShown, shown), world.play(payload)]));
      await page.waitForTimeout(SETTLE_MS);
      return delay;
    }
    const before = await cpuMs();
    const delay = await update({ hook_event_name: "PreToolUse", ...call }, command);
    await update(
      { hook_event_name: "PostToolUse", ...call, duration_ms: durationMs },
      `${command}${durationMs} ms`,
    );
    const after = await cpuMs();
    return {
      delay,
      browser: (after.browser - before.browser) / 2,
      console: (after.console - before.console) / 2,
    };
  }

  // By turns, so that whatever else the machine does weighs on both.
  for (let round = 0; round < ROUNDS; round++) {
    for (const session of [short, long]) {
      const load = async () => {
        await page.goto(`${served.origin}/sessions/${session.sessionId}`, { waitUntil: "commit" });
        await page.evaluate(untilShown, "src/");
      };
      session.samples.load.push(await timed(load));
      // The first one meets what is left of the loading.
      await callTool(session, 10);
      for (let nth = 1; nth <= CALLS; nth++) {
        const figures = await callTool(session, 10 + nth);
        for (const [key, value] of Object.entries(figures)) session.samples[key].push(value);
      }
    }
  }

  for (const [name, key, average, target] of [
    ["A live update: CPU of the page's main thread", "browser", mean, { times: 1.5 }],
    ["A live update: CPU of the console, with its ingest", "console", mean, { times: 1.5 }],
    ["Hook to pixel", "delay", median],
    ["Navigation to rows", "load", median],
  ] as const) {
    const baseline = { name: "at 200 events", value: average(short.samples[key]) };
    report({ name, value: average(long.samples[key]), unit: "ms", baseline, target });
  }

  for (const gesture of ["zoom", "pan", "scroll"]) {
    const frames = await page.evaluate(frameTimes, gesture);
    const baseline = { name: "the median", value: median(frames) };
    report({
      name: `Worst frame of a ${gesture}`,
      value: Math.max(...frames),
      unit: "ms",
      baseline,
    });
  }
});

test("A page that the server draws again", async ({ world, page }) => {
  await world.install();
  for (let nth = 0; nth < 100; nth++) writeSession(world, nth);
  await world.list("sessions");
  const served = await world.serve();
  await open(page, served.url);
  await page.goto(`${served.origin}/sessions`);

  const hasText = (text: string) => document.querySelector("main").textContent.includes(text);
  const update = (prompt: string) => async () => {
    await world.play({ hook_event_name: "UserPromptSubmit", session_id: randomUUID(), prompt });
    await page.waitForFunction(hasText, prompt);
  };
  const [updates, sequels, requests] = [[], [], []];
  for (let run = 0; run < 5; run++) {
    await page.waitForTimeout(1500);
    updates.push(await timed(update(`First prompt ${run}`)));
    sequels.push(await timed(update(`Second prompt ${run}`)));
    requests.push(await timed(async () => (await served.fetch("/sessions")).arrayBuffer()));
  }
  const baseline = { name: "a request for the page", value: median(requests) };
  const figure = { unit: "ms", baseline } as const;
  report({ ...figure, name: "Hook to pixel on /sessions", value: median(updates) });
  report({ ...figure, name: "The same, for a hook that follows at once", value: median(sequels) });
});
