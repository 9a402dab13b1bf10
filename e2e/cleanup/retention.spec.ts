import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promptRow, transcriptPath } from "@/cli/demo/client-files";
import { expect, expectAccessible, goTo, open, test } from "@/e2e/support/console";
import { tamper } from "@/e2e/support/data/database";

function writeTranscript(world, prompt, daysAgo) {
  const id = randomUUID();
  const timestamp = new Date(Date.now() - daysAgo * 86_400_000);
  const row = { type: "user", uuid: id, timestamp, sessionId: id, cwd: world.project, ...promptRow(prompt) };
  world.write(transcriptPath(world.claudeDir, world.project, id), `${JSON.stringify(row)}\n`);
  return id;
}

const titles = async (world) => (await world.list("sessions")).map(({ title }) => title);

/** An old session and a recent one, both imported two days ago. */
async function importHistory(world) {
  writeTranscript(world, "Ancient work", 100);
  const id = writeTranscript(world, "Recent work", 3);
  expect(await titles(world)).toEqual(["Recent work", "Ancient work"]);
  tamper(world, "update arrivals set hour = hour - 48");
  return id;
}

test("the background drain prunes, and `forget` removes the rest", async ({ world }) => {
  const id = await importHistory(world);
  await world.hookscope("drain");
  expect(await titles(world)).toEqual(["Recent work"]);
  expect((await world.hookscope("forget", id.slice(0, 8))).stdout).toContain("own transcript stays");
  expect(await titles(world)).toEqual([]);
});

test("the console prunes, shows the limits, switches the mode and forgets a session", async ({
  world,
  page,
}) => {
  await importHistory(world);
  await open(page, (await world.serve()).url);
  await goTo(page, "Cleanup");
  const data = page.getByRole("region", { name: "Recorded data" });
  await expect(data).toContainText(/in 1 session.*90 days.*2.0 GB.*Everything/);
  await expect(data.getByRole("table", { name: "Prunes" })).toContainText(
    "Deleted 1 session past the age limit.",
  );
  await expectAccessible(page);
  await data.getByRole("button", { name: "Record metadata only" }).click();
  await page.getByRole("button", { name: "Stop storing content" }).click();
  await expect(data).toContainText("ModeMetadata only");

  await goTo(page, "Sessions");
  await page.getByRole("link", { name: "Recent work" }).click();
  await page.getByRole("button", { name: "Forget" }).click();
  await page.getByRole("button", { name: "Forget it" }).click();
  await expect(page.getByText(/^Forgot session/)).toBeVisible();
  await expect(page).toHaveURL(/\/sessions$/);
  for (const name of ["hookscope.db", "hookscope.db-wal"]) {
    expect(readFileSync(join(world.env.HOOKSCOPE_HOME, name), "latin1")).not.toContain("Recent work");
  }
});

test("content that was shed is told of on /cleanup and in the timeline", async ({ world, page }) => {
  await world.install();
  const session_id = randomUUID();
  const call = { tool_name: "Bash", tool_use_id: "toolu_1", tool_input: { command: "cat dump.log" } };
  const tool_response = { stdout: "a line of the log\n".repeat(100_000) };
  await world.play({ hook_event_name: "PreToolUse", session_id, ...call });
  await world.play({ hook_event_name: "PostToolUse", session_id, ...call, tool_response });
  world.write(join(world.env.HOOKSCOPE_HOME, "settings.json"), '{ "retention": { "gigabytes": 0.0015 } }');
  await world.hookscope("drain");

  await open(page, (await world.serve()).url);
  await goTo(page, "Cleanup");
  await expect(page.getByRole("table", { name: "Prunes" })).toContainText(
    /Shed the tool content of 1 event\..*MB/,
  );
  await page.goto(new URL(`/sessions/${session_id}`, page.url()).href);
  await page.getByText("cat dump.log").click();
  await expect(page.getByRole("note")).toContainText("Content shed.");
});

test("two config dirs share a data folder, and each is purged alone", async ({ world }) => {
  const data = world.env.HOOKSCOPE_HOME;
  const work = { env: { CLAUDE_CONFIG_DIR: join(world.home, "claude at work") } };
  world.write(join(work.env.CLAUDE_CONFIG_DIR, "settings.json"), "{}");
  await world.install();
  await world.hookscope("install", work);
  const backups = readdirSync(join(data, "backups"));
  await (await world.claude()).done;
  const theirs = await world.claude(work);
  await theirs.done;

  const { stdout } = await world.hookscope("uninstall", "--purge");
  expect(stdout).toContain(`Kept those of ${work.env.CLAUDE_CONFIG_DIR}`);
  expect(await world.list("sessions", work)).toMatchObject([{ id: theirs.id, status: "ended" }]);
  expect(readdirSync(join(data, "backups"))).toEqual(backups);

  expect(await world.hookscope("uninstall", "--purge", work)).toMatchObject({ code: 0 });
  expect(existsSync(join(data, "hookscope.db"))).toBe(false);
});
