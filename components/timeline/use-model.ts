import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { fetchJson } from "@/components/live/fetch-json";
import { followsChanges } from "@/components/live/query-provider";
import type { Outline, OutlinePage } from "@/domain/events/timeline";
import type { Finding } from "@/domain/findings/finding";
import { createModelBuilder, type ModelBuilder } from "./model/model";
import { outlinesOf } from "./model/outlines";

interface Loaded {
  builder: ModelBuilder;
  revision: number;
}

/** Asks for what is newer than the last revision seen, and for everything if an event has left the session. */
async function catchUp(session: string, known: Loaded | undefined, signal: AbortSignal): Promise<Loaded> {
  const pages: Outline[][] = [];
  let revision = known?.revision ?? 0;
  let fingerprint: OutlinePage["fingerprint"] = null;
  while (!fingerprint) {
    const page: OutlinePage = await fetchJson("/api/timeline", { session, after: revision }, signal);
    pages.push(outlinesOf(page));
    ({ revision, fingerprint } = page);
  }

  const builder = known?.builder ?? createModelBuilder(session);
  for (const page of pages) builder.add(page);
  const { firstId, movable } = builder.fingerprint();
  if (known && (firstId !== fingerprint.firstId || movable !== fingerprint.movable))
    return catchUp(session, undefined, signal);
  return revision === known?.revision ? known : { builder, revision };
}

/** A session's timeline, kept up to date. It is undefined until it has loaded, and null without events. */
export function useModel(sessionId: string, findings: Finding[]) {
  const { data, isError } = useQuery<Loaded>({
    queryKey: ["outlines", sessionId],
    queryFn: ({ client, queryKey, signal }) => catchUp(sessionId, client.getQueryData(queryKey), signal),
    meta: followsChanges,
    structuralSharing: false,
  });
  return { model: useMemo(() => data?.builder.build(findings), [data, findings]), failed: isError };
}
