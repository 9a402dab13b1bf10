"use client";

import { Menu } from "@base-ui/react/menu";
import { Ellipsis } from "lucide-react";
import { buttonClass } from "@/components/ui/button";
import { MenuPopup, menuItemClass } from "@/components/ui/menu";
import type { Finding } from "@/domain/findings/finding";
import type { Mute } from "@/domain/findings/mutes";
import { type MuteActions, undoable } from "./mute-actions";

interface FindingMenuProps {
  finding: Pick<Finding, "id" | "status" | "kind" | "hook" | "project">;
  /** The mutes that cover it. */
  mutes: Mute[];
  actions: MuteActions;
}

/** The ways to dismiss or mute a finding, or to hear of it again. */
export function FindingMenu({ finding, mutes, actions }: FindingMenuProps) {
  const { dismiss, reopen, mute, unmute } = undoable(actions);
  const item = (text: string, act: () => void) => (
    <Menu.Item key={text} onClick={act} className={menuItemClass}>
      {text}
    </Menu.Item>
  );
  const muteItem = (by: Mute["by"]) => {
    const [muted, value] = [mutes.find((one) => one.by === by), finding[by]];
    if (muted) return item(`Unmute this ${by}`, () => unmute(muted));
    return value && item(`Mute this ${by}`, () => mute({ by, value }));
  };

  return (
    <Menu.Root>
      <Menu.Trigger aria-label="Dismiss or mute" className={buttonClass({ variant: "quiet", small: true })}>
        <Ellipsis />
      </Menu.Trigger>
      <MenuPopup align="end">
        {finding.status !== "dismissed"
          ? item("Dismiss", () => dismiss(finding.id))
          : mutes.length === 0 && item("Reopen", () => reopen(finding.id))}
        {(["kind", "hook", "project"] as const).map(muteItem)}
      </MenuPopup>
    </Menu.Root>
  );
}
