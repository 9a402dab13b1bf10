import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { hooksAt } from "@/domain/hooks/settings";
import { clientProgram } from "@/e2e/support/client/program";
import { expect, test } from "@/e2e/support/world";
import { claudePaths } from "@/lib/claude/paths";
import { inventoryHooks } from "@/lib/claude/settings/inventory";
import { bash, hold, tool } from "@/lib/testing/script";

/** Writes hooks that each leave their tag in one file, which is the client's own account of what it ran. */
function tagged(world) {
  const log = join(world.root, "tags");
  const on = (event, tag) => ({
    [event]: [{ matcher: "Bash", hooks: [{ type: "command", id: tag, command: `echo ${tag} >>${log}` }] }],
  });
  const json = (path, value) => world.write(path, JSON.stringify(value));
  const hooks = (tag) => ({ hooks: on("PreToolUse", tag) });
  return {
    json,
    hooks,
    /** As people write front matter: with CRLF, and a description that is no valid YAML. */
    markdown: (path, name) =>
      world.write(
        path,
        `---\nname: ${name}\ndescription: Use: now\nhooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks:\n        - type: command\n          command: echo ${name} >>${log}\n---\nGo on.\n`.replaceAll(
          "\n",
          "\r\n",
        ),
      ),
    plugin(root, name, tag = name, manifest = {}) {
      json(join(root, ".claude-plugin/plugin.json"), { name, ...manifest });
      json(join(root, "hooks/hooks.json"), {
        hooks: { ...on("PreToolUse", tag), ...on("PostToolUse", `${tag}-after`) },
      });
      return root;
    },
    async run(options) {
      rmSync(log, { force: true });
      const client = await world.claude({ script: [bash("true")], ...options });
      expect((await client.done).code).toBe(0);
      return {
        id: client.id,
        ran: existsSync(log) ? readFileSync(log, "utf8").trim().split("\n").sort() : [],
      };
    },
  };
}

const tagOf = ({ command }) => command.split(" ")[1];
const running = (hooks) =>
  hooks
    .filter(({ inEffect, ours }) => inEffect && !ours)
    .map(tagOf)
    .sort();
const causes = (hooks) =>
  Object.fromEntries(hooks.flatMap((hook) => (hook.off ? [[tagOf(hook), hook.off.cause]] : [])));

/** What the log says that a session had at its last event. */
async function recorded(world, id) {
  const session = (await world.list("sessions")).find((session) => session.id === id);
  const changes = await world.list("events", "--kind", "settings.change");
  const versions = changes
    .sort((a, b) => a.id - b.id)
    .map(({ id, at, data }) => ({ ...data, event: { id, at: new Date(at) } }));
  return hooksAt(versions, session, new Date(session.lastEventAt));
}

