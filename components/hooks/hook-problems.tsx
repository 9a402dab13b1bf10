import { TriangleAlert } from "lucide-react";
import { cx } from "@/components/ui/classes";
import { panelClass } from "@/components/ui/page";
import { type HookFile, type HookProblem, placeOfHook } from "@/domain/hooks/hook";
import type { HookReport } from "@/domain/hooks/report";
import { relativeTo } from "@/domain/text/format";

interface HookProblemsProps {
  hooks: HookReport[];
  files: HookFile[];
  project: string;
}

/** What is wrong as far as can be told without running anything, each with its fix. */
export function HookProblems({ hooks, files, project }: HookProblemsProps) {
  const problems: { place: string; summary: string; fix?: HookProblem["fix"] }[] = [
    ...files.flatMap(({ file, faults }) =>
      faults.map(({ line, reason }) => ({
        place: placeOfHook({ file, line }),
        summary: `The file has ${reason}, so none of its hooks run.`,
      })),
    ),
    ...hooks.flatMap(({ definition, problems }) =>
      definition ? problems.map((problem) => ({ ...problem, place: placeOfHook(definition) })) : [],
    ),
  ];
  const distinct = new Map(problems.map((problem) => [problem.place + problem.summary, problem]));
  if (distinct.size === 0) return null;

  return (
    <ul aria-label="Problems" className={cx(panelClass, "divide-y")}>
      {Array.from(distinct, ([key, { place, summary, fix }]) => (
        <li key={key} className="flex gap-2 px-3 py-2">
          <TriangleAlert className="mt-0.75 text-danger" />
          <div className="wrap-anywhere min-w-0 flex-1">
            <p>{summary.replaceAll(`${project}/`, "")}</p>
            {fix && (
              <p className="text-muted">
                {fix.label}. {fix.detail}{" "}
                {fix.command && (
                  <code className="mt-0.5 block select-all text-ink text-xs">{fix.command}</code>
                )}
              </p>
            )}
          </div>
          <code title={place} className="mt-0.5 max-w-1/3 truncate text-muted text-xs">
            {relativeTo(project, place)}
          </code>
        </li>
      ))}
    </ul>
  );
}
