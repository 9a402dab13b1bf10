"use client";

import { Pause } from "lucide-react";
import { useRouter } from "next/navigation";
import { useEffect, useRef, useState, useTransition } from "react";
import { Badge, Dot } from "@/components/ui/badge";
import { onChange } from "./changes";
import { stayConnected, useConnection } from "./connection";
import { watchPointer } from "./pointer-hold";
import { protectRouterRequests } from "./router-requests";
import { inTurn } from "./router-turns";

/** The first change after a lull shows at once. The next waits, so that a busy session leaves the page time to answer. */
const REFRESH_EVERY_MS = 150;

const connections = {
  connecting: { tone: "neutral", text: "Connecting", title: undefined },
  live: {
    tone: "good",
    text: "Live",
    title: "This page updates as events arrive, but keeps still while you point at a button.",
  },
  lost: { tone: "danger", text: "Disconnected", title: "Run `hookscope` again. The hooks go on recording." },
} as const;

/** Renders the page again whenever the console's data changes, and shows whether it still can. */
export function LiveUpdates() {
  const router = useRouter();
  const connection = useConnection();
  const [stale, setStale] = useState(false);
  const [refreshing, startRefresh] = useTransition();
  const [held, setHeld] = useState(false);
  const refreshedAt = useRef(0);
  const endTurn = useRef(() => {});

  useEffect(() => onChange(() => setStale(true)), []);
  useEffect(() => watchPointer(setHeld), []);
  useEffect(protectRouterRequests, []);
  useEffect(() => {
    // A stream opens with a change, which should not compete with the page's own loading.
    refreshedAt.current = performance.now();
    return stayConnected();
  }, []);

  useEffect(() => {
    if (!refreshing) endTurn.current();
  }, [refreshing]);

  // One refresh at a time.
  useEffect(() => {
    if (!stale || held || refreshing || connection !== "live") return;
    const waitMs = refreshedAt.current + REFRESH_EVERY_MS - performance.now();
    const timer = setTimeout(() => {
      refreshedAt.current = performance.now();
      setStale(false);
      inTurn(() => {
        startRefresh(() => router.refresh());
        return new Promise<void>((resolve) => {
          endTurn.current = resolve;
        });
      });
    }, waitMs);
    return () => clearTimeout(timer);
  }, [stale, held, refreshing, connection, router]);

  const { tone, text, title } = connections[connection];
  return (
    <div role="status" aria-label="Connection" data-connection={connection} className="flex">
      <Badge tone={tone} title={title}>
        {held && stale ? (
          <Pause role="img" aria-label="Waiting for the pointer" className="-mx-0.5 size-2.5 fill-current" />
        ) : (
          <Dot />
        )}
        {text}
      </Badge>
    </div>
  );
}
