"use client";

import { Menu } from "@base-ui/react/menu";
import { Ellipsis } from "lucide-react";
import { buttonClass } from "@/components/ui/button";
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
    <Menu.Item
      key={text}
      onClick={act}
      className="cursor-pointer rounded px-2.5 py-1 outline-none data-highlighted:bg-hover"
    >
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
      <Menu.Portal>
        <Menu.Positioner align="end" sideOffset={4} className="z-20">
          <Menu.Popup className="min-w-40 rounded-lg border border-edge bg-surface p-1 shadow-lg outline-none">
            {finding.status !== "dismissed"
              ? item("Dismiss", () => dismiss(finding.id))
              : mutes.length === 0 && item("Reopen", () => reopen(finding.id))}
            {(["kind", "hook", "project"] as const).map(muteItem)}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}
