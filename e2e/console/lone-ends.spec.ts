import { join } from "node:path";
import { clientProgram } from "@/e2e/support/client/program";
import { expect, goTo, open, rowsOf, test } from "@/e2e/support/console";
import { pastSession } from "@/e2e/support/data/history";

test("installing a plugin adds a session for programs, and none for people", async ({ world, page }) => {
  await world.install();
  const market = join(world.root, "market");
  const listing = { name: "market", owner: { name: "Dev" }, plugins: [{ name: "kit", source: "./kit" }] };
  world.write(join(market, ".claude-plugin/marketplace.json"), JSON.stringify(listing));
  world.write(join(market, "kit/.claude-plugin/plugin.json"), JSON.stringify({ name: "kit" }));
  for (const args of [
    ["marketplace", "add", market],
    ["install", "kit@market"],
  ]) {
    expect(await world.start(clientProgram(), ["plugin", ...args]).done).toMatchObject({ code: 0 });
  }
  pastSession(world, ["Port the parser"]);

  const all = await world.list("sessions");
  expect(all.length).toBeGreaterThan(1);
  const { stdout } = await world.hookscope("sessions");
  expect(all.filter(({ id }) => stdout.includes(id.slice(0, 8)))).toMatchObject([
    { title: "Port the parser" },
  ]);

  const server = await world.serve();
  expect((await (await server.fetch("/api/sessions")).json()).items).toHaveLength(all.length);
  await open(page, server.url);
  await expect(rowsOf(page, "Recently ended sessions")).toHaveText([/Port the parser/]);
  await goTo(page, "Sessions");
  await expect(rowsOf(page, "Sessions")).toHaveText([/shop/, /Port the parser/]);
});
