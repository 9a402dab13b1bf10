import { existsSync, readdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { bash, hold } from "./support/script";
import { expect, test } from "./support/world";

const userFile = (world) => join(world.claudeDir, "settings.json");
const switches = (world) =>
  readdirSync(join(world.claudeDir, "hookscope")).filter((name) => name.endsWith(".on"));

test("the switches stay as they are until they are named, and uninstall puts every byte back", async ({
  world,
}) => {
  const original = '{\n\t"env": { "CLAUDE_CODE_SHELL_PREFIX": "/opt/audit" }\n}';
  world.write(userFile(world), original);
  const steps = [
    [["--guard"], ["guard.on", "tap.on"]],
    [[], ["guard.on", "tap.on"]],
    [["--no-guard"], ["tap.on"]],
    [["--no-tap"], []],
    [["--tap"], ["tap.on"]],
  ];
  for (const [args, on] of steps) {
    await world.install({ args });
    expect(switches(world)).toEqual(on);
    expect(readFileSync(userFile(world), "utf8").includes("tap.sh")).toBe(on.length > 0);
  }
  await world.hookscope("uninstall");
  expect(readFileSync(userFile(world), "utf8")).toBe(original);
});

const sharings = {
  "is shared by all": () => ["--scope", "project"],
  "is a symlink": (world) => symlinkSync(world.write(join(world.root, "dotfile"), "{}"), userFile(world)),
  "is in a symlinked folder": (world) => {
    renameSync(world.claudeDir, join(world.root, "dotfiles"));
    symlinkSync(join(world.root, "dotfiles"), world.claudeDir);
  },
  "is tracked by git": async (world) => {
    world.write(userFile(world), "{}");
    await world.start("sh", ["-c", "git init && git add .claude"], { cwd: world.home }).done;
  },
};

for (const [why, share] of Object.entries(sharings)) {
  test(`a file that ${why} takes the tap only by force`, async ({ world }) => {
    const args = ["--tap", ...((await share(world)) ?? [])];
    const { code, stderr } = await world.hookscope("install", ...args);
    expect([code, existsSync(join(world.claudeDir, "hookscope"))]).toEqual([1, false]);
    expect(stderr).toMatch(new RegExp(`${why}.*--scope local --tap`));

    await world.install({ args: ["--tap", "--scope", "local"] });
    await world.install({ args: [...args, "--force"] });
    expect(switches(world)).toEqual(["tap.on"]);
  });
}

test("a folder that no prefix can name is refused", async ({ world }) => {
  const env = { CLAUDE_CONFIG_DIR: join(world.root, "work - claude") };
  const { code, stderr } = await world.hookscope("install", "--tap", "--force", { env });
  expect([code, existsSync(env.CLAUDE_CONFIG_DIR)]).toEqual([1, false]);
  expect(stderr).toContain("cannot run");
});

test("a session that is running goes on working after an uninstall, and records no more", async ({
  world,
}) => {
  await world.install({ args: ["--tap"] });
  const waiting = hold(bash("echo still $((1 + 1))"));
  const session = await world.claude({ script: [waiting] });
  await waiting.reached;
  expect((await world.hookscope("uninstall", "--purge")).code).toBe(0);
  waiting.release();

  expect((await session.done).stdout).toContain("still 2");
  expect(readdirSync(join(world.claudeDir, "hookscope"))).toEqual(["tap.sh"]);
  expect(existsSync(world.env.HOOKSCOPE_HOME)).toBe(false);
});
