import { SearchX } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";

export default function NotFound() {
  return (
    <Page title="Not found">
      <EmptyState
        icon={SearchX}
        title="Nothing is recorded at this address"
        action={<ButtonLink href="/sessions">See all sessions</ButtonLink>}
      >
        The link may be mistyped, or come from another machine's console.
      </EmptyState>
    </Page>
  );
}
