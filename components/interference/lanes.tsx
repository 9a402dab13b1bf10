import { toneOf } from "@/components/findings/finding-text";
import { Link } from "@/components/navigation/link";
import { type SessionsById, sessionHref, sessionTitle } from "@/components/sessions/session-link";
import { SessionState } from "@/components/sessions/session-state";
import { cx, toneText } from "@/components/ui/classes";
import { panelClass } from "@/components/ui/page";
import { Day, TimeOfDay } from "@/components/ui/time";
import { unique } from "@/domain/collections";
import type { Finding } from "@/domain/findings/finding";
import { formatDuration, plural, shortId } from "@/domain/text/format";
import { Arrow, thingIcons, thingName } from "./arrow";
import { hangAt, percent, ROW_HEIGHT, styleAt } from "./geometry";
import type { Row, Scene } from "./scene";
import { StepPin } from "./step-light";

interface LanesProps {
  scene: Scene;
  chosen: Finding | undefined;
  sessions: SessionsById;
  hrefOf(finding: Finding): string;
}

export function Lanes({ scene, chosen, sessions, hrefOf }: LanesProps) {
  const { rows, arrows, pins, folds, ticks, leftOut } = scene;
  const toneIn = (sessionId: string) =>
    toneText[chosen?.sessionIds.includes(sessionId) ? toneOf(chosen, sessionId) : "neutral"];

  return (
    <figure aria-label="Sessions on one clock" className={cx(panelClass, "isolate")}>
      <div className="relative pt-7">
        {ticks[0] && (
          <p className="absolute top-1.5 left-3 text-muted text-xs">
            From <Day at={new Date(ticks[0].at)} />
          </p>
        )}
        <ul aria-label="Lanes">
          {rows.map((row) => (
            <li
              key={row.key}
              style={{ height: ROW_HEIGHT }}
              className={cx("flex border-t", "thing" in row && "bg-canvas")}
            >
              <div className="flex w-32 shrink-0 items-center gap-2 border-r px-3 sm:w-64 xl:w-72">
                <RowName row={row} sessions={sessions} toneIn={toneIn} />
              </div>
              {"sessionId" in row && <Activity marks={row.marks} className={toneIn(row.sessionId)} />}
            </li>
          ))}
        </ul>
        <div className="absolute top-7 right-5 bottom-0 left-37 sm:left-69 xl:left-77">
          {ticks.map(({ at, x }, index) => (
            <span
              key={at}
              style={{ left: percent(x) }}
              className="absolute -top-2 bottom-0 border-line/70 border-l max-sm:not-nth-[3n+1]:hidden"
            >
              <span
                style={{ translate: `-${percent(x < 0.04 || x > 0.96 ? hangAt(x) : 0.5)}` }}
                className="absolute -top-3.5 text-xs"
              >
                <TimeOfDay at={new Date(at)} after={new Date(ticks[index - 1]?.at ?? at)} />
              </span>
            </span>
          ))}
          {folds.map(({ from, to, ms }) => (
            <span
              key={from}
              title={`Nothing happened for ${formatDuration(ms)}`}
              style={{ left: percent(from), width: percent(to - from) }}
              className="absolute inset-y-0 flex items-end justify-center whitespace-nowrap border-edge border-x border-dashed bg-hover text-muted text-xs"
            >
              <span className="rotate-180 pt-1.5 [writing-mode:vertical-rl]">{formatDuration(ms)}</span>
            </span>
          ))}
          {arrows.map((arrow) => (
            <Arrow
              key={arrow.finding.id}
              {...arrow}
              chosen={arrow.finding.id === chosen?.id}
              href={hrefOf(arrow.finding)}
            />
          ))}
          {pins.map(
            ({ number, text, sessionId, eventId, ...point }) =>
              sessionId !== null &&
              point.row >= 0 && (
                <Link
                  key={number}
                  href={sessionHref(sessionId, eventId)}
                  aria-label={`Step ${number}`}
                  title={text}
                  style={styleAt(point)}
                  className="-translate-1/2 absolute z-4 rounded-full"
                >
                  <StepPin number={number} />
                </Link>
              ),
          )}
        </div>
      </div>
      {leftOut > 0 && (
        <figcaption className="border-t px-3 py-1.5 text-muted text-xs">
          {plural(leftOut, "more session")} of this time {leftOut === 1 ? "is" : "are"} not drawn.
        </figcaption>
      )}
    </figure>
  );
}

function RowName({
  row,
  sessions,
  toneIn,
}: {
  row: Row;
  sessions: SessionsById;
  toneIn(id: string): string;
}) {
  if ("thing" in row) {
    const Icon = thingIcons[row.thing.kind];
    return (
      <>
        <Icon className="text-muted" />
        <div title={row.thing.name} className="min-w-0 text-xs">
          <code className="block truncate">{thingName(row.thing)}</code>
          <p className="truncate text-muted">{row.role}</p>
        </div>
      </>
    );
  }
  const session = sessions.get(row.sessionId);
  const id = <code className={cx("block text-xs", toneIn(row.sessionId))}>{shortId(row.sessionId)}</code>;
  if (!session) return id;
  return (
    <Link href={sessionHref(session.id)} title={sessionTitle(session)} className="group min-w-0 flex-1">
      <span className="block truncate font-medium leading-4 group-hover:underline">
        {sessionTitle(session)}
      </span>
      <span className="flex items-center justify-between">
        {id}
        <span className="flex max-sm:hidden">
          <SessionState session={session} />
        </span>
      </span>
    </Link>
  );
}

/** One path for a whole lane, so that a burst is a solid bar and no pile of elements. */
const Activity = ({ marks, className }: { marks: number[]; className: string }) => (
  <svg
    aria-hidden
    viewBox="0 0 1000 12"
    preserveAspectRatio="none"
    className={cx("mx-5 h-3 min-w-0 flex-1 self-center overflow-visible opacity-55", className)}
  >
    <path
      d={unique(marks.map((x) => `M${Math.round(x * 1000)} 0v12`)).join("")}
      stroke="currentColor"
      strokeWidth={2}
      shapeRendering="crispEdges"
      vectorEffect="non-scaling-stroke"
    />
  </svg>
);
