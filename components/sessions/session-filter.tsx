"use client";

import { Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { hrefOf } from "@/components/ui/href";

/** Uncontrolled, so that an answer to an earlier keystroke never undoes a later one. */
export function SessionFilter({ q, state }: { q?: string; state?: string }) {
  const router = useRouter();
  return (
    <label className="flex h-7 w-64 items-center gap-1.5 rounded-md border border-edge bg-surface px-2 text-muted focus-within:border-accent">
      <Search />
      <input
        type="search"
        aria-label="Filter sessions"
        placeholder="Title, project, branch or id"
        maxLength={200}
        defaultValue={q}
        onChange={({ target }) => router.replace(hrefOf("/sessions", { q: target.value.trim(), state }))}
        className="min-w-0 flex-1 text-ink outline-none placeholder:text-muted"
      />
    </label>
  );
}
