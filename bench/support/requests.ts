import { createChance } from "./chance";
import { percentile, timed } from "./figures";

const WARM_UP = 10;
const SAMPLES = 200;

const SEARCHES = [
  "r",
  "ca",
  "cart",
  "handler retry",
  "readFileSync",
  "getUserName",
  "src/order",
  "café",
  "zzzqx",
];

interface Known {
  sessionId: string;
  cwd: string;
}

interface Request {
  name: string;
  pathOf(nth: number): string;
  headers?: Record<string, string>;
}

/** Sessions are drawn as they come, so a busy project is asked for often. */
function requestsAbout(sessions: readonly Known[]): Request[] {
  const session = (nth: number) => sessions[(nth * 37) % sessions.length];
  const fixed = (path: string) => ({ name: `\`${path}\``, pathOf: () => path });
  const varied = (path: string, value: (nth: number) => string) => ({
    name: `\`${path}…\``,
    pathOf: (nth: number) => path + encodeURIComponent(value(nth)),
  });
  const pages = [
    ...["/", "/sessions", "/interference", "/loops", "/tasks", "/hooks", "/cleanup"].map(fixed),
    varied("/sessions/", (nth) => session(nth).sessionId),
  ];
  return [
    // What the browser asks for at a click on a link, and at each live refresh.
    ...pages.map(({ name, pathOf }) => ({
      name: `${name}, data`,
      pathOf: (nth: number) => `${pathOf(nth)}?_rsc`,
      headers: { rsc: "1" },
    })),
    ...pages.map(({ name, pathOf }) => ({ name: `${name}, with its HTML`, pathOf })),
    ...["/api/sessions", "/api/findings", "/api/events", "/api/events?kind=Stop"].map(fixed),
    varied("/api/events?session=", (nth) => session(nth).sessionId),
    varied("/api/events?project=", (nth) => session(nth).cwd),
    varied("/api/timeline?session=", (nth) => session(nth).sessionId),
    varied("/api/search?q=", (nth) => SEARCHES[nth % SEARCHES.length]),
  ];
}

/** For each console, the 95th percentile of each kind, from the request to the last byte of its answer. */
export async function latencies(
  consoles: readonly { served; sessions: readonly Known[] }[],
): Promise<Record<string, number>[]> {
  const series = consoles.map(({ served, sessions }) =>
    requestsAbout(sessions).map((request) => ({ ...request, served, times: [] })),
  );
  // Consoles and kinds take turns, so that none alone meets a cold start or a slow minute of the machine.
  // In a fixed order, the same kind would always wait for the garbage that a heavy one leaves.
  const chance = createChance(1);
  for (let nth = 0; nth < WARM_UP + SAMPLES; nth++) {
    for (const { served, pathOf, headers, times } of chance.shuffled(series.flat()))
      times.push(await timed(() => served.load(pathOf(nth), headers)));
  }
  return series.map((kinds) =>
    Object.fromEntries(kinds.map(({ name, times }) => [name, percentile(times.slice(WARM_UP), 0.95)])),
  );
}
