import type { Fix } from "@/domain/findings/finding";
import type { History } from "@/domain/findings/history";
import { describeTaskFault, isRestorable } from "@/domain/sessions/task";
import { baseName, oneLine } from "@/domain/text/format";
import { addSafely, eventOf, faultyTaskFiles, restoreFix } from "@/lib/findings/analysis/files/task-files";
import type { Draft, Rule } from "@/lib/findings/rule";

export const taskInvisible: Rule = {
  kind: "task-invisible",
  title: "Task invisible",
  severity: "warning",
  alarms: false,
  content: { quotes: "the file's text and exact fault" },
  manual: {
    meaning:
      "Claude Code skips a task file without a word: it is malformed, has a BOM, lacks a field, or has an " +
      "id such as `hook-17`. The finding gives the line and column, or the field.",
    advice: "Mend or remove the file. For a bad id, a BOM or a missing field, **Restore** adds a valid copy.",
  },
  find,
};

function find(history: History): Draft[] {
  // A file that was empty and then whole had only been caught in the middle of its writing.
  return faultyTaskFiles(
    history,
    ({ task, text, state }) => task === null && !(text === "" && state === "mended"),
  ).map(({ path, versions, latest, matters }) => {
    const fault = describeTaskFault(latest.fault ?? { reason: "not a task" });
    const isThere = latest.state === "invisible" && latest.restoredAs === null;
    const mend: Fix = isRestorable(latest)
      ? restoreFix(latest, "Adds a copy that the client accepts to the list, under a new id.")
      : { action: "manual", label: "Mend the file", detail: `${path}: ${fault}.` };

    return {
      identity: path,
      open: isThere && matters(latest.writtenAt),
      summary: `Claude Code ${isThere ? "does" : "did"} not list the task in ${baseName(path)}: ${fault}.`,
      story: [
        { text: `${baseName(path)} was written, and the client skips it: ${fault}.`, event: eventOf(latest) },
      ],
      repeats: versions.map(eventOf),
      facts: [
        { label: "File", value: path },
        { label: "Text", value: oneLine(latest.text ?? "", 500) || "(empty)" },
      ],
      fixes: isThere ? [mend, addSafely] : [addSafely],
    };
  });
}
