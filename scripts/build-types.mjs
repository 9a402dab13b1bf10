// Writes the declarations of `hookscope/hooks` as one file that needs no other package's.
import { execFileSync } from "node:child_process";
import { readFile, rm, writeFile } from "node:fs/promises";

export async function buildTypes(outfiles) {
  const [names, draft] = [["types", "index"], "dist/types"];
  // The public signatures use only each other, so the rest of the source need not be read.
  const flags = ["--ignoreConfig", "--declaration", "--emitDeclarationOnly", "--noCheck", "--noResolve"];
  const sources = names.map((name) => `hooks/library/${name}.ts`);
  execFileSync("node_modules/.bin/tsc", [...flags, "--outDir", draft, ...sources], { stdio: "inherit" });

  const parts = await Promise.all(names.map((name) => readFile(`${draft}/${name}.d.ts`, "utf8")));
  const text = parts.join("").replace(/^.* from "\.\/types";\n/gm, "");
  for (const outfile of outfiles) await writeFile(outfile, text);
  await rm(draft, { recursive: true });
}
