import { groupBy, unique } from "@/domain/collections";
import { SHED_TEXT } from "@/domain/events/event";
import type { Fix } from "@/domain/findings/finding";
import type { History } from "@/domain/findings/history";
import { baseName, oneLine, plural, relativeTo, shortId } from "@/domain/text/format";
import {
  companyOf,
  type Edit,
  editsOf,
  type Intrusion,
  intrusions,
  intrusionsAffected,
  lasting,
  linkOf,
  separateWorktrees,
} from "@/lib/findings/analysis/files/edits";
import { lostLines, revivedLines } from "@/lib/findings/analysis/files/lost-lines";
import type { Draft, Rule } from "@/lib/findings/rule";

export const fileRace: Rule = {
  kind: "file-race",
  title: "File race",
  severity: "warning",
  alarms: false,
  betweenSessions: true,
  content: { needs: "tool input" },
  manual: {
    meaning:
      "A session wrote a file that another had changed in a turn that was still running. If lines were " +
      "lost, the finding quotes them and is an error. It is open until that turn ends.",
    advice:
      "Have the first session read the file again and redo its change. To prevent it, give each session a " +
      "git work tree of its own.",
  },
  find,
  affected: intrusionsAffected,
};

/** Comparing contents means loading them, so only this many of the latest races and edits are compared. */
const MAX_COMPARED = 10;
const MAX_LINES_SHOWN = 40;

function find(history: History, from?: Date): Draft[] {
  const company = companyOf(history.sessions(from));
  const fileNames = from && unique(editsOf(history, company, { from }).map(({ file }) => baseName(file)));
  if (fileNames?.length === 0) return [];
  const byFile = groupBy(editsOf(history, company, { fileNames }), ({ file }) => file);
  const all = [...byFile.values()].flatMap((edits) => intrusions(history, company, edits, edits));
  const folded = groupBy(all, ({ call, edits }) =>
    [call.file, ...[call.sessionId, edits[0].sessionId].sort()].join(),
  );

  return lasting(folded, from).map(([identity, races]) => {
    const compared = races.slice(-MAX_COMPARED).map((race) => ({ race, ...lossIn(history, race) }));
    const harmless = { race: races[0], lost: [], how: "" };
    const { race, lost, how } = compared.findLast(({ lost }) => lost.length > 0) ?? harmless;
    const { call, edits } = race;
    const [first, second] = [shortId(edits[0].sessionId), shortId(call.sessionId)];
    const file = relativeTo(history.worktree, call.file);
    const outcome =
      lost.length > 0
        ? `That lost a change, in which ${first} had ${how} ${plural(lost.length, "line")}: "${oneLine(lost.join(" "), 80)}".`
        : compared.some(({ how }) => how === "shed")
          ? "Their content has been shed, so it is not known whether a change was lost."
          : `What ${first} wrote was kept.`;
    const redo: Fix = {
      action: "manual",
      label: "Put back what was lost",
      detail: `Ask session ${first} to read ${file} again and redo its change.`,
    };

    return {
      identity,
      open: races.some(({ running }) => running),
      severity: lost.length > 0 ? "error" : "warning",
      summary: `Session ${second} wrote ${file} after session ${first} had changed it, in a turn that was still running. ${outcome}`,
      story: [
        { text: `Session ${first} changed ${file}, and worked on.`, event: edits.at(-1) },
        { text: `Session ${second} wrote it with ${call.tool}. ${outcome}`, event: call },
      ],
      repeats: races.map(({ call }) => call),
      facts: lost.length > 0 ? [{ label: "Lost", value: lost.slice(0, MAX_LINES_SHOWN).join("\n") }] : [],
      link: linkOf(race, { kind: "source file", name: call.file }),
      fixes: [...(lost.length > 0 ? [redo] : []), separateWorktrees(history)],
    };
  });
}

function lossIn(history: History, { call, edits }: Intrusion<Edit>) {
  const payloadOf = ({ id }: Edit) => history.event("PostToolUse", id)?.data ?? {};
  const [earlier, later] = [edits.slice(-MAX_COMPARED).map(payloadOf), payloadOf(call)];
  if (JSON.stringify([earlier, later]).includes(SHED_TEXT)) return { lost: [], how: "shed" };
  const lost = lostLines(earlier, later);
  return lost.length > 0 ? { lost, how: "written" } : { lost: revivedLines(earlier, later), how: "removed" };
}
