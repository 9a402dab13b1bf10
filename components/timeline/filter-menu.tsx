import { Menu } from "@base-ui/react/menu";
import { ChevronDown } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
import { cx } from "@/components/ui/classes";
import { MenuChoice, MenuPopup, menuItemClass } from "@/components/ui/menu";
import { oneLine } from "@/domain/text/format";
import { commandFor } from "./keys";

export const chipClass = (active: boolean) =>
  cx(
    "flex h-6 shrink-0 cursor-pointer items-center gap-1.5 rounded-md border px-1.5 font-medium text-xs",
    active ? "border-accent bg-accent-soft text-accent" : "bg-surface text-muted hover:text-ink",
  );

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
    <Menu.Root open={open} onOpenChange={setOpen}>
      <Menu.Trigger
        aria-label={`${name}: ${[first, ...others].join(", ")}`}
        className={cx("w-24 xl:w-28", chipClass(chosen.length > 0))}
        onKeyDown={leaveToTimeline}
      >
        <span className="flex-1 truncate text-left">{first}</span>
        {others.length > 0 ? `+${others.length}` : <ChevronDown />}
      </Menu.Trigger>
      <MenuPopup onKeyDown={leaveToTimeline}>
        <Menu.Item className={cx(menuItemClass, "pl-8 text-muted")} onClick={() => onChange([])}>
          {all}
        </Menu.Item>
        {Array.from(values, (value) => (
          <MenuChoice key={value} value={value} label={nameOf(value)} chosen={chosen} onChange={onChange} />
        ))}
      </MenuPopup>
    </Menu.Root>
  );
}
