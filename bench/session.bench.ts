import { join } from "node:path";
import { createWorld, expect, test } from "@/e2e/support/world";
import { bash, tool } from "@/lib/testing/script";
import { createChance } from "./support/chance";
import { median, report, timed } from "./support/figures";
import { code } from "./support/text";

const CALLS = 100;

/** The arguments of `install`, if any. */
const SETUPS = { "no hooks": undefined, hookscope: [], "hookscope and the tap": ["--tap"] };

function script(world, session: number) {
  const chance = createChance(session);
  return Array.from({ length: CALLS }, (_, step) => {
    const file_path = join(world.project, `${session}-${Math.floor(step / 4)}.ts`);
    const read = tool("Read", { file_path });
    return [tool("Write", { file_path, content: code(chance, 2000) }), read, bash("ls"), read][step % 4];
  });
}

/** Seconds until the last of some sessions of the real client has ended. The model answers at once. */
async function run(setup: string, sessions: number): Promise<number> {
  const world = createWorld();
  try {
    if (SETUPS[setup]) await world.install({ args: SETUPS[setup] });
    const scripts = Array.from({ length: sessions }, (_, nth) => script(world, nth + 1));
    const finish = async (script) => expect((await (await world.claude({ script })).done).code).toBe(0);
    const ms = await timed(() => Promise.all(scripts.map(finish)));
    if (SETUPS[setup])
      expect(await world.list("events", "--kind", "PostToolUse")).toHaveLength(CALLS * sessions);
    return ms / 1000;
  } finally {
    await world.close();
  }
}

async function compare(what: string, setups: string[], { sessions, rounds }): Promise<void> {
  const times = setups.map((): number[] => []);
  for (let round = 0; round < rounds; round++)
    for (const [nth, setup] of setups.entries()) times[nth].push(await run(setup, sessions));
  const [baseline, ...others] = setups.map((name, nth) => ({ name, value: median(times[nth]) }));
  for (const { name, value } of others) report({ name: `${what}, ${name}`, value, unit: "s", baseline });
}

test("A real session of 100 tool calls", async () => {
  await compare("One session", Object.keys(SETUPS), { sessions: 1, rounds: 3 });
  await compare("16 at once", ["no hooks", "hookscope"], { sessions: 16, rounds: 1 });
});
