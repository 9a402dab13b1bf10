import type { Fix } from "@/domain/findings/finding";
import { describeTaskFault, isRestorable } from "@/domain/sessions/task";
import { baseName, oneLine } from "@/domain/text/format";
import { addSafely, eventOf, restoreFix, troubledFiles } from "@/lib/findings/analysis/files/task-files";
import { detector } from "@/lib/findings/rule";

/** A task file that the client leaves out of its list without a word. */
export const taskInvisible = detector("task-invisible", (history) =>
  // A file that was empty and then whole had only been caught in the middle of its writing.
  troubledFiles(
    history,
    ({ task, text, state }) => task === null && !(text === "" && state === "mended"),
  ).map(({ path, versions, latest, matters }) => {
    const fault = describeTaskFault(latest.fault ?? { reason: "not a task" });
    const isThere = latest.state === "invisible" && latest.restoredAs === null;
    const mend: Fix = isRestorable(latest)
      ? restoreFix(latest, "Adds it to the list under an id that the client accepts.")
      : { action: "manual", label: "Mend the file", detail: `${path}: ${fault}.` };

    return {
      identity: path,
      open: isThere && matters(latest.writtenAt),
      severity: "warning",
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
  }),
);
