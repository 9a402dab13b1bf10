import { Menu } from "@base-ui/react/menu";
import { Check, ChevronDown } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
import { cx } from "@/components/ui/classes";
import { oneLine } from "@/domain/text/format";
import { commandFor } from "./keys";

export const chipClass = (active: boolean) =>
  cx(
    "flex h-6 shrink-0 cursor-pointer items-center gap-1.5 rounded-md border px-1.5 font-medium text-xs",
    active ? "border-accent bg-accent-soft text-accent" : "bg-surface text-muted hover:text-ink",
  );

const itemClass =
  "flex cursor-pointer items-center gap-1.5 rounded py-1 pr-2.5 pl-1.5 outline-none data-highlighted:bg-hover";

interface FilterMenuProps {
  name: string;
  /** Their names, by value. */
  options: ReadonlyMap<string, string>;
  chosen: string[];
  onChange(chosen: string[]): void;
}

/** Takes any number of values. It has no use for letters, which stay the timeline's keys even while it is open. */
export function FilterMenu({ name, options, chosen, onChange }: FilterMenuProps) {
  const [open, setOpen] = useState(false);
  const all = `All ${name.toLowerCase()}s`;
  const nameOf = (value: string) => oneLine(options.get(value) ?? value, 60);
  const [first = all, ...others] = chosen.map(nameOf);
  // A link may ask for something that this session lacks, and that must show.
  const values = new Set([...options.keys(), ...chosen]);

  function leaveToTimeline(event: KeyboardEvent & { preventBaseUIHandler(): void }) {
    if (!commandFor(event.key) || (open && event.key.length > 1)) return;
    event.preventBaseUIHandler();
    setOpen(false);
  }

  return (
    <Menu.Root open={open} onOpenChange={setOpen} modal={false}>
      <Menu.Trigger
        aria-label={`${name}: ${[first, ...others].join(", ")}`}
        className={cx("w-24 xl:w-28", chipClass(chosen.length > 0))}
        onKeyDown={leaveToTimeline}
      >
        <span className="flex-1 truncate text-left">{first}</span>
        {others.length > 0 ? `+${others.length}` : <ChevronDown />}
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Positioner align="start" sideOffset={4} className="z-20">
          <Menu.Popup
            className="max-h-(--available-height) min-w-40 max-w-(--available-width) overflow-y-auto rounded-lg border border-edge bg-surface p-1 shadow-lg outline-none"
            onKeyDown={leaveToTimeline}
          >
            <Menu.Item className={cx(itemClass, "text-muted")} onClick={() => onChange([])}>
              <Check className={cx(chosen.length > 0 && "invisible")} />
              {all}
            </Menu.Item>
            {Array.from(values, (value) => (
              <Menu.CheckboxItem
                key={value}
                className={itemClass}
                checked={chosen.includes(value)}
                onCheckedChange={(on) =>
                  onChange(on ? [...chosen, value] : chosen.filter((one) => one !== value))
                }
              >
                <Check className={cx("text-accent", !chosen.includes(value) && "invisible")} />
                <span className="truncate">{nameOf(value)}</span>
              </Menu.CheckboxItem>
            ))}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}
