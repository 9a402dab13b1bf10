"use client";

import { RefreshCw } from "lucide-react";
import { useEffect, useTransition } from "react";
import { announceChange } from "@/components/live/changes";
import { Button } from "@/components/ui/button";
import type { SizingProgress } from "@/domain/cleanup/leftover";
import { plural } from "@/domain/text/format";

const POLL_MS = 500;

/** How far the sizing has come, or else the way to start it again. */
export function Sizing({ progress, measure }: { progress: SizingProgress | null; measure(): Promise<void> }) {
  const [pending, startTransition] = useTransition();

  // Sizing changes nothing in the database, so no live update tells of it.
  useEffect(() => {
    if (!progress) return;
    const timer = setTimeout(announceChange, POLL_MS);
    return () => clearTimeout(timer);
  }, [progress]);

  if (!progress) {
    return (
      <Button variant="quiet" disabled={pending} onClick={() => startTransition(measure)}>
        <RefreshCw />
        Measure again
      </Button>
    );
  }
  const { done, total } = progress;
  return (
    <div className="flex shrink-0 items-center gap-2 text-muted tabular-nums">
      {total > 0
        ? `Sizing ${done.toLocaleString("en-US")} of ${plural(total, "item")}`
        : "Looking for leftovers"}
      <div
        role="progressbar"
        aria-label="Sizing"
        aria-valuenow={done}
        aria-valuemax={total || 1}
        className="h-1 w-32 rounded-full bg-line"
      >
        <div className="h-full rounded-full bg-accent" style={{ width: `${(done / (total || 1)) * 100}%` }} />
      </div>
    </div>
  );
}
