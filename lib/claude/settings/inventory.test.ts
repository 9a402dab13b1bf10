import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createSandbox } from "@/e2e/support/sandbox";
import { claudePaths } from "@/lib/claude/paths";
import { inventoryHooks, lintHook } from "./inventory";

const onStop = (hook) => ({ hooks: { Stop: [{ hooks: [hook] }] } });
const check = onStop({ type: "command", command: "./check.sh" });

function setUp() {
  const sandbox = createSandbox();
  onTestFinished(sandbox.remove);
  return {
    ...sandbox,
    json: (path, value) => sandbox.write(path, JSON.stringify(value)),
    hooksIn: (folder, options?) => inventoryHooks(claudePaths(sandbox.env), folder, options).hooks,
  };
}

test("mods and mcp_tool hooks are listed for what they are", () => {
  const { root, project, json, hooksIn } = setUp();
  const lint = onStop({ type: "mcp_tool", server: "lint", tool: "check" });
  json(join(root, "kit/hooks/hooks.json"), { ...lint, modules: ["./register.js"] });
  const hooks = hooksIn(project, { pluginDirs: [join(root, "kit")] });
  expect(hooks).toMatchObject([
    { type: "mcp_tool", name: "kit › lint/check", inEffect: true },
    { type: "mod", name: "kit › mod register", inEffect: true },
  ]);
  expect(hooks.flatMap((hook) => lintHook(hook, { clientVersion: "2.1.358" }))).toEqual([]);
});

test("settings above the start folder are off, outside git too, unless the folder has the same hooks", () => {
  const { project, json, hooksIn } = setUp();
  const own = join(project, "app/.claude/settings.json");
  json(join(project, ".claude/settings.json"), check);
  expect(hooksIn(join(project, "app"))).toMatchObject([{ off: { cause: "other-folder", belongsIn: own } }]);
  json(own, check);
  expect(hooksIn(join(project, "app"))).toMatchObject([{ file: own, inEffect: true }]);
});

test("the user's hooks are listed once, in the home folder and below it", () => {
  const { home, claudeDir, json, hooksIn } = setUp();
  json(join(claudeDir, "settings.json"), check);
  for (const folder of [home, join(home, "notes/old")])
    expect(hooksIn(folder)).toMatchObject([{ source: "user" }]);
});

test("damaged front matter, lists and links cost no other hook", () => {
  const { project, claudeDir, write, json, hooksIn } = setUp();
  write(join(claudeDir, "skills/a/SKILL.md"), "---\nhooks: [*nowhere, {\n---\n");
  write(join(claudeDir, "agents/b.md"), `\uFEFF---\nhooks: ${JSON.stringify(check.hooks)}\n---`);
  write(join(claudeDir, "commands/c.md"), "---\nhooks:\n---\n");
  symlinkSync(".", join(claudeDir, "commands/loop"));
  json(join(claudeDir, "plugins/known_marketplaces.json"), { a: null, b: { installLocation: "/nowhere" } });
  expect(hooksIn(project)).toMatchObject([{ name: "b › check", scope: { kind: "agent", name: "b" } }]);
});
