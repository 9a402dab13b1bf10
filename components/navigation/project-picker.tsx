"use client";

import { useRouter } from "next/navigation";
import { Badge } from "@/components/ui/badge";
import { useProjectName } from "@/components/ui/path";
import { Choices } from "./choices";

const MOST_TABS = 5;

interface ProjectPickerProps {
  projects: { path: string; href: string; open?: number }[];
  /** Null for all of them. */
  current: string | null;
  /** Where all projects are shown together. */
  allHref?: string;
}

export function ProjectPicker({ projects, current, allHref }: ProjectPickerProps) {
  const router = useRouter();
  const nameOf = useProjectName();
  const tabs = projects.filter(({ path }, index) => index < MOST_TABS || path === current);
  const more = projects.filter((project) => !tabs.includes(project));
  // In the order of their names, so that a tab does not move away as its findings are mended.
  const choices = tabs
    .sort((a, b) => nameOf(a.path).localeCompare(nameOf(b.path), "en") || a.path.localeCompare(b.path, "en"))
    .map(({ path, href, open = 0 }) => ({
      href,
      current: path === current,
      title: path,
      text: (
        <>
          <span className="truncate">{nameOf(path)}</span>
          {open > 0 && <Badge tone="danger">{open}</Badge>}
        </>
      ),
    }));

  const all = allHref ? [{ href: allHref, current: current === null, text: <span>All</span> }] : [];

  return (
    <>
      <Choices label="Project" choices={[...all, ...choices]} />
      {more.length > 0 && (
        <select
          aria-label="More projects"
          value=""
          onChange={({ target }) => router.push(target.value)}
          className="h-7 w-24 shrink-0 rounded-md border border-edge bg-surface px-1.5"
        >
          <option value="">{more.length} more</option>
          {more.map(({ path, href, open = 0 }) => (
            <option key={path} value={href}>
              {open > 0 ? `${path} (${open} open)` : path}
            </option>
          ))}
        </select>
      )}
    </>
  );
}
