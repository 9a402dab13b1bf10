import type { Tone } from "@/components/ui/classes";
import type { EffectKind } from "@/domain/hooks/effect";

export const effectLooks: Record<EffectKind, { word: string; tone: Tone }> = {
  halted: { word: "Session stopped", tone: "warning" },
  denied: { word: "Denied", tone: "warning" },
  blocked: { word: "Blocked", tone: "warning" },
  asked: { word: "Asked the user", tone: "warning" },
  deferred: { word: "Deferred", tone: "warning" },
  failed: { word: "Hook failed", tone: "danger" },
  dropped: { word: "Answer dropped", tone: "danger" },
  rewrote: { word: "Rewritten", tone: "accent" },
  allowed: { word: "Allowed", tone: "good" },
  context: { word: "Context added", tone: "accent" },
  message: { word: "Message shown", tone: "neutral" },
};
