import { keepingKnown, mayBeSame } from "@/domain/cleanup/retention";
import { groupBy } from "@/domain/collections";
import type { Snapshot } from "@/domain/events/snapshot";
import type { History } from "@/domain/findings/history";
import type { EnvFileState } from "@/domain/sessions/env";
import { activeSessionIds, isInUse } from "@/lib/findings/analysis/recency";
import { shared, sharedByTime } from "@/lib/findings/analysis/shared";
import type { Affected, Draft } from "@/lib/findings/rule";

export type Export = EnvFileState["exports"][number] & { file: string };

/** What is wrong with one session's env files as a scan saw them. */
export interface EnvDraft extends Pick<Draft, "identity" | "severity" | "summary" | "fixes" | "facts"> {
  /** Each sentence is borne out by the export that it is about, else by the first in its file. */
  story: { text: string; about: Pick<Export, "file"> & Partial<Export> }[];
}

const envSnapshots = shared((history) =>
  groupBy(withKnownValues(history.snapshots("env")), ({ sessionId }) => sessionId),
);

const activeEnvSnapshots = sharedByTime((history, since) =>
  withKnownValues(history.snapshots("env", activeSessionIds(history, since))),
);

/** A finding gathers every session that ever had the trouble, so it is made again if an active session has. */
export const envAffected = (
  history: History,
  since: Date,
  troublesIn: (files: readonly EnvFileState[], sessionId: string) => readonly unknown[],
): Affected =>
  activeEnvSnapshots(history, since).some(
    ({ data, sessionId }) => troublesIn(data.files, sessionId).length > 0,
  )
    ? "all"
    : "none";

/** A value that metadata-only mode withholds is taken to be what its line was last seen to export. */
function withKnownValues(snapshots: readonly Snapshot<"env">[]): Snapshot<"env">[] {
  const known = new Map<string, string>();
  function fill(file: string, found: EnvFileState["exports"][number]) {
    const place = JSON.stringify([file, found.line, found.name]);
    const value = keepingKnown(known.get(place), found.value);
    known.set(place, value);
    return { ...found, value };
  }
  return snapshots.map((snapshot) => {
    const files = snapshot.data.files.map((state) => ({
      ...state,
      exports: state.exports.map((found) => fill(state.file, found)),
    }));
    return { ...snapshot, data: { files } };
  });
}

/** For each variable, the value that each file leaves it with. The last wins. */
export const finalExports = (files: readonly EnvFileState[]) =>
  groupBy(
    files.flatMap(({ file, exports }) => {
      const inOrder = exports.toSorted((a, b) => a.lastLine - b.lastLine);
      return [
        ...new Map(inOrder.map((found): [string, Export] => [found.name, { ...found, file }])).values(),
      ];
    }),
    ({ name }) => name,
  );

/** Folds what `examine` finds in every snapshot of every session. It is open while a session in use has it. */
export function envDrafts(
  history: History,
  examine: (files: readonly EnvFileState[], sessionId: string) => EnvDraft[],
): Draft[] {
  const occurrences = [...envSnapshots(history)].flatMap(([sessionId, snapshots]) => {
    const all = snapshots.flatMap(({ data }, nth) =>
      examine(data.files, sessionId).map((draft) => ({ draft, isThere: nth === snapshots.length - 1 })),
    );
    const session = all.length > 0 ? history.session(sessionId) : undefined;
    if (!session) return [];
    const latest = new Map(all.map((occurrence) => [occurrence.draft.identity, occurrence]));
    return Array.from(latest.values(), ({ draft, isThere }) => ({
      ...draft,
      session,
      open: isThere && isInUse(history, session),
      story: witnessed(history, sessionId, draft.story),
    }));
  });

  occurrences.sort(
    (a, b) => +a.session.startedAt - +b.session.startedAt || a.session.id.localeCompare(b.session.id),
  );
  return Array.from(groupBy(occurrences, ({ identity }) => identity).values(), (all) => {
    const { session: _, ...told } = all.findLast(({ open }) => open) ?? all.at(-1) ?? all[0];
    return { ...told, repeats: all.flatMap(({ story }) => story.at(-1)?.event ?? []) };
  });
}

function witnessed(history: History, sessionId: string, story: EnvDraft["story"]) {
  const events = history.events(["env.export"], { sessionId });
  return story.map(({ text, about: { file, name, value } }) => {
    const inFile = events.filter(({ data }) => data.file === file);
    const event =
      inFile.find(({ data }) => data.name === name && data.value === value) ??
      inFile.find(({ data }) => data.name === name && mayBeSame(data.value, value)) ??
      inFile[0] ??
      history.rows(["Setup", "SessionStart", "UserPromptSubmit"], { sessionId })[0];
    return { text, event };
  });
}
