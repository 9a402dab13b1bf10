"use client";

import { Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { ActionButton } from "@/components/actions/action-button";
import type { Action } from "@/components/actions/outcome";

export function ForgetButton({ sessionId, forget }: { sessionId: string; forget: Action<string> }) {
  const router = useRouter();
  async function forgetAndLeave() {
    const outcome = await forget(sessionId);
    if (outcome.done) router.replace("/sessions");
    return outcome;
  }
  return (
    <ActionButton
      action={forgetAndLeave}
      confirm={{
        title: "Forget this session for good?",
        text: "Its events and findings are wiped from the database, and nothing more of it is ever recorded. This cannot be undone. Claude Code's own transcript stays.",
        verb: "Forget it",
      }}
      variant="quiet"
      small
    >
      <Trash2 />
      Forget
    </ActionButton>
  );
}
