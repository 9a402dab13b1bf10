import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "@/components/navigation/link";
import { sessionHref } from "@/components/sessions/session-link";
import { Badge } from "@/components/ui/badge";
import { Bar } from "@/components/ui/bar";
import { cx } from "@/components/ui/classes";
import { panelClass } from "@/components/ui/page";
import { Ago } from "@/components/ui/time";
import { sum } from "@/domain/collections";
import { CONTEXT_LIMIT } from "@/domain/hooks/effect";
import { placeOfHook } from "@/domain/hooks/hook";
import { type HookGroup, nameInGroup } from "@/domain/hooks/report";
import type { ToldByHook, ToldFigures, ToldText } from "@/domain/hooks/told";
import { nameIn, type SessionNames } from "@/domain/sessions/names";
import { oneLine, plural } from "@/domain/text/format";
import { HookName } from "./hook-name";

interface ToldListProps {
  groups: HookGroup<ToldByHook>[];
  /** What stands under a hook's texts, when it has more than those. */
  more(hook: ToldByHook): ReactNode;
  names: SessionNames;
}

/** A page may list hundreds of texts, and each has its whole on its event. */
const LONGEST_TEXT = 4000;

const totalOf = ({ hooks }: HookGroup<ToldByHook>) => sum(hooks.map(({ chars }) => chars));

export function ToldList({ groups, more, names }: ToldListProps) {
  const most = Math.max(...groups.map(totalOf));
  return groups.map((group) => (
    <section key={group.key} aria-label={group.title} className={panelClass}>
      <div className="flex h-8 items-center gap-3 bg-canvas px-3 font-semibold">
        <h2 title={group.note ?? group.place} className="flex-1 truncate">
          {group.title}
        </h2>
        <Size chars={totalOf(group)} most={most} />
      </div>
      {group.hooks.map((hook) => (
        <div key={hook.key} className="border-t pb-1">
          <div className="flex min-h-8 items-center gap-x-3 px-3">
            <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2">
              <h3 className="flex min-w-0 font-medium">
                <HookName
                  name={nameInGroup(hook)}
                  command={hook.command}
                  place={hook.definition ? placeOfHook(hook.definition) : undefined}
                />
              </h3>
              <span className="text-muted">
                {hook.event}, {plural(hook.times, "time")}
              </span>
              <Marks {...hook} />
            </div>
            <Size chars={hook.chars} most={most} />
          </div>
          {hook.texts.map((told) => (
            <Text key={told.runs[0].id} told={told} names={names} />
          ))}
          {hook.textCount > hook.texts.length && <div className="py-1 pr-3 pl-8 text-xs">{more(hook)}</div>}
        </div>
      ))}
    </section>
  ));
}

const Size = ({ chars, most }: { chars: number; most: number }) => (
  <div className="flex shrink-0 items-center gap-2 tabular-nums sm:w-44">
    <Bar share={chars / most} className="text-accent max-sm:hidden" />
    <span className="min-w-16 text-right">{chars.toLocaleString("en-US")}</span>
  </div>
);

const Marks = ({ repeats, cuts }: ToldFigures) => (
  <>
    {repeats > 0 && (
      <Badge title="The session had already been told the same.">{plural(repeats, "repeat")}</Badge>
    )}
    {cuts > 0 && <Badge tone="warning">{plural(cuts, "cut")}</Badge>}
  </>
);

function Text({ told: { text, chars, times, cuts, runs }, names }: { told: ToldText; names: SessionNames }) {
  const size = Math.round(chars / times);
  return (
    <details className="group">
      <summary className="flex h-6 cursor-pointer items-center gap-1.5 px-3 text-muted text-xs hover:bg-hover">
        <ChevronRight className="group-open:rotate-90" />
        <span className={cx("min-w-0 flex-1 truncate", text !== null && "font-mono")}>
          {text === null ? "The text was not recorded" : oneLine(text)}
        </span>
        {cuts > 0 && <Badge tone="warning">cut</Badge>}
        <span className="shrink-0 text-right tabular-nums sm:min-w-24">
          {times > 1 && `${times.toLocaleString("en-US")} × `}
          {size.toLocaleString("en-US")}
        </span>
      </summary>
      <div className="flex flex-col gap-1.5 pt-1 pr-3 pb-2 pl-8 text-xs">
        {text !== null && (
          <pre className="wrap-anywhere whitespace-pre-wrap rounded-md border bg-canvas px-3 py-2">
            {text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text}
          </pre>
        )}
        {cuts > 0 && (
          <p className="text-warning">
            It is longer than {plural(CONTEXT_LIMIT, "character")}, so the model got only a preview.
          </p>
        )}
        <ul aria-label="Events" className="flex flex-wrap gap-x-4 gap-y-1">
          {runs.map(({ id, sessionId, at }) => (
            <li key={id}>
              <Link href={sessionHref(sessionId, id)} className="text-accent hover:underline">
                Event {id} in {nameIn(names, sessionId)}
              </Link>{" "}
              <Ago at={at} />
            </li>
          ))}
          {times > runs.length && <li className="text-muted">and {times - runs.length} earlier</li>}
        </ul>
      </div>
    </details>
  );
}
