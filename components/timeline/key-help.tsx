import { Dialog } from "@base-ui/react/dialog";
import { X } from "lucide-react";
import { buttonClass } from "@/components/ui/button";
import { groupBy } from "@/domain/collections";
import { shortcuts } from "./keys";

const keyCaps: Record<string, string> = {
  ArrowDown: "↓",
  ArrowUp: "↑",
  ArrowLeft: "←",
  ArrowRight: "→",
  Escape: "Esc",
};

export const KeyHelp = ({ open, onOpenChange }: { open: boolean; onOpenChange(open: boolean): void }) => (
  <Dialog.Root open={open} onOpenChange={onOpenChange}>
    <Dialog.Portal>
      <Dialog.Backdrop className="fixed inset-0 z-20 bg-scrim" />
      <Dialog.Popup className="fixed top-1/8 left-1/2 z-20 max-h-4/5 w-2xl max-w-[calc(100vw-2rem)] -translate-x-1/2 overflow-y-auto rounded-xl border border-edge bg-surface p-5 shadow-2xl">
        <div className="flex items-center justify-between">
          <Dialog.Title className="font-semibold text-base">Timeline shortcuts</Dialog.Title>
          <Dialog.Close aria-label="Close" className={buttonClass({ variant: "quiet", small: true })}>
            <X />
          </Dialog.Close>
        </div>
        <div className="my-4 grid gap-x-10 gap-y-4 sm:grid-cols-2">
          {Array.from(
            groupBy(Object.values(shortcuts), ({ group }) => group),
            ([group, members]) => (
              <div key={group}>
                <h3 className="mb-1 font-medium text-muted text-xs">{group}</h3>
                <dl>
                  {members.map(({ keys, does }) => (
                    <div key={does} className="flex h-6 items-center justify-between">
                      <dt>{does}</dt>
                      <dd className="flex gap-1">
                        {keys.map((key) => (
                          <kbd
                            key={key}
                            className="min-w-5 rounded border border-edge bg-canvas px-1 text-center font-mono text-xs"
                          >
                            {keyCaps[key] ?? key}
                          </kbd>
                        ))}
                      </dd>
                    </div>
                  ))}
                </dl>
              </div>
            ),
          )}
        </div>
        <Dialog.Description className="border-t pt-3 text-muted">
          In the lanes, drag to select a range, scroll to zoom, and scroll sideways or with Shift to pan. Drag
          in the minimap to move the view.
        </Dialog.Description>
      </Dialog.Popup>
    </Dialog.Portal>
  </Dialog.Root>
);
