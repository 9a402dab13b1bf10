import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "@/e2e/support/world";
import { jsonLines } from "@/lib/testing/process";
import { bash } from "@/lib/testing/script";

const read = (...path) => readFileSync(join(...path), "utf8");
const contentsOf = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => [name, statSync(join(parentPath, name)).mtimeMs]);

/** A copy of the package, which a test may change. */
function copyPackage(world) {
  const [from, root] = [dirname(dirname(world.bin)), join(world.root, "the package")];
  const sqlite = ["package.json", "binding.gyp", "lib", "build/Release/better_sqlite3.node"];
  const parts = [
    ...readdirSync(join(from, "dist")).flatMap((name) => (/\.(c?js|sh)$/.test(name) ? `dist/${name}` : [])),
    ...sqlite.map((part) => `node_modules/better-sqlite3/${part}`),
    ...["bindings", "file-uri-to-path"].map((name) => `node_modules/${name}`),
  ];
  for (const part of parts) cpSync(join(from, part), join(root, part), { recursive: true });
  return { root, run: (...args) => world.start(join(root, "dist/hookscope.cjs"), args).done };
}

/** The environment in which Node runs `code` before any program. */
const preloading = (world, code) => ({
  NODE_OPTIONS: `--require ${world.write(join(world.root, "preload.cjs"), code)}`,
});

test("with a SQLite that does not load, install changes nothing, and it and doctor give the same cure", async ({
  world,
}) => {
  const { root, run } = copyPackage(world);
  await run("install", "--guard");
  const before = contentsOf(world.home);
  world.write(
    join(root, "node_modules/better-sqlite3/build/Release/better_sqlite3.node"),
    "for another Node",
  );

  const { code, stderr } = await run("install", "--no-guard");
  expect(code).toBe(1);
  expect(contentsOf(world.home)).toEqual(before);
  const cure = stderr.trim().split("\n").at(-1).trim();
  expect(cure).toContain(`npm --prefix '${root}/node_modules/better-sqlite3' run install`);
  expect((await run("sessions")).stderr).toContain(cure);

  const problems = jsonLines((await run("doctor", "--json")).stdout).flatMap(({ problems }) => problems);
  expect(problems).toMatchObject([{ code: "database", fix: { command: `${cure} && hookscope install` } }]);
});

test("any command refreshes hooks whose content differs, whatever the version says", async ({ world }) => {
  const scripts = join(world.claudeDir, "hookscope");
  await world.install({ args: ["--tap"] });
  const { root, run } = copyPackage(world);
  appendFileSync(join(root, "dist/hook.cjs"), "// mended\n");
  for (const name of ["record.sh", "tap.sh"]) appendFileSync(join(root, "dist", name), "# mended\n");

  expect(await run("sessions")).toMatchObject({ code: 0 });
  for (const name of ["dist/hook.cjs", "record.sh", "tap.sh"])
    expect(read(scripts, name)).toMatch(/ mended\n$/);
  const session = await world.claude({ script: [bash("echo $((1 + 1))")] });
  await session.done;
  expect(session.requests.at(-1).toolResults).toMatchObject([{ text: "2" }]);
  expect(await world.list("events", "--kind", "PostToolUse")).toHaveLength(1);
});

test("native Windows is refused before anything is written", async ({ world }) => {
  const env = preloading(world, 'Object.defineProperty(process, "platform", { value: "win32" });');
  for (const command of ["install", "doctor", "sessions"]) {
    expect(await world.hookscope(command, { env })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("WSL"),
    });
  }
  expect(contentsOf(world.home)).toEqual([]);
});

test("a second user gets a private folder beside the first user's", async ({ world }) => {
  const shared = world.env.HOOKSCOPE_SESSIONS_DIR;
  const [id, uid] = [randomUUID(), process.getuid() + 1];
  mkdirSync(shared, { mode: 0o700 });
  // To this process, what it makes is the second user's, and the shared folder someone else's.
  const env = preloading(
    world,
    `const fs = require("node:fs"), { lstatSync } = fs;
    process.getuid = () => ${uid};
    fs.lstatSync = (path, options) => {
      const stats = lstatSync(path, options);
      return stats && path !== ${JSON.stringify(shared)} ? Object.assign(stats, { uid: ${uid} }) : stats;
    };`,
  );
  const script = `console.log(require("${dirname(world.bin)}/library.cjs").openSession("${id}").folder())`;
  const folder = async (env) => (await world.start("node", ["-e", script], { env }).done).stdout.trim();

  expect((await world.hookscope("install", { env })).stderr).not.toContain("no folder");
  expect(await folder(env)).toBe(`${shared}-${uid}/${id}`);
  expect(statSync(`${shared}-${uid}`).mode & 0o777).toBe(0o700);
  expect(await folder({})).toBe(`${shared}/${id}`);
  rmSync(shared, { recursive: true });
  expect(await folder(env)).toBe(`${shared}-${uid}/${id}`);
});

test("in the client's sandbox, our commands name the setting that makes them work", async ({ world }) => {
  const canSandbox = spawnSync("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "socat", "-V"]).status === 0;
  test.skip(process.platform === "linux" && !canSandbox, "It takes bubblewrap, socat and user namespaces.");
  const settings = join(world.project, ".claude", "settings.json");
  const commands = [
    `${world.bin} emit boxed`,
    `${world.bin} task add --subject boxed`,
    'touch "$CLAUDE_SESSION_DIR/x"',
  ];
  async function tryCommands(sandbox) {
    world.write(settings, JSON.stringify({ sandbox: { enabled: true, ...sandbox } }));
    const session = await world.claude({ script: commands.map(bash) });
    await session.done;
    const doctor = jsonLines((await world.hookscope("doctor", "--json")).stdout);
    const results = session.requests.flatMap(({ toolResults }) => toolResults);
    return { id: session.id, results, problems: doctor.find(({ check }) => check === "sandbox").problems };
  }
  await world.install();

  const denied = await tryCommands({});
  const [advice, folders] = /Add (\[.*\]) to sandbox\.filesystem\.allowWrite/.exec(denied.results[0].text);
  expect(denied.results[1].text).toContain(advice);
  expect(denied.problems[0].fix.detail).toContain(advice);
  expect((await world.hookscope("install", "--dry-run")).stderr).toContain(advice);

  const allowed = await tryCommands({ filesystem: { allowWrite: JSON.parse(folders) } });
  expect([allowed.results.map(({ isError }) => isError), allowed.problems]).toEqual([
    [false, false, false],
    [],
  ]);
  expect(await world.list("events", "--kind", "custom.boxed")).toMatchObject([{ sessionId: allowed.id }]);
});
