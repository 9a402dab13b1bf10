"use client";

import { type ReactNode, useEffect, useRef } from "react";

/** Scrolls, and brings the selected row into view when the selection changes: never on a live refresh. */
export function RevealSelection({ selectedId, children }: { selectedId?: number; children: ReactNode }) {
  const scroller = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const row = scroller.current?.querySelector('[aria-current="true"]');
    if (selectedId === undefined || !scroller.current || !row) return;
    const view = scroller.current.getBoundingClientRect();
    const { top, bottom } = row.getBoundingClientRect();
    if (top < view.top || bottom > view.bottom) row.scrollIntoView({ block: "center" });
  }, [selectedId]);

  return (
    <div ref={scroller} className="relative min-h-0 flex-1 overflow-y-auto">
      {children}
    </div>
  );
}
