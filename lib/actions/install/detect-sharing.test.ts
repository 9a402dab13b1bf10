// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the variables of dev containers and compose.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createSandbox } from "@/e2e/support/sandbox";
import { claudePaths } from "@/lib/claude/paths";
import { settingsFile } from "@/lib/claude/settings/edit";
import { signOfSharing } from "./detect-sharing";

/** Where a project with these files has the settings mounted out of the tap's reach. */
function mountedAt(files, { scope = "user", from = "" } = {}) {
  const { env, project, home, root, write, remove } = createSandbox();
  onTestFinished(remove);
  symlinkSync(home, join(root, "link"));
  for (const [name, text] of Object.entries(files)) write(join(project, name), text);
  const claude = claudePaths(env);
  const target = { file: settingsFile(claude, scope, project), scope, project: join(project, from) };
  const sign = signOfSharing(target, join(claude.scripts, "tap.sh"), env);
  return sign && /mounted at (.*) by /.exec(sign)[1];
}

const devcontainer = (config) => ({ ".devcontainer/devcontainer.json": JSON.stringify(config) });
const service = (volume) => `services:\n  db:\n  app:\n    volumes:\n      - /cache\n      - ${volume}\n`;
const compose = (volume) => ({ "compose.yaml": service(volume) });
const BIND = "source=${localEnv:HOME}/.claude,target=/c/.claude,type=bind";

test.each([
  devcontainer({ mounts: [BIND] }),
  devcontainer({
    mounts: ["type=bind, src=${env:HOME}${localEnv:USERPROFILE}/.claude/, dst=/c/.claude/,readonly"],
  }),
  devcontainer({ mounts: ['"source=${localEnv:NO:~}",destination=/c'] }),
  devcontainer({ mounts: [7, { type: "bind", source: "${localEnv:HOME}", target: "/c" }] }),
  devcontainer({
    mounts: ["source=${localWorkspaceFolder}/../link,target=${containerWorkspaceFolder}"],
    workspaceFolder: "/c",
  }),
  devcontainer({ runArgs: ["--init", "-v", "${localEnv:HOME}/.claude:/c/.claude:cached"] }),
  devcontainer({ runArgs: ["--volume=~/.claude/settings.json:/c/.claude/settings.json:ro"] }),
  devcontainer({ runArgs: ["-v $HOME:/c"] }),
  devcontainer({ runArgs: ["--mount", BIND] }),
  devcontainer({ workspaceMount: "source=${localEnv:HOME},target=/c,type=bind" }),
  { ".devcontainer.json": `\uFEFF// Ours\r\n{ "mounts": [ /* login */ "${BIND}", ], }\r\n` },
  { ".devcontainer/python/devcontainer.json": JSON.stringify({ mounts: [BIND] }) },
  {
    ...devcontainer({ dockerComposeFile: ["../base.yml", "../deep/er/dev.yml"] }),
    "deep/er/dev.yml": service("../link:/c"),
  },
  compose("~/.claude:/c/.claude"),
  compose('"${HOME}/.claude:/c/.claude:ro"'),
  compose("$HOME:/c"),
  compose("${CLAUDE_CONFIG_DIR:-${HOME}/.claude}:/c/.claude"),
  compose("${HOME:?set it}:/c"),
  compose("type: bind\n        source: ~/.claude\n        target: /c/.claude"),
  { ...compose("${MINE}:/c/.claude"), ".env": '# ours\r\nMINE="${HOME}/.claude" # login\r\n' },
  {
    "docker-compose.override.yml": "\uFEFFservices:\r\n  app:\r\n    volumes: !override\r\n      - ~:/c\r\n",
  },
  { ".devcontainer/docker-compose.yml": "x-a: &a\n  volumes: ['~:/c']\nservices:\n  app:\n    <<: *a\n" },
  {
    "compose.yml": `${service("mine:/c")}volumes:\n  other:\n  mine:\n    driver_opts: { o: bind, device: $HOME }\n`,
  },
  { "compose.yml": "include: [compose.yml, { path: ops/dev.yml }]", "ops/dev.yml": service("../../link:/c") },
  {
    "compose.yml": "services: { app: { extends: { file: a.yml, service: app } } }",
    "a.yml": service("~:/c"),
  },
])("the user's settings are mounted elsewhere by %j", (files) => {
  expect(mountedAt(files)).toBe("/c/.claude/settings.json");
});

test.each([
  {},
  devcontainer({ image: "node" }),
  devcontainer({ mounts: ["source=claude-${devcontainerId},target=/c/.claude,type=volume"] }),
  devcontainer({ mounts: ["source=${localEnv:HOME}/.claude,target=${localEnv:HOME}/.claude,type=bind"] }),
  devcontainer({ mounts: [BIND, "source=${localEnv:HOME},target=${localEnv:HOME},type=bind"] }),
  devcontainer({
    runArgs: ["-v", "~/.claude.json:/c/.claude.json", "-v", "~/.claude/skills:/s", "-v", "~/.cl:/c"],
  }),
  { ".devcontainer.json": `{\n// "mounts": ["${BIND}"]\n}` },
  compose("claude:/c/.claude # ~/.claude:/c/.claude"),
  compose("$HOME:$HOME"),
  compose("$$HOME:/c"),
  { "compose.yaml": "services: [*nowhere", ".devcontainer.json": "[" },
])("they are not by %j", (files) => {
  expect(mountedAt(files)).toBeUndefined();
});

test("the project's own folder is a mount too, written or implied", () => {
  const local = { scope: "local" };
  expect(mountedAt(devcontainer({}), local)).toBe("/workspaces/shop/.claude/settings.local.json");
  expect(mountedAt(compose(".:/app"), local)).toBe("/app/.claude/settings.local.json");
  expect(mountedAt(compose("./src:/app"), local)).toBeUndefined();
});

test("a subfolder has the containers of its work tree", () => {
  expect(mountedAt({ ...compose("~:/c"), ".git/HEAD": "", "web/a": "" }, { from: "web" })).toBeDefined();
});

test("inside the container, the settings that came from the host are shared too", () => {
  const { env, project, claudeDir, write, remove } = createSandbox();
  onTestFinished(remove);
  write(
    join(project, ".devcontainer.json"),
    JSON.stringify({ mounts: [`source=\${localEnv:HOME}/.claude,target=${claudeDir}`] }),
  );
  const target = { file: join(claudeDir, "settings.json"), scope: "user", project };
  const signWith = (more) => signOfSharing(target, join(claudeDir, "hookscope/tap.sh"), { ...env, ...more });
  expect([signWith({}), signWith({ REMOTE_CONTAINERS: "true" })]).toEqual([
    undefined,
    expect.stringContaining("from the host"),
  ]);
});
