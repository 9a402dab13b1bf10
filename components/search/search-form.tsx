"use client";

import { debounce, useQueryStates } from "nuqs";
import { searchPage } from "@/components/navigation/pages";
import { Filter } from "@/components/ui/filter";
import { useProjectName } from "@/components/ui/path";
import { SearchBox } from "@/components/ui/search-box";
import { MAX_QUERY, searchKindNames, searchKinds } from "@/domain/events/search";

const TYPING_MS = 200;

/** The words and the filters, which it keeps in the address. */
export function SearchForm({ projects }: { projects: string[] }) {
  const nameOf = useProjectName();
  const [{ q, project, kind, from, to }, change] = useQueryStates(searchPage.params, { shallow: false });
  const day = (label: string, name: "from" | "to", value: string | null) => (
    <label className="flex items-center gap-1.5 text-muted">
      {label}
      <input
        type="date"
        value={value ?? ""}
        max="9999-12-31"
        onChange={({ target }) => change({ [name]: target.value || null, page: null })}
        className="h-7 rounded-md border border-edge bg-surface px-1.5 text-ink"
      />
    </label>
  );

  return (
    <search className="flex flex-wrap items-center gap-2">
      <SearchBox
        aria-label="Words to find"
        placeholder="Prompts, commands, paths and output"
        maxLength={MAX_QUERY}
        value={q ?? ""}
        onChange={({ target }) =>
          change({ q: target.value || null, page: null }, { limitUrlUpdates: debounce(TYPING_MS) })
        }
        className="min-w-48 flex-1"
      />
      <Filter
        name="Project"
        options={projects.map((value) => ({ value }))}
        labelOf={nameOf}
        sorted
        chosen={project}
        onChange={(chosen) => change({ project: chosen, session: null, page: null })}
      />
      <Filter
        name="Kind"
        options={searchKindNames.map((value) => ({ value }))}
        labelOf={(value) => searchKinds[value].name}
        chosen={kind}
        onChange={(chosen) => change({ kind: chosen, page: null })}
      />
      {day("From", "from", from)}
      {day("To", "to", to)}
    </search>
  );
}
