"use client";

import { useQuery } from "@tanstack/react-query";
import { fetchJson } from "@/components/live/fetch-json";
import { followsChanges } from "@/components/live/query-provider";
import { mentionsIn, type SessionNames, withNames } from "@/domain/sessions/names";

/** A sentence that is made in the browser, with its sessions called by title. */
export function Named({ text }: { text: string }) {
  const ids = mentionsIn(text).join(" ");
  const { data: names = {} } = useQuery({
    queryKey: ["names", ids],
    queryFn: ({ signal }) => fetchJson<SessionNames>("/api/names", { ids }, signal),
    enabled: ids !== "",
    meta: followsChanges,
  });
  return withNames(text, names);
}
