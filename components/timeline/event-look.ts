import {
  Ban,
  Bell,
  Bot,
  Braces,
  Dot,
  Folder,
  Hand,
  ListChecks,
  type LucideIcon,
  MessageSquare,
  Play,
  Power,
  Repeat,
  ShieldCheck,
  Sparkle,
  Square,
  Variable,
  Webhook,
  Wrench,
} from "lucide-react";
import type { Tone } from "@/components/ui/classes";
import type { Outline } from "@/domain/events/timeline";
import { isToolCall, type Row } from "./model/rows";

interface Look {
  name: string;
  icon: LucideIcon;
  tone?: Tone;
  /** Its label is a sentence, not a command or a path. */
  prose?: boolean;
}

const looks = new Map<string, Look>([
  ["SessionStart", { name: "Session start", icon: Play }],
  ["SessionEnd", { name: "Session end", icon: Power }],
  ["UserPromptSubmit", { name: "Prompt", icon: MessageSquare, tone: "accent", prose: true }],
  ["Stop", { name: "Stop", icon: Square, prose: true }],
  ["Notification", { name: "Notification", icon: Bell, prose: true }],
  ["PermissionRequest", { name: "Permission", icon: Hand, tone: "warning" }],
  ["SubagentStart", { name: "Subagent start", icon: Bot }],
  ["SubagentStop", { name: "Subagent stop", icon: Bot, prose: true }],
  ["model.reply", { name: "Reply", icon: Sparkle, prose: true }],
  ["stop.block", { name: "Stop blocked", icon: Ban, tone: "loop", prose: true }],
  ["stop.override", { name: "Block overridden", icon: Ban, tone: "danger", prose: true }],
  ["hijack.prevented", { name: "Hijack prevented", icon: ShieldCheck, tone: "good", prose: true }],
  ["hook.run", { name: "Hook", icon: Webhook }],
  ["json.rejected", { name: "JSON rejected", icon: Braces, tone: "danger", prose: true }],
  ["settings.change", { name: "Settings", icon: Braces }],
  ["session.setup", { name: "Session folder", icon: Folder }],
  ["env.export", { name: "Export", icon: Variable }],
  ["task.write", { name: "Task", icon: ListChecks, prose: true }],
  ["env.skipped", { name: "Export skipped", icon: Variable, tone: "warning", prose: true }],
  ["loop.start", { name: "Loop start", icon: Repeat, tone: "loop", prose: true }],
  ["loop.end", { name: "Loop end", icon: Repeat, tone: "loop", prose: true }],
  ["action", { name: "Action", icon: Hand, tone: "accent", prose: true }],
]);

export const lookOfKind = (kind: string): Look => looks.get(kind) ?? { name: kind, icon: Dot };

export const lookOf = (event: Pick<Outline, "kind" | "tool">): Look =>
  isToolCall(event) ? { name: event.tool ?? "Tool", icon: Wrench } : lookOfKind(event.kind);

export const toneOf = (row: Row): Tone => (row.wrong ? "danger" : (lookOf(row.head).tone ?? "neutral"));
