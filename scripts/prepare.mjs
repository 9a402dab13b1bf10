// Makes a checkout runnable, doing only what is out of date. With --force it builds in any case, and with
// --no-build it only installs. It runs before anything is installed, so it imports only Node's own modules.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "./run.mjs";

const SOURCE_FOLDERS = ["app", "cli", "components", "db", "domain", "hooks", "lib", "scripts"];
const SOURCE_FILES = [
  "instrumentation.ts",
  "next.config.ts",
  "package.json",
  "package-lock.json",
  "postcss.config.mjs",
  "tsconfig.json",
];
const STAMP = "dist/built-from";

const readJson = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined);

function isInstalled() {
  const installed = readJson("node_modules/.package-lock.json")?.packages ?? {};
  return Object.entries(readJson("package-lock.json").packages).every(
    ([path, { version, optional }]) => path === "" || optional || installed[path]?.version === version,
  );
}

/** By content, since a checkout or a copy changes every modification time. */
function fingerprint() {
  const files = SOURCE_FOLDERS.filter(existsSync)
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => !path.endsWith(".test.ts") && statSync(path, { throwIfNoEntry: false })?.isFile());
  const hash = createHash("sha256");
  for (const path of [...SOURCE_FILES, ...files.sort()]) hash.update(`${path}\0`).update(readFileSync(path));
  return hash.digest("hex");
}

// npm runs this script again at the end of the install below.
if (process.env.HOOKSCOPE_PREPARING) process.exit(0);

// npm would link its temporary clone into the global folder, delete the clone, and fail with a bare ENOENT.
const { _PACOTE_NO_PREPARE_: fromGit, npm_config_global, npm_config_install_links } = process.env;
if (fromGit && npm_config_global === "true" && npm_config_install_links !== "true") {
  console.error("To install hookscope globally from a git URL, add --install-links.");
  process.exit(1);
}

if (!isInstalled()) {
  console.error("Installing dependencies…");
  // `npm install --global <git URL>` hands its settings down to us, and installs nothing to build with.
  const here = ["--global=false", "--location=project", "--dry-run=false"];
  run("npm", ["ci", "--include=dev", "--no-audit", "--no-fund", ...here], { HOOKSCOPE_PREPARING: "1" });
}

if (process.argv.includes("--no-build")) process.exit(0);

const sources = fingerprint();
if (process.argv.includes("--force") || !existsSync(STAMP) || readFileSync(STAMP, "utf8") !== sources) {
  console.error("Building hookscope…");
  run(process.execPath, ["scripts/build-cli.mjs"]);
  run(process.execPath, ["scripts/build-console.mjs"]);
  writeFileSync(STAMP, sources);
}
