import { existsSync, readdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@/e2e/support/world";
import { bash, hold } from "@/lib/testing/script";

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

const localFile = (world) => join(world.project, ".claude", "settings.local.json");
const textsOf = (world) =>
  [userFile(world), localFile(world)].map((file) => existsSync(file) && readFileSync(file, "utf8"));

for (const [installed, on, off] of [
  ["local", "--tap", "--no-tap"],
  ["local", "--guard", "--no-guard"],
  ["local", "--guard", "--no-tap"],
  ["local", "--export-session-id", "--no-export-session-id"],
  ["project", "--scope local --guard", "--no-guard"],
  ["user", "--guard", "--no-guard"],
  ["user", "--scope local --tap", "--scope local --no-tap"],
]) {
  test(`with a ${installed} install, ${off} undoes ${on}`, async ({ world }) => {
    if (installed !== "project") world.write(userFile(world), '\uFEFF{\r\n\t"env": { }\r\n}');
    await world.hookscope("install", "--scope", installed);
    const before = textsOf(world);

    await world.hookscope("install", ...on.split(" "));
    expect(switches(world)).not.toEqual([]);
    await world.hookscope("install", ...off.split(" "));
    expect([textsOf(world), switches(world)]).toEqual([before, []]);
    expect(await world.list("findings")).toEqual([]);
  });
}

test("what a switch brought along stays once it has been asked for", async ({ world }) => {
  for (const args of [["--scope", "local"], ["--guard"], ["--tap"], ["--no-guard"]])
    await world.hookscope("install", ...args);
  expect(switches(world)).toEqual(["tap.on"]);
  for (const args of [[], ["--no-tap"]]) await world.hookscope("install", ...args);
  expect(readFileSync(userFile(world), "utf8")).toContain("record.sh");
});

test("settings that a dev container mounts take the tap only by force, and the risk is always stated", async ({
  world,
}) => {
  const mounts = [{ type: "bind", source: world.claudeDir, target: "/home/node/.claude" }];
  const description = world.write(join(world.project, ".devcontainer.json"), JSON.stringify({ mounts }));
  const refused = await world.hookscope("install", "--guard");
  expect([refused.code, readdirSync(world.claudeDir)]).toEqual([1, []]);
  expect(refused.stderr).toContain(`mounted at /home/node/.claude/settings.json by ${description}`);
  expect(refused.stderr).not.toContain("--scope local");

  for (const args of [["--tap", "--force"], []]) {
    expect(await world.hookscope("install", ...args)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("Bash exits 127"),
    });
  }
});
