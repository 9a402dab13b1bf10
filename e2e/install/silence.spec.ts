import { join } from "node:path";
import { expect, test } from "@/e2e/support/world";
import { bash, hold } from "@/lib/testing/script";

/** A session that has had one reply, and waits for the next. */
async function openSession(world, options = {}) {
  const reply = hold();
  const session = await world.claude({ script: [bash("true"), reply], ...options });
  await reply.reached;
  await expect
    .poll(() => world.list("events", "--session", session.id, "--kind", "model.reply").catch(() => []))
    .not.toEqual([]);
  return { ...session, release: reply.release };
}

test("sessions that began before the install, or chose to run without hooks, raise nothing", async ({
  world,
}) => {
  await (await world.claude()).done;
  await world.install();
  for (const args of [["--bare"], ["--setting-sources", "project"]]) {
    await (await world.claude({ args })).done;
    const open = await openSession(world, { args });
    expect(await world.list("findings")).toEqual([]);
    open.release();
    await open.done;
  }
  expect(await world.list("sessions")).toHaveLength(5);
  expect(await world.list("findings")).toEqual([]);
});

test("a session whose hooks send nothing is a finding, until one is heard again", async ({ world }) => {
  await world.install();
  const env = { HOOKSCOPE_HOME: join(world.write(join(world.root, "file"), ""), "data") };
  await (await world.claude({ env })).done;
  expect(await world.list("findings")).toMatchObject([
    {
      kind: "recording-stopped",
      status: "open",
      summary: expect.stringContaining("The client did start them"),
    },
  ]);

  const open = await openSession(world, { env });
  expect(await world.list("findings")).toMatchObject([
    { status: "open", count: 2, summary: expect.stringContaining("not started to run without them") },
  ]);
  open.release();
  await open.done;

  await (await world.claude()).done;
  expect(await world.list("findings")).toMatchObject([{ status: "resolved" }]);
});
