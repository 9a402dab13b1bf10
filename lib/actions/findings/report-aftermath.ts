import type { Db } from "@/db/open";
import { getEvent, listEventRows } from "@/db/queries/events";
import { groupBy, unique } from "@/domain/collections";
import { changeOf } from "@/domain/events/change";
import type { Event, EventRow } from "@/domain/events/event";
import { fileEditingTools } from "@/domain/events/payload";
import type { Aftermath } from "@/domain/findings/aftermath";
import type { Finding } from "@/domain/findings/finding";
import { pathOf } from "@/domain/findings/path";

/** A page is drawn again at every event, and each edit can hold a whole file. */
const MOST_EDITS = 60;
const MOST_COMMANDS = 5;

/** What the victim of a finding went on to do. Undefined for a finding in which no hook spoke to one. */
export function reportAftermath(db: Db, finding: Finding): Aftermath | undefined {
  const path = pathOf(finding);
  if (!path) return undefined;
  const { victim, saidId, editIds, changedFiles } = path;
  const sayings = unique([saidId, ...finding.evidence])
    .flatMap((id) => getEvent(db, id) ?? [])
    .filter(
      ({ id, sessionId, kind }) =>
        id === saidId || (sessionId === victim && ["stop.block", "hook.run"].includes(kind)),
    );
  const from = sayings[0]?.at;
  const kinds = ["UserPromptSubmit", "Stop", "PostToolUse", "PostToolUseFailure"];
  const steps = from ? listEventRows(db, { sessionId: victim, kinds, from }).items : [];

  const told = whileTold(sayings, steps);
  const edits = steps.filter(
    (step) =>
      editIds.includes(step.id) ||
      (told.has(step.id) && isEdit(step) && (step.file === null || changedFiles.includes(step.file))),
  );
  const commands = steps.filter(({ id, tool }) => tool === "Bash" && told.has(id));
  return {
    files: Array.from(
      groupBy(edits.slice(0, MOST_EDITS), ({ file }) => file),
      ([path, calls]) => ({
        path,
        changes: calls.map(({ id }) => ({ eventId: id, ...changeOf(getEvent(db, id)?.data ?? {}) })),
      }),
    ),
    moreEdits: Math.max(0, edits.length - MOST_EDITS),
    commands: commands.slice(0, MOST_COMMANDS).map(({ id, label }) => ({ eventId: id, label })),
    commandCount: commands.length,
  };
}

const isEdit = ({ kind, tool }: EventRow) =>
  kind === "PostToolUse" && fileEditingTools.some((name) => name === tool);

/** The steps from each saying to the next prompt. What is said before a turn begins is for that turn. */
function whileTold(sayings: readonly Event[], steps: readonly EventRow[]): Set<number> {
  const said = new Set(sayings.map(({ id }) => id));
  const during = new Set<number>();
  let state: "free" | "told" | "working" = "free";
  for (const { id, kind } of [...sayings, ...steps].sort((a, b) => +a.at - +b.at)) {
    if (said.has(id)) state = kind === "stop.block" ? "working" : "told";
    else if (kind === "UserPromptSubmit") state = state === "told" ? "told" : "free";
    else if (state !== "free") {
      state = "working";
      during.add(id);
    }
  }
  return during;
}
