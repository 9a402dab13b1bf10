"use client";

import { Download } from "lucide-react";
import { toasts } from "@/components/actions/toasts";
import { fetchJson } from "@/components/live/fetch-json";
import { buttonClass } from "@/components/ui/button";

const PATIENCE_MS = 60_000;

async function tellOfAdded(sessionIds: readonly string[]): Promise<void> {
  const params = { sessions: sessionIds.join("\n") };
  const title = await fetchJson<string | null>("/api/export/added", params, AbortSignal.timeout(PATIENCE_MS));
  if (title) toasts.add({ title, timeout: 0 });
}

export const ExportButton = ({ sessionIds }: { sessionIds: readonly string[] }) => (
  <a
    download
    href={`/api/export?${new URLSearchParams(sessionIds.map((id) => ["session", id]))}`}
    title="Save as one redacted file, with the other parties to its findings, for `hookscope import` on another machine"
    className={buttonClass({ variant: "quiet", small: true })}
    // A console that does not answer this fails the download too, which the browser shows.
    onClick={() => tellOfAdded(sessionIds).catch(() => {})}
  >
    <Download />
    Export
  </a>
);
