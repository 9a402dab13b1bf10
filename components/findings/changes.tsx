import { ChevronRight } from "lucide-react";
import { Link } from "@/components/navigation/link";
import { sessionHref } from "@/components/sessions/session-link";
import { DiffLines } from "@/components/ui/diff-lines";
import type { Aftermath, ChangedFile } from "@/domain/findings/aftermath";
import { plural, relativeTo } from "@/domain/text/format";

/** A longer diff is folded, and so is every file after the first few. */
const OPEN = { lines: 30, files: 4 };
/** Of one call. The timeline has the rest. */
const MOST_LINES = 200;

const linkClass = "text-accent underline";

interface ChangesProps {
  aftermath: Aftermath;
  victim: string;
  project: string;
}

/** What the victim then did: a diff for each file, and what no diff can show. */
export function Changes({ aftermath, victim, project }: ChangesProps) {
  const { files, moreEdits, commands, commandCount } = aftermath;
  if (files.length + commandCount === 0) return null;
  return (
    <section aria-label="What the victim changed" className="flex flex-col gap-2 border-t p-4">
      <h4 className="font-medium text-muted text-xs">What the victim changed</h4>
      {files.map((file, place) => (
        <FileDiff key={file.path} {...{ file, victim, project }} mayOpen={place < OPEN.files} />
      ))}
      {moreEdits > 0 && (
        <p className="text-muted">
          <Link href={sessionHref(victim)} className={linkClass}>
            Its timeline
          </Link>{" "}
          has {plural(moreEdits, "later edit")}.
        </p>
      )}
      {commandCount > 0 && (
        <div>
          <p className="text-muted">
            It ran {plural(commandCount, "Bash command")}. A change made that way leaves no diff.
          </p>
          <ul>
            {commands.map(({ eventId, label }) => (
              <li key={eventId}>
                <Link
                  href={sessionHref(victim, eventId)}
                  className="block truncate py-1 font-mono text-xs hover:underline"
                >
                  $ {label || "(not recorded)"}
                </Link>
              </li>
            ))}
          </ul>
        </div>
      )}
    </section>
  );
}

type FileDiffProps = Omit<ChangesProps, "aftermath"> & { file: ChangedFile; mayOpen: boolean };

function FileDiff({ file, victim, project, mayOpen }: FileDiffProps) {
  const changes = file.changes.map((change) => ({
    ...change,
    lines: change.diff ? change.diff.split("\n") : [],
  }));
  const all = changes.flatMap(({ lines }) => lines);
  const countOf = (mark: string) => all.filter((line) => line.startsWith(mark)).length;
  const name = file.path === null ? "Files that were not recorded" : relativeTo(project, file.path);

  return (
    <details
      aria-label={name}
      open={mayOpen && all.length <= OPEN.lines}
      className="group overflow-hidden rounded-md border"
    >
      <summary className="flex cursor-pointer items-center gap-2 bg-canvas px-2 py-1.5 text-xs -outline-offset-2 hover:bg-hover">
        <ChevronRight className="text-muted group-open:rotate-90" />
        <code className="flex-1 truncate font-medium">{name}</code>
        {changes.length > 1 && <span className="text-muted">{changes.length} edits</span>}
        {all.length > 0 && (
          <span className="tabular-nums">
            <span className="text-good">+{countOf("+")}</span>{" "}
            <span className="text-danger">−{countOf("-")}</span>
          </span>
        )}
      </summary>
      {changes.map(({ eventId, lines, gap }) => (
        <div key={eventId} className="border-t py-1.5 text-xs leading-4.5">
          <pre className="wrap-anywhere whitespace-pre-wrap">
            <DiffLines lines={lines.slice(0, MOST_LINES).map((line) => line.slice(0, 1000))} />
          </pre>
          <p className="flex justify-between gap-3 px-3 pt-1 text-muted">
            <span>
              {gap}{" "}
              {lines.length > MOST_LINES &&
                `The event has ${plural(lines.length - MOST_LINES, "more line")}.`}
            </span>
            <Link
              href={sessionHref(victim, eventId)}
              className="shrink-0 text-accent tabular-nums hover:underline"
            >
              Event {eventId}
            </Link>
          </p>
        </div>
      ))}
    </details>
  );
}