test("the inventory has the hooks that the client runs, from every source and every folder", async ({
  world,
}) => {
  const { root, project, claudeDir } = world;
  const { json, hooks, markdown, plugin, run } = tagged(world);
  const succeed = async (program, ...args) => expect((await world.start(program, args).done).code).toBe(0);
  const [app, linked, market] = [join(project, "app"), join(root, "linked"), join(root, "market")];
  await succeed("git", "init");
  await succeed("git", "-c", "user.name=a", "-c", "user.email=a@b", "commit", "--allow-empty", "-m", "Start");
  await succeed("git", "worktree", "add", linked);

  for (const [name, folder] of Object.entries({ root: project, app, linked })) {
    json(join(folder, ".claude/settings.json"), hooks(name));
    json(join(folder, ".claude/settings.local.json"), hooks(`${name}-local`));
    json(join(folder, ".claude/hooks.json"), hooks(`${name}-stray`));
    plugin(join(folder, ".claude/skills/kit"), `${name}-kit`);
  }
  json(join(claudeDir, "settings.json"), {
    ...hooks("user"),
    enabledPlugins: { "unused@skills-dir": false },
  });
  plugin(join(claudeDir, "skills/mine"), "mine");
  plugin(join(claudeDir, "skills/unused"), "unused");
  markdown(join(claudeDir, "skills/deploy/SKILL.md"), "deploy");
  markdown(join(claudeDir, "agents/team/reviewer.md"), "reviewer");
  markdown(join(project, ".claude/commands/ship.md"), "ship");
  markdown(join(market, "listed/skills/tidy/SKILL.md"), "tidy");
  markdown(join(market, "listed/agents/helper.md"), "helper");
  plugin(join(market, "listed"), "listed");
  plugin(join(market, "twin"), "twin");
  json(join(market, ".claude-plugin/marketplace.json"), {
    name: "market",
    owner: { name: "Dev" },
    plugins: [
      { name: "listed", source: "./listed", ...hooks("entry") },
      { name: "twin", source: "./twin" },
    ],
  });
  await succeed(clientProgram(), "plugin", "marketplace", "add", market);
  for (const name of ["listed", "twin"])
    await succeed(clientProgram(), "plugin", "install", `${name}@market`);
  plugin(join(market, "twin"), "twin", "edited");
  await world.install({ version: "2.1.100" });

  const inventory = (folder, options?) => inventoryHooks(claudePaths(world.env), folder, options).hooks;
  const always = (hooks) => running(hooks.filter(({ scope }) => !scope));

  const inLinked = await run({ cwd: linked });
  expect(inLinked.ran).toEqual(expect.arrayContaining(["root-local", "edited", "entry", "mine"]));
  expect(always(inventory(linked))).toEqual(inLinked.ran);
  expect(causes(inventory(linked))).toMatchObject({ "linked-kit": "untrusted", listed: "replaced" });

  json(join(world.home, ".claude.json"), { projects: { [project]: { hasTrustDialogAccepted: true } } });
  plugin(join(root, "many/one"), "one", "one", hooks("manifest"));
  const plugins = [plugin(join(root, "dev"), "twin", "dev"), join(root, "many")];
  const settings = JSON.stringify(hooks("flag"));
  const skills = ["deploy", "ship", "listed:tidy"].map((skill) => tool("Skill", { skill }));
  const inApp = await run({
    cwd: app,
    plugins,
    args: ["--settings", settings, "--agent", "reviewer", "--allowedTools", "Skill"],
    script: [skills, bash("true")],
  });
  const listed = inventory(app, { pluginDirs: plugins, settings });
  expect(running(listed)).toEqual(inApp.ran);
  expect(running(await recorded(world, inApp.id))).toEqual(inApp.ran);
  expect(causes(listed)).toMatchObject({
    root: "other-folder",
    "app-stray": "misplaced",
    helper: "misplaced",
  });
  expect(listed.find(({ scope }) => scope?.name === "deploy")).toMatchObject({ line: 9 });

  // An old client runs the copy that was installed.
  plugin(join(market, "twin"), "twin");
  const old = await run({ cwd: app, version: "2.1.100" });
  expect(always(inventory(app, { clientVersion: "2.1.100" }))).toEqual(old.ran);
});

test("a session keeps the hooks of its own launch and config dir, whatever comes after it", async ({
  world,
}) => {
  const { root, project, claudeDir } = world;
  const { json, hooks, plugin, run } = tagged(world);
  const other = { CLAUDE_CONFIG_DIR: join(root, "work") };
  json(join(claudeDir, "settings.json"), hooks("user"));
  json(join(other.CLAUDE_CONFIG_DIR, "settings.json"), hooks("work"));
  json(join(project, ".claude/settings.json"), hooks("project"));
  await world.install();
  await world.hookscope("install", { env: { ...other, HOOKSCOPE_CLAUDE: clientProgram() } });

  plugin(join(root, "kit"), "kit", "first");
  const settings = JSON.stringify({ ...hooks("flag"), env: { NOTE: "swordfish" } });
  const first = await run({
    plugins: ["../kit"],
    args: ["--settings", settings, "--setting-sources", "user"],
  });
  plugin(join(root, "kit"), "kit", "second");
  const second = await run({ plugins: ["../kit"], env: other });
  rmSync(join(root, "kit"), { recursive: true });
  expect(first.ran).toEqual(["first", "first-after", "flag", "user"]);
  expect(second.ran).toEqual(["project", "second", "second-after", "work"]);
  expect(JSON.stringify([await world.list("events"), await world.list("sessions")])).not.toContain(
    "swordfish",
  );

  json(join(project, ".claude/settings.local.json"), hooks("later"));
  for (const { id, ran } of [first, second]) expect(running(await recorded(world, id))).toEqual(ran);
  await world.hookscope("rebuild");
  expect(running(await recorded(world, first.id))).toEqual(first.ran);

  const reply = hold();
  const bare = await world.claude({ args: ["--bare"], script: [reply] });
  await reply.reached;
  const launches = async () => (await world.list("sessions")).find(({ id }) => id === bare.id)?.launches;
  await expect.poll(launches).toMatchObject([{ bare: true }]);
  expect(running(await recorded(world, bare.id))).toEqual([]);
  reply.release();
});

test("/goal is listed as the Stop hook that it is", async ({ world }) => {
  await world.install();
  const client = await world.claude({
    prompt: "/goal the tests pass",
    script: () => '{"ok":true,"reason":"They do."}',
  });
  await client.done;
  const hooks = (await recorded(world, client.id)).filter(({ ours }) => !ours);
  expect(hooks).toMatchObject([{ name: "/goal", event: "Stop", type: "prompt", prompt: "the tests pass" }]);
});
