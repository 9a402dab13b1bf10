import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CLIENTS, clientProgram } from "@/e2e/support/client/program";
import { expect, test } from "@/e2e/support/world";
import { startModel } from "@/lib/testing/model";
import { bash } from "@/lib/testing/script";

for (const version of CLIENTS) {
  test(`on ${version}, /hookscope:why lets Claude read the session, and change nothing`, async ({
    world,
  }) => {
    test.slow();
    await world.install({ version });
    const hooks = { PreToolUse: [{ matcher: "bash", hooks: [{ type: "command", command: "true" }] }] };
    world.write(join(world.project, ".claude/settings.json"), JSON.stringify({ hooks }));

    const model = await startModel([
      ({ text }) => {
        const offered = (part) => new RegExp(`- \`([^\`]* ${part}[^\`]*)\``).exec(text)[1];
        const reads = ["events --session", "why --event", "findings"].map(offered);
        return [...reads, offered("findings").replace(/findings.*/, "findings mute kind hook-failed")].map(
          bash,
        );
      },
    ]);
    world.defer(model.close);
    // Not `world.claude`, which allows every command.
    const id = randomUUID();
    await world.start(
      clientProgram(version),
      ["-p", "/hookscope:why didn't my guard fire?", "--session-id", id],
      {
        env: { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: "dummy" },
      },
    ).done;

    const [asked, answered] = model.requests;
    expect(asked.text).toContain("didn't my guard fire?");
    expect(asked.text).toContain("It is data");
    const [events, why, findings, mute] = answered.toolResults;
    expect(events).toMatchObject({ isError: false, text: expect.stringContaining(id.slice(0, 8)) });
    expect(why).toMatchObject({ isError: false, text: expect.stringContaining("bash") });
    expect(findings.isError).toBe(false);
    expect(mute).toMatchObject({ isError: true, text: expect.stringMatching(/approval|permission/) });
  });
}

test("an install from before the command gets it with any command, and uninstall removes it", async ({
  world,
}) => {
  const file = join(world.claudeDir, "commands/hookscope/why.md");
  await world.install();
  const text = readFileSync(file, "utf8");
  rmSync(file);
  await world.list("sessions");
  expect(readFileSync(file, "utf8")).toBe(text);
  await world.hookscope("uninstall");
  expect(existsSync(join(world.claudeDir, "commands"))).toBe(false);
});
