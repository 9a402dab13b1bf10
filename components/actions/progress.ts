import { fetchJson } from "@/components/live/fetch-json";
import type { Work } from "@/domain/cleanup/leftover-list";
import { plural } from "@/domain/text/format";
import { toasts } from "./toasts";

const POLL_MS = 400;

/** Runs an action, and shows in a toast how far it has come if it is long and has many items. */
export async function withProgress<Answer>(action: () => Promise<Answer>): Promise<Answer> {
  const over = new AbortController();
  let id: string | undefined;
  let timer = setTimeout(poll, POLL_MS);

  async function poll(): Promise<void> {
    const work = await fetchJson<Work | null>("/api/work", {}, over.signal).catch(() => null);
    if (over.signal.aborted) return;
    timer = setTimeout(poll, POLL_MS);
    if (!work || work.total < 2) return;
    const title = `${work.verb}: ${work.done.toLocaleString("en-US")} of ${plural(work.total, "item")}`;
    if (id) toasts.update(id, { title });
    else id = toasts.add({ title, type: "working", timeout: 0 });
  }

  try {
    return await action();
  } finally {
    clearTimeout(timer);
    over.abort();
    if (id) toasts.close(id);
  }
}
