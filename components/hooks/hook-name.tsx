"use client";

import { Popover } from "@base-ui/react/popover";
import { CopyButton } from "@/components/ui/copy-button";

interface HookNameProps {
  name: string;
  command: string | null;
  /** Where it is defined, in full. */
  place?: string;
  notes?: string[];
}

/** A hook's short name, which opens to its command. */
export const HookName = ({ name, command, place, notes = [] }: HookNameProps) => (
  <Popover.Root>
    <Popover.Trigger
      title={name}
      className="min-w-12 cursor-pointer truncate py-0.5 text-left decoration-dotted underline-offset-3 hover:underline"
    >
      {name}
    </Popover.Trigger>
    <Popover.Portal>
      <Popover.Positioner align="start" sideOffset={4} collisionPadding={12} className="z-20">
        <Popover.Popup className="wrap-anywhere flex max-h-(--available-height) w-xl max-w-(--available-width) flex-col gap-1.5 overflow-y-auto rounded-lg border border-edge bg-surface p-3 shadow-xl outline-none">
          <div className="flex items-center justify-between gap-2">
            <Popover.Title className="font-semibold">{name}</Popover.Title>
            {command && <CopyButton text={command} what="the command" />}
          </div>
          {command && (
            <pre className="whitespace-pre-wrap rounded-md border bg-canvas px-2.5 py-2 text-xs">
              {command}
            </pre>
          )}
          {place && <code className="text-muted text-xs">{place}</code>}
          {notes.map((note) => (
            <p key={note} className="text-muted">
              {note}
            </p>
          ))}
        </Popover.Popup>
      </Popover.Positioner>
    </Popover.Portal>
  </Popover.Root>
);
