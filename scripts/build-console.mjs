// Builds the pages, and makes dist/console of them: a folder that works wherever it is unpacked.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { run } from "./run.mjs";

const target = "dist/console";

run("node_modules/.bin/next", ["build"], { NEXT_TELEMETRY_DISABLED: "1" });

rmSync(target, { recursive: true, force: true });
// Next takes code that reads the user's files for code that may read ours, and copies the whole checkout too.
for (const folder of [".next", "node_modules"]) {
  const filter = (path) => !path.endsWith(".nft.json");
  cpSync(`.next/standalone/${folder}`, `${target}/${folder}`, { recursive: true, filter });
}
cpSync(".next/static", `${target}/.next/static`, { recursive: true });

// The pages are CommonJS, whatever our own manifest says.
writeFileSync(`${target}/package.json`, '{ "private": true }\n');

// Without a configuration here, Next would take one from any folder above.
writeFileSync(
  `${target}/next.config.js`,
  `module.exports = ${readFileSync("cli/console/serving.json", "utf8")}`,
);

// The saved configuration names the folder of the build, which means nothing on another machine.
const manifest = `${target}/.next/required-server-files.json`;
const portable = (_key, value) => (typeof value === "string" ? value.replace(process.cwd(), ".") : value);
writeFileSync(manifest, JSON.stringify(JSON.parse(readFileSync(manifest, "utf8"), portable)));
