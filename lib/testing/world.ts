import { type ProcessOptions, startProcess } from "./process";
import type { Sandbox } from "./sandbox";

export type World = ReturnType<typeof createWorld>;

/** A sandbox, and what runs in it until `close`. */
export function createWorld(sandbox: Sandbox) {
  const endings: (() => unknown)[] = [sandbox.remove];

  /** Runs `ending` at `close`, before those that were deferred earlier. */
  const defer = (ending: () => unknown) => void endings.push(ending);

  return {
    ...sandbox,
    defer,

    start(program: string, args: string[] = [], { env, cwd = sandbox.project, input }: ProcessOptions = {}) {
      const started = startProcess(program, args, { env: { ...sandbox.env, ...env }, cwd, input });
      defer(started.end);
      return started;
    },

    async close(): Promise<void> {
      for (const ending of endings.splice(0).reverse()) await ending();
    },
  };
}
