import { randomUUID } from "node:crypto";
import { eventRows, open, test } from "@/e2e/support/console";
import { median, report, timed } from "./support/figures";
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
  for (let last = await frame(); times.length < 150; last += times.at(-1)) {
    step();
    times.push((await frame()) - last);
  }
  return times;
}

/** Runs in the page, at every frame. */
const isShown = (text: string) => document.querySelector('[aria-label="Events"]')?.textContent.includes(text);

test("One session of 100,000 events", async ({ world, page }) => {
  await world.install();
  const [long, short] = [100_000, 200].map((events, nth) => writeSession(world, nth, { events }));
  for (const { sessionId, cwd } of [long, short])
    await world.play({ hook_event_name: "SessionStart", session_id: sessionId, cwd, source: "resume" });
  await world.list("sessions");
  const { url, origin } = await world.serve();
  await open(page, url);

  async function measure({ sessionId, cwd }) {
    const [loads, updates, sequels] = [[], [], []];
    for (let run = 0; run < 5; run++) {
      const load = async () => {
        await page.goto(`${origin}/sessions/${sessionId}`, { waitUntil: "commit" });
        await page.waitForFunction(isShown, "src/");
      };
      loads.push(await timed(load));
    }
    for (let run = 0; run < 9; run++) {
      const update = (id: string) => async () => {
        const call = { tool_name: "Bash", tool_use_id: id, tool_input: { command: `echo live ${id}` } };
        await world.play({ hook_event_name: "PreToolUse", session_id: sessionId, cwd, ...call });
        await page.waitForFunction(isShown, call.tool_input.command);
      };
      await page.waitForTimeout(400);
      updates.push(await timed(update(`t${run}`)));
      sequels.push(await timed(update(`u${run}`)));
    }
    return { load: median(loads), update: median(updates), sequel: median(sequels) };
  }

  const [few, many] = [await measure(short), await measure(long)];
  for (const [name, key, atMost] of [
    ["Navigation to rows", "load", 1000],
    ["Hook to pixel", "update", 250],
    ["The same, for a hook that follows at once", "sequel", 250],
  ] as const) {
    const baseline = { name: "at 200 events", value: few[key] };
    report({ name, value: many[key], unit: "ms", baseline, target: { atMost } });
  }

  await eventRows(page).first().waitFor();
  await page.waitForTimeout(700);
  for (const gesture of ["zoom", "pan", "scroll"]) {
    const frames = await page.evaluate(frameTimes, gesture);
    const baseline = { name: "the median", value: median(frames) };
    report({
      name: `Worst frame of a ${gesture}`,
      value: Math.max(...frames),
      unit: "ms",
      baseline,
      target: { atMost: 50 },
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
  for (let run = 0; run < 9; run++) {
    await page.waitForTimeout(1500);
    updates.push(await timed(update(`First prompt ${run}`)));
    sequels.push(await timed(update(`Second prompt ${run}`)));
    requests.push(await timed(async () => (await served.fetch("/sessions")).arrayBuffer()));
  }
  const baseline = { name: "a request for the page", value: median(requests) };
  const figure = { unit: "ms", baseline, target: { atMost: 250 } };
  report({ ...figure, name: "Hook to pixel on /sessions", value: median(updates) });
  report({ ...figure, name: "The same, for a hook that follows at once", value: median(sequels) });
});
