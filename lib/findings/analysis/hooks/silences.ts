import type { EventOf } from "@/domain/events/event";
import type { History } from "@/domain/findings/history";
import { isRecorderEntry } from "@/domain/hooks/hook";
import { hooksAt } from "@/domain/hooks/settings";
import { plural, shortId } from "@/domain/text/format";
import { shellQuote } from "@/domain/text/shell";
import type { Draft } from "@/lib/findings/rule";

type Silence = EventOf<"recording.silence">;

const MAX_SILENCES = 50;

const accounts: Record<Silence["data"]["evidence"], (file: string) => string> = {
  launch: (file) =>
    `It was not started to run without them, so the other hooks of ${file} may not be running either.`,
  ran: () =>
    "The client did start them, so they cannot run or cannot write, or they record into another data folder.",
  untried: (file) =>
    `None has fired since ${file} last changed, and the client could not be asked about it. Unless the session ` +
    "was started with --bare or --setting-sources, the client rejects a value there, and runs no hook of that file.",
};

/** The sessions that went on with none of our hooks firing, for no reason that the settings show. */
export function unexplainedSilence(history: History): Draft[] {
  const silences = history.events(["recording.silence"], { latest: MAX_SILENCES }).flatMap((silence) => {
    const heardAt = heardAgainAt(history, silence);
    return isExplained(history, silence, heardAt) ? [] : { ...silence, heardAt };
  });
  const last = silences.at(-1);
  if (!last) return [];

  const { file, evidence } = last.data;
  const sessionId = last.sessionId ?? "";
  const others = silences.length > 1 ? `, as happened ${plural(silences.length - 1, "time")} before` : "";
  const text = `Session ${shortId(sessionId)} went on while hookscope's hooks in ${file} sent nothing${others}.`;
  const project = history.session(sessionId)?.project ?? history.worktree;
  return [
    {
      identity: "silence",
      open: !last.heardAt,
      severity: evidence === "untried" ? "warning" : "error",
      repeats: silences,
      summary: `${text} ${accounts[evidence](file)}`,
      story: [{ text, event: last }],
      fixes: last.heardAt
        ? []
        : [
            {
              action: "manual",
              label: "Check the set-up, then start a new session",
              detail: "If that finds nothing, /doctor and /hooks in the session show what the client loaded.",
              command: `hookscope doctor --project ${shellQuote(project)}`,
            },
          ],
    },
  ];
}

/** A session that was already running proves nothing: it may have its hooks from before. */
function heardAgainAt(history: History, { sessionId, at }: Silence): Date | undefined {
  const [start] = history.rows(["SessionStart"], { from: at, latest: 1 });
  const own = history.lastPayload(sessionId ?? "");
  return [own, start].find((heard) => heard && heard.at > at)?.at;
}

/** A cause that a scan has seen has a finding of its own, though the scan may have come after the session. */
function isExplained(history: History, { sessionId, at }: Silence, heardAt: Date | undefined): boolean {
  const session = history.session(sessionId ?? "");
  if (!session) return true;
  const versions = history.settings();
  const later = versions.filter(({ event }) => event.at > at && (!heardAt || event.at < heardAt));
  const then = versions.findLast(({ event, installed }) => installed && event.at <= at);
  return (
    [then, ...later].some((version) => version?.missingScripts) ||
    [at, ...later.map(({ event }) => event.at)].some(
      (time) => !hooksAt(versions, session, time).some((hook) => isRecorderEntry(hook) && hook.inEffect),
    )
  );
}
