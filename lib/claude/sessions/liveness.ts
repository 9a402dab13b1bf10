import { join } from "node:path";
import * as z from "zod";
import { loose } from "@/domain/events/payload";
import type { ProcessIdentity } from "@/domain/sessions/process";
import type { SessionStatus } from "@/domain/sessions/session";
import { parseJson } from "@/domain/text/json";
import { type ClaudePaths, claudePaths, isUuid } from "@/lib/claude/paths";
import { entriesOf, textOf } from "@/lib/platform/files";
import {
  environmentOf,
  isLinux,
  isVisible,
  type Machine,
  type RunningProcess,
  readProcess,
  thisMachine,
} from "@/lib/platform/processes";
import { runningClients } from "./clients";

export interface RecordedSession {
  id: string;
  lastEventAt: Date;
  /** It sent SessionEnd, and nothing since. */
  closed?: boolean;
  processes?: readonly (ProcessIdentity & { released: boolean })[];
}

/** One look at the machine's processes. */
export interface Survey {
  /** Running clients that say which session they hold. */
  registered: readonly (ProcessIdentity & { sessionId: string })[];
  /** Sessions that a client in another container, or on another host, says it holds. */
  heldElsewhere: ReadonlySet<string>;
  /** Running clients of which nobody knows what they hold. */
  unidentified(): readonly Pick<RunningProcess, "startedAt" | "args">[];
  stateOf(process: ProcessIdentity): "running" | "gone" | "invisible";
}

export function statusOf(session: RecordedSession, survey: Survey): SessionStatus {
  const { id, processes = [] } = session;
  if (survey.registered.some((client) => client.sessionId === id)) return "live";

  const movedOn = ({ pid, start }: ProcessIdentity) =>
    survey.registered.some((client) => client.pid === pid && client.start === start);
  const holders = processes.filter((process) => !process.released && !movedOn(process));
  const states = holders.map(survey.stateOf);
  if (states.includes("running")) return "live";
  if (states.includes("invisible") || survey.heldElsewhere.has(id)) return "unknown";

  const accountedFor = session.closed || processes.length > 0;
  const mayHold = ({ startedAt, args }: Pick<RunningProcess, "startedAt" | "args">) =>
    args.some((arg) => arg.endsWith(id)) ||
    (!accountedFor && (startedAt <= session.lastEventAt || resumesUnnamedSession(args)));
  if (survey.unidentified().some(mayHold)) return "unknown";
  return holders.length > 0 && !session.closed ? "dead" : "ended";
}

const resumesUnnamedSession = (args: readonly string[]) =>
  args.some(
    (arg, index) =>
      ["-c", "--continue"].includes(arg) ||
      (["-r", "--resume"].includes(arg) && !isUuid(args[index + 1] ?? "")),
  );

const registrationSchema = z.object({
  pid: z.number(),
  sessionId: z.string(),
  procStart: loose(z.string()),
  pidDomain: loose(z.string()),
});

/** A registration's `pidDomain` is its client's platform and, on Linux, its pid namespace. */
const isOwnPidDomain = (pidDomain: string, here: Machine): boolean =>
  isLinux() ? pidDomain.endsWith(here.namespace) : /^(darwin|macos|$)/.test(pidDomain);

const registrationsIn = ({ registry }: ClaudePaths) =>
  entriesOf(registry)
    .filter(({ name }) => /^\d+\.json$/.test(name))
    .flatMap(
      ({ name }) =>
        registrationSchema.safeParse(parseJson(textOf(join(registry, name)) ?? "").value).data ?? [],
    );

/** The clients of one config dir or several. `recorded` says whether our hooks have seen what a process holds. */
export function surveyClients(
  claude: ClaudePaths | readonly ClaudePaths[],
  recorded = (_: RunningProcess) => false,
): Survey {
  const here = thisMachine();
  const dirs = [claude].flat();
  const registrations = dirs.flatMap(registrationsIn);

  const isElsewhere = ({ pidDomain }: z.infer<typeof registrationSchema>) =>
    pidDomain !== undefined && !isOwnPidDomain(pidDomain, here);
  const registered = registrations.flatMap((registration) => {
    const { pid, sessionId, procStart } = registration;
    const process = isElsewhere(registration) ? undefined : readProcess(pid);
    // A registration outlives SIGKILL, and its pid may since have gone to another process.
    const reused = procStart !== undefined && /^\d+$/.test(procStart) && procStart !== process?.start;
    return process && !reused ? [{ pid, start: process.start, ...here, sessionId }] : [];
  });

  let unidentified: RunningProcess[] | undefined;
  return {
    registered,
    heldElsewhere: new Set(registrations.filter(isElsewhere).map(({ sessionId }) => sessionId)),
    unidentified: () =>
      (unidentified ??= runningClients().filter(
        (client) =>
          !registered.some(({ pid }) => pid === client.pid) && !recorded(client) && sharesFiles(client, dirs),
      )),
    stateOf({ pid, start, ...there }) {
      if (!isVisible(there, here)) return "invisible";
      return readProcess(pid)?.start === start ? "running" : "gone";
    },
  };
}

/** A client with other settings and other session folders can hold none of these sessions. */
function sharesFiles({ pid }: RunningProcess, dirs: readonly ClaudePaths[]): boolean {
  const env = environmentOf(pid);
  const theirs = env && claudePaths(env);
  return (
    !theirs ||
    dirs.some((ours) => theirs.config === ours.config || theirs.sessionFolders === ours.sessionFolders)
  );
}
