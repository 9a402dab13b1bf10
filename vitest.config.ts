import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
  test: {
    // `npm run fixture`. A test sees none of the real environment.
    provide: { writesFixture: Boolean(process.env.WRITE_FIXTURE) },
    include: ["{app,cli,components,db,docs,domain,hooks,lib,scripts}/**/*.test.ts"],
    setupFiles: ["e2e/support/setup/vitest-setup.ts"],
    tags: [
      {
        name: "slow",
        description: "Drives many processes, waits on real time or is large on purpose.",
        timeout: 300_000,
      },
    ],
    // Importing the product takes longer than most files' tests, so a worker does it once. A test puts back
    // whatever it changes in the process.
    isolate: false,
    maxWorkers: availableParallelism(),
    testTimeout: 60_000,
  },
});
