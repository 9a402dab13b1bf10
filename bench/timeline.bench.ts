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
    const [loads, updates] = [[], []];
    for (let run = 0; run < 5; run++) {
      const load = async () => {
        await page.goto(`${origin}/sessions/${sessionId}`, { waitUntil: "commit" });
        await page.waitForFunction(isShown, "src/");
      };
      loads.push(await timed(load));
    }
    for (let run = 0; run < 9; run++) {
      await page.waitForTimeout(400);
      const call = { tool_name: "Bash", tool_use_id: `t${run}`, tool_input: { command: `echo live ${run}` } };
      const update = async () => {
        await world.play({ hook_event_name: "PreToolUse", session_id: sessionId, cwd, ...call });
        await page.waitForFunction(isShown, call.tool_input.command);
      };
      updates.push(await timed(update));
    }
    return { load: median(loads), update: median(updates) };
  }

  const [few, many] = [await measure(short), await measure(long)];
  for (const [name, key, atMost] of [
    ["Navigation to rows", "load", 1000],
    ["Hook to pixel", "update", 250],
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
