"use client";

import { Search } from "lucide-react";
import { useQueryStates } from "nuqs";
import { sessionsPage } from "@/components/navigation/pages";
import { LONGEST_FILTER } from "@/components/navigation/parsers";

/** Uncontrolled, so that an answer to an earlier keystroke never undoes a later one. */
export function SessionFilter() {
  const [{ q }, change] = useQueryStates(sessionsPage.params, { shallow: false });
  return (
    <label className="flex h-7 w-64 items-center gap-1.5 rounded-md border border-edge bg-surface px-2 text-muted focus-within:border-accent">
      <Search />
      <input
        type="search"
        aria-label="Filter sessions"
        placeholder="Title, project, branch or id"
        maxLength={LONGEST_FILTER}
        defaultValue={q ?? ""}
        onChange={({ target }) => change({ q: target.value.trim() || null, cursor: null })}
        className="min-w-0 flex-1 text-ink outline-none placeholder:text-muted"
      />
    </label>
  );
}
