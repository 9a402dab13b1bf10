import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { clientProgram } from "@/e2e/support/client/program";
import { expect, test } from "@/e2e/support/world";
import { jsonLines } from "@/lib/testing/process";

const folderOf = (world) => join(world.claudeDir, "skills/hookscope-mod");

async function protection(world, version?) {
  const { stdout } = await world.hookscope("doctor", "--json", {
    env: { HOOKSCOPE_CLAUDE: clientProgram(version) },
  });
  return jsonLines(stdout)
    .find(({ check }) => check === "protection")
    .notes.join("\n");
}

test("the mod is valid, listed as ours, kept up to date, and removed", async ({ world }) => {
  await world.install();
  const validation = await world.start(clientProgram(), ["plugin", "validate", folderOf(world)]).done;
  expect(validation.code, validation.stdout).toBe(0);
  expect((await world.hookscope("hooks")).stdout).toContain("hookscope (mod)");

  rmSync(folderOf(world), { recursive: true });
  expect(await protection(world)).toContain("The mod is not in force: it is not installed");
  await world.list("sessions");
  expect(await protection(world)).toMatch(/The mod is in force.*\nThe loop guard is off/);

  world.write(join(folderOf(world), ".claude-plugin/types/claude-code/index.d.ts"), "");
  expect(await world.hookscope("uninstall")).toMatchObject({ code: 0 });
  expect(existsSync(join(world.claudeDir, "skills"))).toBe(false);
});

test("doctor says why the mod is not in force", async ({ world }) => {
  await world.install({ args: ["--guard"] });
  expect(await protection(world)).toMatch(/it acts unasked\.\nThe loop guard is in force/);

  const off = { enabledPlugins: { "hookscope-mod@skills-dir": false } };
  world.write(join(world.project, ".claude/settings.json"), JSON.stringify(off));
  expect(await protection(world)).toContain("switches hookscope-mod@skills-dir off");
  world.write(join(world.env.HOOKSCOPE_MANAGED_DIR, "managed-settings.json"), "{}");
  expect(await protection(world)).toContain("where there are managed settings");

  await world.install({ version: "2.1.100" });
  expect(existsSync(folderOf(world))).toBe(false);
  expect(await protection(world, "2.1.100")).toContain("it needs Claude Code 2.1.287");
});

test("a skill of the user's with the mod's name is left alone", async ({ world }) => {
  const skill = world.write(join(folderOf(world), "SKILL.md"), "Mine");
  await world.install();
  expect(readdirSync(folderOf(world))).toEqual(["SKILL.md"]);
  await world.hookscope("uninstall");
  expect(readFileSync(skill, "utf8")).toBe("Mine");
});
