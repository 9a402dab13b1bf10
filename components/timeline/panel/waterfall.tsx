import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";
import { fetchJson } from "@/components/live/fetch-json";
import { sessionHref } from "@/components/sessions/session-link";
import { Bar } from "@/components/ui/bar";
import { cx, type Tone, toneText } from "@/components/ui/classes";
import type { Firing } from "@/domain/hooks/firing";
import type { Verdict } from "@/domain/hooks/run";
import { formatDuration } from "@/domain/text/format";

/** Loaded again when `version` changes, since a slower hook of the event may be recorded later. */
export const useFiring = (id: number | undefined, version: number) =>
  useQuery({
    queryKey: ["firing", id, version],
    queryFn: id ? ({ signal }) => fetchJson<Firing>("/api/timeline/firing", { id }, signal) : skipToken,
    placeholderData: keepPreviousData,
  }).data;

const looks: Record<Verdict, [word: string, tone: Tone]> = {
  passed: ["Passed", "neutral"],
  answered: ["Answered", "accent"],
  blocked: ["Blocked", "warning"],
  cancelled: ["Cancelled", "neutral"],
  ignored: ["Dropped", "danger"],
  failed: ["Failed", "danger"],
  timeout: ["Timed out", "danger"],
};

interface WaterfallProps {
  sessionId: string;
  event: string;
  runs: Firing["runs"];
  current: number;
  onSelect(id: number): void;
}

export function Waterfall({ sessionId, event, runs, current, onSelect }: WaterfallProps) {
  const wholeMs = Math.max(1, ...runs.map(({ startMs, durationMs }) => (startMs ?? 0) + (durationMs ?? 0)));
  const hasStarts = runs.some(({ startMs }) => startMs !== null);
  return (
    <div>
      <h3 className="mb-1 font-medium text-muted text-xs">Hooks of this {event}</h3>
      <ol aria-label="Waterfall" className="divide-y overflow-hidden rounded-md border bg-surface text-xs">
        {runs.map(({ id, hook, verdict, startMs, durationMs }) => {
          const [word, tone] = looks[verdict];
          return (
            <li key={id}>
              <a
                href={sessionHref(sessionId, id)}
                aria-current={id === current || undefined}
                className="block px-3 py-1.5 hover:bg-hover aria-[current]:bg-accent-soft"
                onClick={(click) => {
                  if (click.metaKey || click.ctrlKey || click.shiftKey) return;
                  click.preventDefault();
                  onSelect(id);
                }}
              >
                <span className="flex gap-3">
                  <code title={hook} className="flex-1 truncate">
                    {hook || "Not named by Claude Code"}
                  </code>
                  <span className={toneText[tone]}>{word}</span>
                </span>
                <span className="flex items-center gap-2 text-muted tabular-nums">
                  {hasStarts && (
                    <span className="w-12">{startMs === null ? "–" : `+${formatDuration(startMs)}`}</span>
                  )}
                  <Bar
                    from={(startMs ?? 0) / wholeMs}
                    share={(durationMs ?? 0) / wholeMs}
                    className={toneText[tone]}
                  />
                  <span className={cx("w-12 text-right", durationMs !== null && "text-ink")}>
                    {durationMs === null ? "untimed" : formatDuration(durationMs)}
                  </span>
                </span>
              </a>
            </li>
          );
        })}
      </ol>
      {!hasStarts && (
        <p className="mt-1 text-muted text-xs">
          Without the tap, starts are unknown and silent hooks may be missing.
        </p>
      )}
    </div>
  );
}
