"use client";

import { CircleAlert } from "lucide-react";
import { useEffect } from "react";
import { untilBack, useWasLost } from "@/components/live/connection";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";

export default function ErrorPage() {
  const wasLost = useWasLost();
  // The console may have stopped before the page had its scripts, and only a reload asks for those again.
  // Next may show that error only once the console is back.
  useEffect(() => {
    if (wasLost) void untilBack().then(() => location.reload());
  }, [wasLost]);

  return (
    <Page title="Something went wrong">
      <EmptyState
        icon={CircleAlert}
        title="This page could not be shown"
        action={!wasLost && <Button onClick={() => location.reload()}>Try again</Button>}
      >
        {wasLost
          ? "It loads again when the console is back."
          : "The cause is printed in the terminal that runs hookscope. The hooks go on recording."}
      </EmptyState>
    </Page>
  );
}
