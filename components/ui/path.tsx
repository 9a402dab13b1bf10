"use client";

import { createContext, type ReactNode, use } from "react";
import { folderOf, type Namesakes, projectName } from "@/domain/sessions/project-name";
import { baseName } from "@/domain/text/format";
import { shortenPaths } from "@/domain/text/paths";

interface Places {
  namesakes: Namesakes;
  home?: string;
}

const PlacesContext = createContext<Places>({ namesakes: new Map() });

/** What every page needs to know to name a project or a path. */
export const KnownPlaces = ({ children, ...places }: Places & { children: ReactNode }) => (
  <PlacesContext value={places}>{children}</PlacesContext>
);

/** Text with its paths as seen from `project`, or else from the home folder. */
export const ShortPaths = ({ text, project }: { text: string; project?: string }) =>
  shortenPaths(text, { project: project && folderOf(project), home: use(PlacesContext).home });

/** A path that is cut in its folders, never in its name, when there is no room. */
export function Path({ path }: { path: string }) {
  const name = baseName(path);
  const short = shortenPaths(path, { home: use(PlacesContext).home });
  return (
    <code title={path} className="flex min-w-0 text-xs">
      <span className="truncate text-muted">{short.slice(0, -name.length)}</span>
      <span className="max-w-full shrink-0 truncate">{name}</span>
    </code>
  );
}

export function useProjectName(): (path: string) => string {
  const { namesakes } = use(PlacesContext);
  return (path) => projectName(path, namesakes);
}

export function ProjectName({ path }: { path: string | null }) {
  const nameOf = useProjectName();
  return path && <span title={path}>{nameOf(path)}</span>;
}
