import { expect, test } from "@/e2e/support/world";
import { homePaths } from "@/lib/home/paths";
import { number, report, timed } from "./support/figures";
import { bareIngest, peek } from "./support/measure";
import { fillSpool } from "./support/spool";

const EVENTS = 50_000;

test("Spool to committed, with redaction, search and findings", async ({ world }) => {
  const bytes = fillSpool(world, EVENTS);
  const ms = await timed(() => world.list("findings"));
  expect(peek(world, "select count(*) from events")).toBeGreaterThanOrEqual(EVENTS);

  fillSpool(world, EVENTS);
  const bare = await bareIngest(world, "spool", homePaths(world.env).spool);
  report({
    name: `${number(EVENTS)} payloads of ${number(bytes)} bytes on average`,
    value: EVENTS / (ms / 1000),
    unit: "events/s",
    baseline: { name: "a bare insert", value: EVENTS / bare },
  });
});
