import { spawnSync } from "node:child_process";

/** Runs a step to its end. It has explained its own failure, so that ends this script without more words. */
export function run(command, args, env = {}) {
  // Standard output is left to the command that the step prepares for, such as `npm pack --json`.
  const { status, error } = spawnSync(command, args, {
    stdio: ["ignore", process.stderr, process.stderr],
    env: { ...process.env, ...env },
  });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}
