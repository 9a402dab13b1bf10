import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { eventRows, open, test } from "../e2e/support/console";

const CALLS = 25_000;

/** Four events for each call: the reply, the call, a hook and the result. */
function transcript(sessionId, cwd) {
  let time = Date.now() - 7 * 86_400_000;
  function row(ms, type, fields) {
    time += ms;
    return `${JSON.stringify({ type, timestamp: new Date(time), sessionId, cwd, ...fields })}\n`;
  }
  return Array.from({ length: CALLS }, (_, step) => {
    const id = `toolu_${randomUUID().slice(0, 24)}`;
    const call = { type: "tool_use", id, name: "Bash", input: { command: `npm test -- case-${step}` } };
    const hook = {
      type: "hook_success",
      hookEvent: "PreToolUse",
      toolUseID: id,
      command: "guard.sh",
      durationMs: 40,
    };
    const result = { type: "tool_result", tool_use_id: id, content: "ok", is_error: step % 97 === 0 };
    return [
      step % 50 === 0 ? row(600_000, "user", { message: { content: `Turn ${step / 50}` } }) : "",
      row(2000, "assistant", { message: { id, content: [call] } }),
      row(50, "attachment", { attachment: hook }),
      row(800, "user", { message: { content: [result] } }),
    ].join("");
  }).join("");
}

/** Runs in the page: the time between frames, with one step of a gesture in each. */
async function frameTimes(gesture) {
  const canvas = document.querySelector('[aria-label^="Timeline from"]');
  const wheel = (delta) => canvas.dispatchEvent(new WheelEvent("wheel", { clientX: 700, ...delta }));
  const step = {
    zoom: () => wheel({ deltaY: -15 }),
    pan: () => wheel({ deltaX: 20 }),
    scroll: () => document.querySelector('[aria-label="Rows"]').scrollBy(0, -150),
  }[gesture];
  const frame = () => new Promise(requestAnimationFrame);
  const times = [];
  for (let last = await frame(); times.length < 150; last += times.at(-1)) {
    step();
    times.push((await frame()) - last);
  }
  return times;
}

function report(name, times) {
  const sorted = times.map(Math.round).sort((a, b) => a - b);
  console.log(`${name}: median ${sorted[sorted.length >> 1]} ms, worst ${sorted.at(-1)} ms`);
}

test("the timeline of a session of 100,000 events", async ({ world, page }) => {
  const session_id = randomUUID();
  await world.install();
  world.write(
    join(world.claudeDir, "projects", "shop", `${session_id}.jsonl`),
    transcript(session_id, world.project),
  );
  await world.play({ hook_event_name: "SessionStart", session_id, source: "resume" });
  console.log(`${(await world.list("sessions"))[0].eventCount} events`);
  const { url, origin } = await world.serve();
  await page.setViewportSize({ width: 1440, height: 900 });
  await open(page, url);

  const shown = async (text) => {
    const found = (wanted) =>
      document.querySelector('[aria-label="Events"]')?.textContent.includes(wanted) && Date.now();
    return (await page.waitForFunction(found, text)).jsonValue();
  };
  const [loads, updates] = [[], []];
  for (let run = 0; run < 5; run++) {
    const start = Date.now();
    await page.goto(`${origin}/sessions/${session_id}`, { waitUntil: "commit" });
    loads.push((await shown("npm test")) - start);
  }
  report("Navigation to rows", loads);

  for (let run = 0; run < 9; run++) {
    await page.waitForTimeout(700);
    const [start, tool_input] = [Date.now(), { command: `live ${run}` }];
    await world.play({
      hook_event_name: "PreToolUse",
      session_id,
      tool_name: "Bash",
      tool_use_id: `t${run}`,
      tool_input,
    });
    updates.push((await shown(tool_input.command)) - start);
  }
  report("Hook to row", updates);

  await eventRows(page).first().waitFor();
  await page.waitForTimeout(700);
  for (const gesture of ["zoom", "pan", "scroll"])
    report(`Frames in a ${gesture}`, await page.evaluate(frameTimes, gesture));
});
