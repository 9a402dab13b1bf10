"use client";

import { Menu } from "@base-ui/react/menu";
import { Ellipsis } from "lucide-react";
import type { Action } from "@/components/actions/outcome";
import { perform } from "@/components/actions/perform";
import { buttonClass } from "@/components/ui/button";
import type { Finding } from "@/domain/findings/finding";
import type { Mute } from "@/domain/findings/mutes";

export interface MuteActions {
  dismiss: Action<string>;
  reopen: Action<string>;
  mute: Action<Mute>;
  unmute: Action<Mute>;
}

interface FindingMenuProps {
  finding: Pick<Finding, "id" | "status" | "kind" | "hook" | "project">;
  /** The mutes that cover it. */
  mutes: Mute[];
  actions: MuteActions;
}

/** The ways to dismiss or mute a finding, or to hear of it again. */
export function FindingMenu({ finding, mutes, actions }: FindingMenuProps) {
  const item = (text: string, action: Action) => (
    <Menu.Item
      key={text}
      onClick={() => perform(action)}
      className="cursor-pointer rounded px-2.5 py-1 outline-none data-highlighted:bg-hover"
    >
      {text}
    </Menu.Item>
  );
  const muteItem = (by: Mute["by"]) => {
    const [muted, value] = [mutes.find((mute) => mute.by === by), finding[by]];
    if (muted) return item(`Unmute this ${by}`, () => actions.unmute(muted));
    return value && item(`Mute this ${by}`, () => actions.mute({ by, value }));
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
              ? item("Dismiss", () => actions.dismiss(finding.id))
              : mutes.length === 0 && item("Reopen", () => actions.reopen(finding.id))}
            {(["kind", "hook", "project"] as const).map(muteItem)}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}
