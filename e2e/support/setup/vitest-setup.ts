import fc from "fast-check";
import { afterAll } from "vitest";
import { createSandbox } from "@/e2e/support/sandbox";

fc.configureGlobal({ seed: 4747 });

// Code that falls back on process.env must land in a sandbox too.
const sandbox = createSandbox();
for (const name of Object.keys(process.env)) {
  if (!/^(VITEST|NODE_|HOOKSCOPE_TEST_)/.test(name)) delete process.env[name];
}
Object.assign(process.env, sandbox.env);
afterAll(sandbox.remove);
