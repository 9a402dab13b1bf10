import { createServer } from "node:http";
import { warn } from "@/cli/output";
import { explain } from "@/db/faults";
import { messageOf } from "@/domain/errors";
import { createLeftoverList } from "@/lib/actions/cleanup/leftovers/list";
import type { Env } from "@/lib/platform/env";
import { provideConsoleHost } from "@/lib/runtime/console-host";
import { placesOf } from "@/lib/runtime/context";
import { signInUrl } from "./address";
import { keepOpen } from "./database";
import { startIngestThread } from "./ingest-thread";
import { listen } from "./listen";
import { loadPages, type Pages } from "./pages";
import { respond, respondToUpgrade } from "./respond";
import { announceConsole } from "./running";
import { keepSweeping } from "./sweep";
import { consoleToken } from "./token";

export interface StartedConsole {
  url: string;
  stop(): Promise<void>;
}

export interface ConsoleOptions {
  port?: number;
  /** Serves the pages from the source in this folder, with hot reload, and not from the build. */
  checkout?: string;
}

/** Starts the console on the world that `env` describes. A process can host one. */
export async function startConsole(env: Env, { port, checkout }: ConsoleOptions): Promise<StartedConsole> {
  const places = placesOf(env);
  // First, so that a database that cannot be opened is one clear error and not a failure of every page.
  const database = keepOpen(places.home);
  const token = consoleToken(places);

  const server = createServer();
  const address = { port: await listen(server, port), token };
  const ingest = startIngestThread(env);
  const context = {
    ...places,
    ...ingest,
    get db() {
      return database.current();
    },
  };
  const stopSweeping = keepSweeping(context);
  const noteFailure = (error: unknown) => void explain(error, places.home.database);
  provideConsoleHost(Object.assign(context, { leftoverList: createLeftoverList(context), noteFailure }));

  const pages = loadPages(address.port, checkout).then(
    ({ handle, upgrade }): Pages => ({
      upgrade,
      async handle(request, response) {
        await ingest.catchUp();
        return handle(request, response);
      },
    }),
  );
  server.on("upgrade", (request, socket, head) =>
    respondToUpgrade(request, socket, head, address, pages).catch(() => socket.destroy()),
  );
  server.on("request", (request, response) =>
    respond(request, response, address, pages, database.fault).catch((error: unknown) => {
      warn(`hookscope: ${messageOf(error)}`);
      response.destroy();
    }),
  );

  const withdraw = announceConsole(places, address);
  async function stop() {
    withdraw();
    stopSweeping();
    server.close();
    // An event stream never ends by itself.
    server.closeAllConnections();
    await ingest.stop();
  }

  try {
    await pages;
  } catch (error) {
    await stop();
    throw error;
  }
  return { url: signInUrl(address), stop };
}
