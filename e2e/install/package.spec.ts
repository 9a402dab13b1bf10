import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { clientProgram } from "@/e2e/support/client/program";
import { expect, test } from "@/e2e/support/world";
import { bash } from "@/lib/testing/script";

const checkout = fileURLToPath(new URL("../..", import.meta.url));

/** npm keeps the real environment, for its registry and cache. It runs none of our code. */
const npm = (cwd, ...args) => execFileSync("npm", [...args, "--ignore-scripts"], { cwd, encoding: "utf8" });

function pack(world) {
  const [{ filename, files }] = JSON.parse(npm(checkout, "pack", "--json", "--pack-destination", world.root));
  return { tarball: join(world.root, filename), paths: files.map(({ path }) => path) };
}

test("the tarball holds the whole build, and nothing of the machine that made it", async ({ world }) => {
  const built = readdirSync(join(checkout, "dist"), { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => join(entry.parentPath, entry.name).slice(checkout.length));
  const namesCheckout = (path) =>
    readFileSync(join(checkout, path), "utf8").includes(`"${checkout.slice(0, -1)}`);

  // npm drops symlinks without a word.
  expect(pack(world).paths).toEqual(expect.arrayContaining(built));
  expect(built.filter((path) => path.endsWith(".node") || namesCheckout(path))).toEqual([]);
});

test("installed from the tarball, hookscope records a session and shows it", async ({ world, page }) => {
  const prefix = join(world.home, "node tools");
  const sqlite = "node_modules/better-sqlite3";
  const { version } = JSON.parse(readFileSync(join(checkout, sqlite, "package.json"), "utf8"));
  world.write(join(prefix, "package.json"), "{}");
  npm(prefix, "install", pack(world).tarball, `better-sqlite3@${version}`);
  world.bin = join(prefix, "node_modules", ".bin", "hookscope");

  // This is how npm 12 leaves it, unless it is told to run better-sqlite3's script.
  expect(await world.hookscope("--no-open", "--port", "0")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--allow-scripts=better-sqlite3"),
  });
  // That script may compile for minutes, to make the file that the checkout already has.
  const binary = join(sqlite, "build/Release/better_sqlite3.node");
  cpSync(join(checkout, binary), join(prefix, binary));

  await world.install();
  const session = await world.claude({ prompt: "count the crates", script: [bash("echo 12 crates")] });
  await session.done;

  expect(await world.list("sessions")).toMatchObject([{ id: session.id, project: world.project }]);
  const kinds = (await world.list("events", "--session", session.id)).map(({ kind }) => kind);
  expect(kinds).toEqual(expect.arrayContaining(["session.setup", "PreToolUse", "Stop", "SessionEnd"]));

  for (const [type, loading] of [
    ["module", 'import { openSession } from "hookscope/hooks"'],
    ["commonjs", 'const { openSession } = require("hookscope/hooks")'],
  ]) {
    const script = `${loading}; openSession("${session.id}").emit("loaded", "${type}")`;
    await world.start("node", [`--input-type=${type}`, "-e", script], { cwd: prefix }).done;
  }
  expect(await world.list("events", "--kind", "custom.loaded")).toMatchObject([
    { data: { value: "module" } },
    { data: { value: "commonjs" } },
  ]);

  const script = `
    import { assertEffect, bash, withWorld } from "hookscope/test";
    const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: "echo no >&2; exit 2" }] }] };
    const session = await withWorld({ settings: { hooks } }, (world) => world.run({ script: [bash("ls")] }));
    assertEffect(session.firing("PreToolUse"), "denied", "no");`;
  const options = { cwd: prefix, env: { HOOKSCOPE_CLAUDE: clientProgram() } };
  const tested = await world.start("node", [world.write(join(prefix, "try.mjs"), script)], options).done;
  expect(tested.code, tested.stderr).toBe(0);

  const server = await world.serve();
  const failures = [];
  page.on("response", (response) => response.status() >= 400 && failures.push(response.url()));
  await page.goto(server.url);
  await page.goto(`${server.origin}/sessions/${session.id}`);
  await expect(page.getByText("echo 12 crates").first()).toBeVisible();
  expect(failures).toEqual([]);
});
