import { TriangleAlert } from "lucide-react";
import { cx } from "@/components/ui/classes";
import { panelClass } from "@/components/ui/page";
import { Path } from "@/components/ui/path";
import { type HookFile, type HookProblem, placeOfHook } from "@/domain/hooks/hook";
import { describeFault, type HookReport } from "@/domain/hooks/report";
import type { Shorten } from "./hook-cells";

interface HookProblemsProps {
  hooks: HookReport[];
  files: HookFile[];
  shorten: Shorten;
}

/** What is wrong as far as can be told without running anything, each with its fix. */
export function HookProblems({ hooks, files, shorten }: HookProblemsProps) {
  const problems: { name?: string; place: string; summary: string; fix?: HookProblem["fix"] }[] = [
    ...files.flatMap(({ file, faults }) =>
      faults.map((fault) => ({
        place: placeOfHook({ file, line: fault.line }),
        summary: `The file ${describeFault(fault)}`,
      })),
    ),
    ...hooks.flatMap(({ definition, name, problems }) =>
      definition ? problems.map((problem) => ({ ...problem, name, place: placeOfHook(definition) })) : [],
    ),
  ];
  const distinct = new Map(problems.map((problem) => [problem.place + problem.summary, problem]));
  if (distinct.size === 0) return null;

  return (
    <ul aria-label="Problems" className={cx(panelClass, "divide-y")}>
      {Array.from(distinct, ([key, { name, place, summary, fix }]) => (
        <li key={key} className="flex gap-x-2 px-3 py-2 max-md:flex-wrap">
          <TriangleAlert className="mt-0.75 text-danger" />
          <div className="wrap-anywhere min-w-0 flex-1">
            <p>
              {name && <b className="font-semibold">{name}: </b>}
              {shorten(summary)}
            </p>
            {fix && (
              <p className="text-muted">
                {fix.label}. {shorten(fix.detail)}{" "}
                {fix.command && (
                  <code className="mt-0.5 block select-all text-ink text-xs">{fix.command}</code>
                )}
              </p>
            )}
          </div>
          <div className="mt-0.5 min-w-0 max-md:basis-full max-md:pl-5.5 md:max-w-1/3">
            <Path path={shorten(place)} />
          </div>
        </li>
      ))}
    </ul>
  );
}
