"use client";

import { Search } from "lucide-react";
import { debounce, useQueryStates } from "nuqs";
import { searchPage } from "@/components/navigation/pages";
import { useProjectName } from "@/components/ui/path";
import { MAX_QUERY, searchKindNames, searchKinds } from "@/domain/events/search";

const TYPING_MS = 200;
const fieldClass = "h-7 rounded-md border border-edge bg-surface px-1.5 text-ink";

/** The words and the filters, which it keeps in the address. */
export function SearchForm({ projects }: { projects: string[] }) {
  const nameOf = useProjectName();
  const sorted = projects.toSorted((a, b) => nameOf(a).localeCompare(nameOf(b), "en"));
  const [{ q, project, kind, from, to }, change] = useQueryStates(searchPage.params, { shallow: false });
  const day = (label: string, name: "from" | "to", value: string | null) => (
    <label className="flex items-center gap-1.5 text-muted">
      {label}
      <input
        type="date"
        value={value ?? ""}
        max="9999-12-31"
        onChange={({ target }) => change({ [name]: target.value || null, page: null })}
        className={fieldClass}
      />
    </label>
  );

  return (
    <search className="flex flex-wrap items-center gap-2">
      <label className="flex h-7 min-w-48 flex-1 items-center gap-1.5 rounded-md border border-edge bg-surface px-2 text-muted focus-within:border-accent">
        <Search />
        <input
          type="search"
          aria-label="Words to find"
          placeholder="Prompts, commands, paths and output"
          maxLength={MAX_QUERY}
          value={q ?? ""}
          onChange={({ target }) =>
            change({ q: target.value || null, page: null }, { limitUrlUpdates: debounce(TYPING_MS) })
          }
          className="min-w-0 flex-1 text-ink outline-none placeholder:text-muted"
        />
      </label>
      <select
        aria-label="Project"
        value={project ?? ""}
        onChange={({ target }) => change({ project: target.value || null, session: null, page: null })}
        className={`${fieldClass} max-w-48`}
      >
        <option value="">All projects</option>
        {sorted.map((path) => (
          <option key={path} value={path}>
            {nameOf(path)}
          </option>
        ))}
      </select>
      <select
        aria-label="Kind"
        value={kind ?? ""}
        onChange={({ target }) => change({ kind: searchPage.params.kind.parse(target.value), page: null })}
        className={fieldClass}
      >
        <option value="">All kinds</option>
        {searchKindNames.map((name) => (
          <option key={name} value={name}>
            {searchKinds[name].name}
          </option>
        ))}
      </select>
      {day("From", "from", from)}
      {day("To", "to", to)}
    </search>
  );
}
