import { Menu } from "@base-ui/react/menu";
import { Check } from "lucide-react";
import type { ReactNode } from "react";

interface MenuPopupProps extends Pick<Menu.Popup.Props, "children" | "onKeyDown"> {
  align?: "start" | "end";
}

/** What a `Menu.Root` opens. It is drawn outside the page's landmarks, and so is one itself. */
export const MenuPopup = ({ align = "start", ...popup }: MenuPopupProps) => (
  <Menu.Portal role="region" aria-label="Open menu">
    <Menu.Positioner align={align} sideOffset={4} className="z-20">
      <Menu.Popup
        className="max-h-(--available-height) min-w-40 max-w-[min(28rem,var(--available-width))] overflow-y-auto rounded-lg border border-edge bg-surface p-1 shadow-lg outline-none"
        {...popup}
      />
    </Menu.Positioner>
  </Menu.Portal>
);

export const menuItemClass =
  "flex cursor-pointer items-center gap-2 rounded px-2 py-1 outline-none data-highlighted:bg-hover";

interface MenuChoiceProps<Value> {
  value: Value;
  label: string;
  chosen: Value[];
  onChange(chosen: Value[]): void;
  children?: ReactNode;
}

/** One value of a filter that takes several. */
export const MenuChoice = <Value extends string>({
  value,
  label,
  chosen,
  onChange,
  children,
}: MenuChoiceProps<Value>) => (
  <Menu.CheckboxItem
    label={label}
    checked={chosen.includes(value)}
    onCheckedChange={(on) => onChange(on ? [...chosen, value] : chosen.filter((one) => one !== value))}
    className={menuItemClass}
  >
    <span className="grid size-4 shrink-0 place-content-center rounded border border-edge">
      <Menu.CheckboxItemIndicator render={<Check className="size-3 text-accent" />} />
    </span>
    <span title={value} className="truncate">
      {label}
    </span>{" "}
    {children}
  </Menu.CheckboxItem>
);
