import type { NextConfig } from "next";
import serving from "./cli/console/serving.json" with { type: "json" };

export default {
  // What a running console needs too. On loopback, compression only costs time and holds streams back; loading
  // every page at the start would delay the first.
  ...serving,
  output: "standalone",
  // Left to guess, Next takes the outermost folder that has a lockfile, and nests its output to match.
  outputFileTracingRoot: process.cwd(),
  // Pages borrow the database from `hookscope serve`, and no image is resized, so no native code ships.
  outputFileTracingExcludes: {
    "*": [".cache/**", "node_modules/{@img,sharp,better-sqlite3,typescript,@typescript}/**"],
  },
  // A custom server looks for these as it starts, and Next traces only what its own server needs.
  outputFileTracingIncludes: { "/": ["node_modules/next/**/{webpack,@babel/runtime}/*.{js,json}"] },
  // The files that pages read are the user's, and scripts/build-console.mjs ships none of what is traced for them.
  turbopack: {
    rules: { "*.sql": { type: "text" } },
    ignoreIssue: [{ path: "**", title: /^Dynamic filesystem access/ }],
  },
  // `npm run check` does this, for the whole project.
  typescript: { ignoreBuildErrors: true },
} satisfies NextConfig;
