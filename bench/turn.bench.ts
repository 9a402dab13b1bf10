import { createWorld, expect, test } from "@/e2e/support/world";
import { median, number, report } from "./support/figures";
import { peek, stopwatch } from "./support/measure";
import { longLoop, manyAnswers, manyFindings, manySessions } from "./support/pasts";

const ROUNDS = 7;

const PASTS = [
  { grow: longLoop, size: 50_000, table: "events", name: "a loop of % events" },
  { grow: manySessions, size: 2000, table: "sessions", name: "% sessions" },
  { grow: manyAnswers, size: 2000, table: "sessions", name: "% sessions whose hooks answer" },
  { grow: manyFindings, size: 3000, table: "findings", name: "% findings" },
];

const STEPS = [
  { news: "turn", command: "drain", name: "The drain at the end of a turn" },
  { news: "call", command: "status", name: "`status` after one call" },
];

async function cpuMsOf(world, command: string): Promise<number> {
  const before = peek(world, "select max(id) from events");
  const { cpuMs } = await stopwatch(world, [{ command: `"${world.bin}" ${command}`, input: "", env: {} }]);
  expect(peek(world, "select max(id) from events")).toBeGreaterThan(before);
  expect(peek(world, "select count(*) from stale"), "findings were left for later").toBe(0);
  return cpuMs;
}

for (const { grow, size, table, name } of PASTS) {
  const nameAt = (size: number) => name.replace("%", number(size));

  test(`One more turn after ${nameAt(size)}`, async () => {
    const sides = [size, size / 10].map((size) => ({ size, world: createWorld(), present: undefined }));
    try {
      for (const side of sides) {
        side.present = grow(side.world, side.size);
        side.present.turn();
        await side.world.list("findings");
        expect(peek(side.world, `select count(*) from ${table}`)).toBeGreaterThanOrEqual(side.size);
      }

      for (const step of STEPS) {
        const times = sides.map((): number[] => []);
        for (let round = 0; round < ROUNDS; round++) {
          for (const [nth, { world, present }] of sides.entries()) {
            present[step.news]();
            times[nth].push(await cpuMsOf(world, step.command));
          }
        }
        const [value, tenth] = times.map(median);
        const baseline = { name: nameAt(size / 10), value: tenth };
        report({
          name: `${step.name}, CPU, ${nameAt(size)}`,
          value,
          unit: "ms",
          baseline,
          target: { times: 1.3 },
        });
      }
    } finally {
      await Promise.all(sides.map(({ world }) => world.close()));
    }
  });
}
