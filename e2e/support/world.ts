import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";
import { jsonLines } from "@/lib/testing/process";
import { startSession } from "@/lib/testing/session";
import { createWorld as createBareWorld } from "@/lib/testing/world";
import { playPayload } from "./client/play";
import { CURRENT_CLIENT, clientProgram } from "./client/program";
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
  const world = {
    ...createBareWorld(createSandbox()),

    /** The `hookscope` under test. */
    bin: fileURLToPath(new URL("../../dist/hookscope.cjs", import.meta.url)),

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
    claude: ({ version = CURRENT_CLIENT, ...options } = {}) =>
      startSession(world, { program: clientProgram(version), version }, options),

    play: (payload, options?) => playPayload(world, payload, options),
  };
  return world;
}
