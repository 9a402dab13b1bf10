import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { skipOnboarding, startInteractive } from "@/e2e/support/client/interactive";
import { hold } from "@/lib/testing/script";
import { task } from "./hijack";
import { loopPlugin, loopStateFile, startLoop } from "./plugin";

export const QUESTION = "1. Stop here";
export const STAYS = "The loop stays with session";

/** A `-p` session that has started a loop, and stays in its first turn. */
export async function startLooping(world, limit, plugin = loopPlugin) {
  skipOnboarding(world);
  const working = hold();
  const owner = await world.claude({ plugins: [plugin], prompt: startLoop(task, limit), script: [working] });
  await working.reached;
  return { ...owner, working };
}

/** An interactive session with the loop's plugin. */
export async function startTerminal(world, { plugin = loopPlugin, ...options } = {}) {
  const session = await startInteractive(world, { ...options, args: ["--plugin-dir", plugin] });
  const stopsSoFar = () => transcriptOf(world, session).split('"stop_hook_summary"').length - 1;
  return {
    ...session,
    /** Waits until so many Stops are over, and the session is idle. */
    async stops(count) {
      await expect.poll(stopsSoFar, { timeout: 60_000 }).toBe(count);
      await expect.poll(session.screen, { timeout: 60_000 }).not.toContain("esc to interrupt");
    },
  };
}

/** Waits for the mod's question, and picks an option by its number. */
export async function answer(session, label) {
  await session.shows(QUESTION);
  const [, number] = new RegExp(`(\\d)\\. ${label}`).exec(await session.screen());
  for (let at = 2; at <= Number(number); at++)
    await pressUntil(session, "Down", (screen) => screen.includes(`❯ ${at}. `));
  await closeQuestion(session, "Enter");
}

export const closeQuestion = (session, key) =>
  pressUntil(session, key, (screen) => !screen.includes(QUESTION));

/** The client draws a dialog a moment before it takes keys for it. */
async function pressUntil(session, key, hasWorked) {
  const isDone = async () => hasWorked(await session.screen());
  await expect(async () => {
    if (!(await isDone())) await session.press(key);
    await expect.poll(isDone, { timeout: 5000, intervals: [100] }).toBe(true);
  }).toPass({ timeout: 60_000 });
}

export function stateOf(world) {
  try {
    return readFileSync(join(world.project, loopStateFile), "utf8");
  } catch {
    return undefined;
  }
}

export const iterationOf = (world) => Number(/^iteration: (\d+)/m.exec(stateOf(world))[1]);

export function transcriptOf(world, { id }) {
  const projects = join(world.claudeDir, "projects");
  const paths = (existsSync(projects) ? readdirSync(projects) : []).map((folder) =>
    join(projects, folder, `${id}.jsonl`),
  );
  return paths.flatMap((path) => (existsSync(path) ? readFileSync(path, "utf8") : [])).join("");
}

/** That a loop names no owner stays worth a warning. */
export const openAlarms = async (world) =>
  (await world.list("findings")).filter(({ status, kind }) => status === "open" && kind !== "loop-unscoped");
