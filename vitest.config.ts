import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
  test: {
    // `npm run fixture`. A test sees none of the real environment.
    provide: { writesFixture: Boolean(process.env.WRITE_FIXTURE) },
    include: ["{app,cli,components,db,domain,hooks,lib}/**/*.test.ts"],
    setupFiles: ["e2e/support/vitest-setup.ts"],
    testTimeout: 60_000,
  },
});
