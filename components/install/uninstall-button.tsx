import { Unplug } from "lucide-react";
import { ActionButton } from "@/components/actions/action-button";
import type { Action } from "@/components/actions/outcome";

export const UninstallButton = ({ files, uninstall }: { files: string[]; uninstall: Action }) => (
  <ActionButton
    action={uninstall}
    confirm={{
      title: "Uninstall hookscope’s hooks?",
      text: `Recording stops in every project, and so do hookscope’s loops, tap and guard. What was recorded stays. The entries are taken out of:\n\n${files.join("\n")}`,
      verb: "Uninstall",
    }}
  >
    <Unplug />
    Uninstall
  </ActionButton>
);
