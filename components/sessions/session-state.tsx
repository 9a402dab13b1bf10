import { Badge, Dot } from "@/components/ui/badge";
import { isImported, isOver, type Session } from "@/domain/sessions/session";

const states = {
  working: { tone: "good", text: "Working", title: "In the middle of a turn" },
  waiting: { tone: "warning", text: "Waiting", title: "Waiting for your answer" },
  idle: { tone: "neutral", text: "Idle", title: "Open, between turns" },
  ended: { tone: "neutral", text: "Ended", title: "Its client has exited" },
  dead: { tone: "warning", text: "Dead", title: "Its process went without ending the session" },
  unknown: { tone: "neutral", text: "Unknown", title: "Its process cannot be seen, so it counts as live" },
  imported: { tone: "neutral", text: "Imported", title: "From another machine, as it stood when exported" },
} as const;

export function SessionState({ session: { status, activity, worktree } }: { session: Session }) {
  const imported = isImported(worktree);
  const { tone, text, title } = states[imported ? "imported" : status === "live" ? activity : status];
  return (
    <Badge tone={tone} title={title}>
      {!imported && !isOver(status) && <Dot />}
      {text}
    </Badge>
  );
}
