import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";
import { playPayload } from "./client/play";
import { clientProgram } from "./client/program";
import { startSession } from "./client/session";
import { jsonLines, startProcess } from "./processes";
import { createSandbox } from "./sandbox";

export { expect };

/** Each test gets a world: a sandbox, and the ways to run hookscope and the real client inside it. */
export const test = base.extend<{ world: ReturnType<typeof createWorld> }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern.
  world: async ({}, use) => {
    const world = createWorld();
    await use(world);
    await world.close();
  },
});

/** The last argument of a command may be `{ env, cwd, input }`. */
const splitOptions = (args) =>
  typeof args.at(-1) === "object" ? [args.slice(0, -1), args.at(-1)] : [args, {}];

export function createWorld() {
  const sandbox = createSandbox();
  const endings = [sandbox.remove];

  const world = {
    ...sandbox,

    /** The `hookscope` under test. */
    bin: fileURLToPath(new URL("../../dist/hookscope.cjs", import.meta.url)),

    /** Runs `ending` when the test is over, before those that were deferred earlier. */
    defer: (ending) => void endings.push(ending),

    /** Starts any program in the sandbox. It ends with the test. */
    start(program, args = [], { env = {}, cwd = sandbox.project, input = "" } = {}) {
      const started = startProcess(program, args, { env: { ...sandbox.env, ...env }, cwd, input });
      world.defer(started.end);
      return started;
    },

    /** Runs a command to its end: `{ code, stdout, stderr }`. */
    hookscope: (...args) => world.start(world.bin, ...splitOptions(args)).done,

    /** The rows of a list command, which must succeed. */
    async list(command, ...args) {
      const { code, stdout, stderr } = await world.hookscope(command, "--json", ...args);
      expect(code, stderr).toBe(0);
      return jsonLines(stdout);
    },

    /** Installs the hooks for a version of the client. */
    async install({ version = undefined, args = [] } = {}) {
      const env = { HOOKSCOPE_CLAUDE: clientProgram(version) };
      const { code, stderr } = await world.hookscope("install", ...args, { env });
      expect(code, stderr).toBe(0);
    },

    /** Starts the console. `url` signs a browser in; `fetch` takes a path and sends the token. */
    async serve({ args = ["serve", "--port", "0", "--no-open"], ...options } = {}) {
      const server = world.start(world.bin, args, options);
      const [url] = await server.printed(/http:\/\/\S+(?=\n)/);
      const { origin, port, searchParams } = new URL(url);
      const token = searchParams.get("token");
      const get = (path, init = {}) =>
        fetch(origin + path, { ...init, headers: { authorization: `Bearer ${token}`, ...init.headers } });
      return { ...server, url, origin, port: Number(port), token, fetch: get };
    },

    /** Resolves once the client has started. Its `done` resolves when it has exited. */
    claude: (options?) => startSession(world, options),

    play: (payload, options?) => playPayload(world, payload, options),

    async close() {
      for (const ending of endings.toReversed()) await ending();
    },
  };
  return world;
}
