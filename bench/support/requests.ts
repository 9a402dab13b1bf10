import { percentile, timed } from "./figures";

const WARM_UP = 10;
const SAMPLES = 60;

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

/** For each kind of request, its nth. Sessions are drawn as they come, so a busy project is asked for often. */
export function requestsAbout(sessions: readonly Known[]): Record<string, (nth: number) => string> {
  const session = (nth: number) => sessions[(nth * 37) % sessions.length];
  const fixed = ["/", "/sessions", "/interference", "/loops", "/tasks", "/hooks", "/cleanup"];
  const lists = ["/api/sessions", "/api/findings", "/api/events", "/api/events?kind=Stop"];
  return {
    ...Object.fromEntries([...fixed, ...lists].map((path) => [path, () => path])),
    "/sessions/[id]": (nth) => `/sessions/${session(nth).sessionId}`,
    "/api/timeline": (nth) => `/api/timeline?session=${session(nth).sessionId}`,
    "/api/events?session=": (nth) => `/api/events?session=${session(nth).sessionId}`,
    "/api/events?project=": (nth) => `/api/events?project=${encodeURIComponent(session(nth).cwd)}`,
    "/api/search": (nth) => `/api/search?q=${encodeURIComponent(SEARCHES[nth % SEARCHES.length])}`,
  };
}

/** The 95th percentile of each kind, from the request to the last byte of its answer. */
export async function latencies(served, sessions: readonly Known[]): Promise<Record<string, number>> {
  const kinds = Object.entries(requestsAbout(sessions)).map(([name, pathOf]) => ({
    name,
    pathOf,
    times: [],
  }));
  // They take turns, so that no kind alone meets a cold console or a busy moment.
  for (let nth = 0; nth < WARM_UP + SAMPLES; nth++)
    for (const { pathOf, times } of kinds) times.push(await timed(() => served.load(pathOf(nth))));
  return Object.fromEntries(kinds.map(({ name, times }) => [name, percentile(times.slice(WARM_UP), 0.95)]));
}
