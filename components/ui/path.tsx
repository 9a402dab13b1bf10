"use client";

import { createContext, type ReactNode, use } from "react";
import { type Namesakes, projectName } from "@/domain/sessions/project-name";
import { baseName } from "@/domain/text/format";

/** A path that is cut in its folders, never in its name, when there is no room. */
export function Path({ path }: { path: string }) {
  const name = baseName(path);
  return (
    <code title={path} className="flex min-w-0 text-xs">
      <span className="truncate text-muted">{path.slice(0, -name.length)}</span>
      <span className="max-w-full shrink-0 truncate">{name}</span>
    </code>
  );
}

const NamesakesContext = createContext<Namesakes>(new Map());

export const ProjectNames = ({ namesakes, children }: { namesakes: Namesakes; children: ReactNode }) => (
  <NamesakesContext value={namesakes}>{children}</NamesakesContext>
);

export function useProjectName(): (path: string) => string {
  const namesakes = use(NamesakesContext);
  return (path) => projectName(path, namesakes);
}

export function ProjectName({ path }: { path: string | null }) {
  const nameOf = useProjectName();
  return path && <span title={path}>{nameOf(path)}</span>;
}
