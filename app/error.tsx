"use client";

import { CircleAlert } from "lucide-react";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";

export default function ErrorPage() {
  return (
    <Page title="Something went wrong">
      <EmptyState
        icon={CircleAlert}
        title="This page could not be shown"
        action={<Button onClick={() => location.reload()}>Try again</Button>}
      >
        The cause is printed in the terminal that runs hookscope. The hooks go on recording.
      </EmptyState>
    </Page>
  );
}
