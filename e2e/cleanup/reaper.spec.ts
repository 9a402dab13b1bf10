import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { holdDrains } from "@/cli/console/running";
import { CLIENTS } from "@/e2e/support/client/program";
import { expect, test } from "@/e2e/support/world";
import { homePaths } from "@/lib/home/paths";
import { bash, hold } from "@/lib/testing/script";

/** Makes a session's transcript and spool files two days older than they are. */
function age(world, transcript) {
  const earlier = (time) => new Date(new Date(time).getTime() - 48 * 3_600_000);
  const text = readFileSync(transcript, "utf8");
  world.write(
    transcript,
    text.replace(/(?<="timestamp":")[^"]+/g, (time) => earlier(time).toISOString()),
  );
  const spool = join(world.env.HOOKSCOPE_HOME, "spool");
  for (const name of readdirSync(spool)) utimesSync(join(spool, name), new Date(), earlier(Date.now()));
}

for (const version of CLIENTS) {
  test(`${version}: a start reaps what an old session left, and a resume brings it back`, async ({
    world,
  }) => {
    await world.install({ version });
    // Nothing drains the spool while a console seems to run and a reaper seems to be on its way.
    const { HOOKSCOPE_HOME: home, HOOKSCOPE_SESSIONS_DIR: folders } = world.env;
    holdDrains(homePaths(world.env));
    const call = world.write(join(home, "reaper.called"), "");

    const sessionId = randomUUID();
    await (await world.claude({ version, sessionId })).done;
    const setupLog = readFileSync(join(folders, sessionId, "setup.log"), "utf8");
    const loop = world.write(
      join(world.project, `.claude/hookscope-loop.${sessionId}.local.md`),
      `---\nactive: true\niteration: 1\nmax_iterations: 2\nsession_id: ${sessionId}\n---\n\nPolish the till\n`,
    );
    const projects = join(world.claudeDir, "projects");
    age(world, join(projects, readdirSync(projects)[0], `${sessionId}.jsonl`));
    utimesSync(call, 1, 1);

    const waiting = hold();
    const next = await world.claude({ script: [waiting] });
    await expect
      .poll(() => [join(folders, sessionId), loop].some(existsSync), { timeout: 20_000 })
      .toBe(false);
    expect(existsSync(join(folders, next.id))).toBe(true);

    const resumed = await world.claude({
      version,
      resume: sessionId,
      script: [bash('cat "$CLAUDE_SESSION_DIR/setup.log"')],
    });
    await resumed.done;
    expect(resumed.requests[1].toolResults.at(-1).text).toBe(setupLog.trim());
    expect(resumed.requests.at(-1).text).toContain("Polish the till");
    expect(await world.list("trash")).toEqual([]);
    const actions = await world.list("events", "--session", sessionId, "--kind", "action");
    expect(actions.map(({ data }) => data.action)).toEqual(["reap", "reap", "restore", "restore"]);
    waiting.release();
    await next.done;
  });
}
