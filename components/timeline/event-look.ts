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
import { effectLooks } from "@/components/hooks/effect-look";
import type { Tone } from "@/components/ui/classes";
import { isPrompt } from "@/domain/events/notification";
import type { Outline } from "@/domain/events/timeline";
import { kindOf } from "@/domain/kinds";
import type { IconName, Look } from "@/domain/kinds/kind";
import { isToolCall, type Row } from "./model/rows";

const icons: Record<IconName, LucideIcon> = {
  agent: Bot,
  bell: Bell,
  block: Ban,
  dot: Dot,
  folder: Folder,
  hand: Hand,
  hook: Webhook,
  json: Braces,
  loop: Repeat,
  message: MessageSquare,
  play: Play,
  power: Power,
  shield: ShieldCheck,
  sparkle: Sparkle,
  stop: Square,
  task: ListChecks,
  tool: Wrench,
  variable: Variable,
};

const withIcon = (look: Look) => ({ ...look, icon: icons[look.icon] });

export const lookOfKind = (kind: string) => withIcon(kindOf(kind).look);

type Head = Pick<Outline, "kind" | "tool" | "label"> & Partial<Pick<Outline, "setsUp">>;

function declaredLook(event: Head): Look {
  if (event.setsUp) return { name: "hookscope set-up", icon: "folder" };
  if (isToolCall(event)) return { name: event.tool ?? "Tool", icon: "tool" };
  return kindOf(event.kind === "UserPromptSubmit" && !isPrompt(event) ? "Notification" : event.kind).look;
}

export const lookOf = (event: Head) => withIcon(declaredLook(event));

export function toneOf({ head, wrong }: Row): Tone {
  if (wrong) return "danger";
  return (head.effect ? effectLooks[head.effect] : declaredLook(head)).tone ?? "neutral";
}
