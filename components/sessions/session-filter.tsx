"use client";

import { useQueryStates } from "nuqs";
import { sessionsPage } from "@/components/navigation/pages";
import { LONGEST_FILTER } from "@/components/navigation/parsers";
import { SearchBox } from "@/components/ui/search-box";

/** Uncontrolled, so that an answer to an earlier keystroke never undoes a later one. */
export function SessionFilter() {
  const [{ q }, change] = useQueryStates(sessionsPage.params, { shallow: false });
  return (
    <SearchBox
      aria-label="Filter sessions"
      placeholder="Title, project, branch or id"
      maxLength={LONGEST_FILTER}
      defaultValue={q ?? ""}
      onChange={({ target }) => change({ q: target.value.trim() || null, cursor: null })}
      className="w-64"
    />
  );
}
