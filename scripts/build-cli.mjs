// Bundles what Node runs outside Next: the command, the ingest's threads, the hook, the mod and the exports.
import { chmod, copyFile, readdir, readFile, rm } from "node:fs/promises";
import { build } from "esbuild";
import { buildTypes } from "./build-types.mjs";

/** `import text from "./file?raw"`, as Vite understands it in the unit tests. */
const rawImports = {
  name: "raw-imports",
  setup(bundler) {
    bundler.onResolve({ filter: /\?raw$/ }, async ({ path, kind, resolveDir }) => {
      const file = await bundler.resolve(path.replace(/\?raw$/, ""), { kind, resolveDir });
      return { path: file.path, errors: file.errors, suffix: "?raw" };
    });
    bundler.onLoad({ filter: /\.(sh|sql)$/ }, async ({ path }) => ({
      contents: await readFile(path),
      loader: "text",
    }));
  },
};

/** YAML is seldom needed and slow to load, so it lies beside a bundle until it is first used. */
const lazyYaml = {
  name: "lazy-yaml",
  setup(bundler) {
    bundler.onResolve({ filter: /^yaml$/ }, ({ path }) => ({ path, namespace: "lazy" }));
    bundler.onResolve({ filter: /./, namespace: "lazy" }, ({ path }) => ({ path, external: true }));
    bundler.onLoad({ filter: /./, namespace: "lazy" }, () => ({
      contents: 'export const parseDocument = (...args) => require("./yaml.cjs").parseDocument(...args);',
    }));
  },
};

/** A session waits for the hook to load. */
const refuseZod = {
  name: "refuse-zod",
  setup(bundler) {
    bundler.onResolve({ filter: /^zod$/ }, () => ({ errors: [{ text: "The hook must not import zod." }] }));
  },
};

/** With what CommonJS code takes for granted. */
const asModule = {
  format: "esm",
  banner: {
    js: `import { createRequire } from "node:module";
const require = createRequire(import.meta.url);
const bundleFile = require("node:url").fileURLToPath(import.meta.url);
const bundleFolder = require("node:path").dirname(bundleFile);`,
  },
  define: { __filename: "bundleFile", __dirname: "bundleFolder" },
};

const bundle = (entry, outfile, options) =>
  build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    platform: "node",
    target: "node20",
    format: "cjs",
    // jsonc-parser's CommonJS build hides its imports from bundlers.
    mainFields: ["module", "main"],
    external: ["better-sqlite3"],
    plugins: [rawImports],
    // Names stay, so that a stack trace can be read.
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 200,
    logLevel: "warning",
    ...options,
  });

// The console may now be older than the bundles, so prepare.mjs must not take dist for a whole build.
await rm("dist/built-from", { force: true });

await Promise.all([
  bundle("cli/main.ts", "dist/hookscope.cjs", {
    banner: { js: "#!/usr/bin/env node" },
    plugins: [rawImports, lazyYaml],
  }),
  bundle("cli/console/worker.ts", "dist/worker.cjs"),
  bundle("cli/forward.ts", "dist/forward.cjs"),
  bundle("lib/ingest/reading/thread.ts", "dist/reader.cjs"),
  bundle("hooks/main.ts", "dist/hook.cjs", { plugins: [lazyYaml, refuseZod] }),
  bundle("yaml", "dist/yaml.cjs"),
  // The client reads a mod's source for what it calls, and so may its user. It has no Node.
  bundle("hooks/mod/register.ts", "dist/mod.js", {
    format: "esm",
    platform: "neutral",
    minifySyntax: false,
    minifyWhitespace: false,
  }),
  // Twins: Node 20 cannot require a module, and importing CommonJS has it scan the whole file for exports.
  bundle("hooks/library/index.ts", "dist/library.mjs", asModule),
  bundle("hooks/library/index.ts", "dist/library.cjs"),
  buildTypes("hooks/library", "dist/library"),
  bundle("hooks/test-library/index.ts", "dist/test.mjs", asModule),
  bundle("hooks/test-library/index.ts", "dist/test.cjs"),
  buildTypes("hooks/test-library", "dist/test"),
]);
await chmod("dist/hookscope.cjs", 0o755);

// `hookscope install` makes the hooks' scripts from these.
for (const name of await readdir("hooks")) {
  if (name.endsWith(".sh")) await copyFile(`hooks/${name}`, `dist/${name}`);
}
