import type { NextConfig } from "next";

export default {
  output: "standalone",
  // Left to guess, Next takes the outermost folder that has a lockfile, and nests its output to match.
  outputFileTracingRoot: process.cwd(),
  // Pages borrow the database from `hookscope serve`, and no image is resized, so no native code ships.
  outputFileTracingExcludes: {
    "*": [".cache/**", "node_modules/{@img,sharp,better-sqlite3,typescript,@typescript}/**"],
  },
  // The files that pages read are the user's, and scripts/build-console.mjs ships none of what is traced for them.
  turbopack: {
    rules: { "*.sql": { type: "text" } },
    ignoreIssue: [{ path: "**", title: /^Dynamic filesystem access/ }],
  },
  // Loading every page at the start would delay the first, and hold memory for those that are never opened.
  experimental: { preloadEntriesOnStart: false },
  images: { unoptimized: true },
  // On loopback, compression only costs time and holds streams back.
  compress: false,
  poweredByHeader: false,
  // `npm run check` does this, for the whole project.
  typescript: { ignoreBuildErrors: true },
} satisfies NextConfig;
