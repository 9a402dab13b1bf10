"use client";

import { useTransition } from "react";
import { type MuteActions, undoable } from "@/components/findings/mute-actions";
import { Button } from "@/components/ui/button";
import type { Mute } from "@/domain/findings/mutes";

export function UnmuteButton({ mute, actions }: { mute: Mute; actions: MuteActions }) {
  const [pending, startTransition] = useTransition();
  return (
    <Button
      small
      aria-label={`Unmute the ${mute.by} ${mute.value}`}
      aria-disabled={pending}
      onClick={() => !pending && startTransition(() => undoable(actions).unmute(mute))}
    >
      Unmute
    </Button>
  );
}
