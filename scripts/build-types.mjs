// Writes the declarations of an export as one file that needs no other package's.
import { execFileSync } from "node:child_process";
import { readFile, rm, writeFile } from "node:fs/promises";

export async function buildTypes(folder, bundle) {
  const [names, draft] = [["types", "index"], `${bundle}-types`];
  // The public signatures use only each other, so the rest of the source need not be read.
  const flags = ["--ignoreConfig", "--declaration", "--emitDeclarationOnly", "--noCheck", "--noResolve"];
  const sources = names.map((name) => `${folder}/${name}.ts`);
  execFileSync("node_modules/.bin/tsc", [...flags, "--outDir", draft, ...sources], { stdio: "inherit" });

  const parts = await Promise.all(names.map((name) => readFile(`${draft}/${name}.d.ts`, "utf8")));
  const text = parts.join("").replace(/^.* from "\.\/types";\n/gm, "");
  for (const ending of ["d.mts", "d.cts"]) await writeFile(`${bundle}.${ending}`, text);
  await rm(draft, { recursive: true });
}
