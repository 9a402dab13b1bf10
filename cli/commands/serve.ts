import { Command, InvalidArgumentError } from "commander";
import { DEFAULT_PORT, originOf, signInUrl } from "@/cli/console/address";
import { openBrowser } from "@/cli/console/browser";
import { runningConsole } from "@/cli/console/running";
import { startConsole } from "@/cli/console/server";
import { consoleToken } from "@/cli/console/token";
import { say } from "@/cli/output";
import { Refusal } from "@/domain/errors";
import { type Places, placesOf } from "@/lib/runtime/context";

export interface ServeOptions {
  port?: number;
  open: boolean;
}

export const withConsoleOptions = (command: Command) =>
  command
    .option(
      "--port <number>",
      `listen here; 0 is any (default: ${DEFAULT_PORT}, or the next free)`,
      parsePort,
    )
    .option("--no-open", "do not open the browser");

export const serveCommand = withConsoleOptions(new Command("serve"))
  .description("start the console (the default command)")
  .action(async ({ port, open }: ServeOptions) => {
    // A copy, since Next adds its own variables to the real one.
    const places = placesOf({ ...process.env });

    const running = runningConsole(places.home);
    if (running && (port ?? running.port) === running.port) {
      const url = await urlOfRunning(places, running);
      say(`hookscope is already running at ${url}`);
      if (open) openBrowser(url);
      return;
    }

    const interrupted = interruption();
    const { url, stop } = await startConsole(places.env, { port });
    say(`hookscope is running at ${url}`);
    if (open) openBrowser(url);

    await interrupted;
    await stop();
    // Timers of pages that were cut off must not keep the process.
    process.exit(0);
  });

/** With commander's own default command, a mistyped command would be taken for an argument of this one. */
export function serveByDefault(args: string[]): string[] {
  const flag = args[0]?.split("=")[0];
  const implied = flag === undefined || serveCommand.options.some(({ long }) => long === flag);
  return implied ? [serveCommand.name(), ...args] : args;
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError("A port is a whole number from 0 to 65535.");
}

export const interruption = () =>
  new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, resolve);
  });

/** The URL is tried before it is printed, since that console may have been given another token. */
async function urlOfRunning(places: Places, { pid, port }: { pid: number; port: number }): Promise<string> {
  const url = signInUrl({ port, token: consoleToken(places) });
  const answer = await fetch(url, {
    method: "HEAD",
    redirect: "manual",
    signal: AbortSignal.timeout(10_000),
  }).catch(() => undefined);
  if (answer?.headers.has("set-cookie")) return url;
  const fault = answer ? "has another token" : "does not answer";
  throw new Refusal(
    `The console at ${originOf(port)} (process ${pid}) ${fault}. Stop it, or start a second one with --port.`,
  );
}
