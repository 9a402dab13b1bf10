import { Check, CircleDashed, CircleHelp, type LucideIcon, Minus } from "lucide-react";
import type { ReactNode } from "react";
import { sessionHref } from "@/components/sessions/session-link";
import { Bar } from "@/components/ui/bar";
import { cx, toneText } from "@/components/ui/classes";
import { describeEffects, mainEffectOf } from "@/domain/hooks/effect";
import {
  type ConsideredHook,
  type FiredRun,
  type Firing,
  hooksToShow,
  type Standing,
  standingOf,
  titleOf,
} from "@/domain/hooks/firing";
import { placeOf, summaryOf } from "@/domain/hooks/firing-text";
import { formatDuration, oneLine } from "@/domain/text/format";
import { effectLooks } from "./effect-look";

const looks: Record<Standing, [word: string, icon: LucideIcon]> = {
  ran: ["Ran", Check],
  inferred: ["Ran (inferred)", CircleDashed],
  "would run": ["Would run", Check],
  unknown: ["Unknown", CircleHelp],
  skipped: ["Skipped", Minus],
};

interface FiringViewProps {
  firing: Firing;
  /** The id of the run to mark. */
  current?: number;
  /** Takes over a plain click on a run, which otherwise leads to its place in the timeline. */
  onSelect?(id: number): void;
}

/** Every hook that was considered for one event: the skipped ones struck out, and the effect of the others. */
export function FiringView({ firing, current, onSelect }: FiringViewProps) {
  const hooks = hooksToShow(firing);
  const ends = hooks.map(({ run }) => (run?.startMs ?? 0) + (run?.durationMs ?? 0));
  const sessionId = firing.recorded?.sessionId ?? "";
  return (
    <div className="text-xs">
      <div className="mb-1 flex flex-wrap justify-between gap-x-3 text-muted">
        <h3 className="wrap-anywhere font-medium">{titleOf(firing)}</h3>
        <p>{summaryOf(firing)}</p>
      </div>
      {hooks.length > 0 && (
        <ol
          aria-label={`Hooks on ${firing.event}`}
          className="divide-y overflow-hidden rounded-md border bg-surface"
        >
          {hooks.map((hook, place) => {
            const { run } = hook;
            const body = <Hook hook={hook} firing={firing} wholeMs={Math.max(1, ...ends)} />;
            return (
              // biome-ignore lint/suspicious/noArrayIndexKey: Two hooks can be alike in all else.
              <li key={place}>
                {run ? (
                  <RunLink sessionId={sessionId} id={run.id} current={run.id === current} onSelect={onSelect}>
                    {body}
                  </RunLink>
                ) : (
                  body
                )}
              </li>
            );
          })}
        </ol>
      )}
      {firing.caveats.map((caveat) => (
        <p key={caveat} className="mt-1 text-muted">
          {caveat}
        </p>
      ))}
    </div>
  );
}

function Hook({ hook, firing, wholeMs }: { hook: ConsideredHook; firing: Firing; wholeMs: number }) {
  const { name, command, reason, fix, effects, run } = hook;
  const standing = standingOf(hook, firing);
  const [word, Icon] = looks[standing];
  const main = mainEffectOf(effects.filter(({ overruledBy }) => overruledBy === undefined));
  const tone = toneText[main ? effectLooks[main.kind].tone : standing === "would run" ? "good" : "neutral"];
  const Name = standing === "skipped" ? "s" : "span";
  const place = placeOf(hook, firing);
  return (
    <div className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-2 px-3 py-1.5 *:col-start-2">
      <Icon className={cx("col-start-1! mt-px", tone)} />
      <div className="flex gap-2">
        <Name
          title={command ?? undefined}
          className={cx("truncate font-mono", Name === "s" ? "text-muted" : "font-medium")}
        >
          {name}
        </Name>
        <span className={cx("shrink-0", standing === "would run" ? tone : "text-muted")}>{word}</span>
        {place && (
          <span title={place} className="min-w-16 flex-1 truncate text-right text-muted">
            {place.split("/").slice(-2).join("/")}
          </span>
        )}
      </div>
      {effects.map((effect) => (
        <p
          key={`${effect.kind} ${effect.text}`}
          className={cx(
            "wrap-anywhere first-letter:uppercase",
            effect.overruledBy === undefined
              ? toneText[effectLooks[effect.kind].tone]
              : "text-muted line-through",
          )}
        >
          {describeEffects([effect])}
          {effect.input && <code>: {oneLine(JSON.stringify(effect.input))}</code>}
          {effect.kind === "context" && effect.text && `: ${oneLine(effect.text)}`}
        </p>
      ))}
      <p className="wrap-anywhere text-muted">
        {run && effects.length === 0 && "No effect. "}
        {reason}
      </p>
      {fix && <p className="wrap-anywhere">Fix: {fix}</p>}
      {run && <Timing run={run} wholeMs={wholeMs} tone={tone} />}
    </div>
  );
}

const Timing = ({
  run: { startMs, durationMs },
  wholeMs,
  tone,
}: {
  run: FiredRun;
  wholeMs: number;
  tone: string;
}) =>
  durationMs !== null && (
    <div className="flex items-center gap-2 text-muted tabular-nums">
      {startMs !== null && <span className="w-12">+{formatDuration(startMs)}</span>}
      <Bar from={(startMs ?? 0) / wholeMs} share={durationMs / wholeMs} className={tone} />
      <span className="w-12 text-right text-ink">{formatDuration(durationMs)}</span>
    </div>
  );

interface RunLinkProps extends Pick<FiringViewProps, "onSelect"> {
  sessionId: string;
  id: number;
  current: boolean;
  children: ReactNode;
}

const RunLink = ({ sessionId, id, current, onSelect, children }: RunLinkProps) => (
  <a
    href={sessionHref(sessionId, id)}
    aria-current={current || undefined}
    className="block hover:bg-hover aria-[current]:bg-accent-soft"
    onClick={
      onSelect &&
      ((click) => {
        if (click.metaKey || click.ctrlKey || click.shiftKey) return;
        click.preventDefault();
        onSelect(id);
      })
    }
  >
    {children}
  </a>
);
