import { Menu } from "@base-ui/react/menu";
import { ChevronDown } from "lucide-react";
import { buttonClass } from "./button";
import { MenuChoice, MenuPopup } from "./menu";

interface Option<Value> {
  value: Value;
  count?: number;
}

interface FilterProps<Value> {
  name: string;
  options: readonly Option<Value>[];
  labelOf(value: Value): string;
  /** In the order of their labels. */
  sorted?: boolean;
  chosen: Value[];
  onChange(chosen: Value[]): void;
}

/** A menu that narrows a list to any number of values. */
export function Filter<Value extends string>({
  name,
  options,
  labelOf,
  sorted,
  chosen,
  onChange,
}: FilterProps<Value>) {
  // A link may ask for a value that nothing has, and that must show.
  const unmatched = chosen.filter((value) => !options.some((option) => option.value === value));
  const all: Option<Value>[] = [...options, ...unmatched.map((value) => ({ value, count: 0 }))];
  if (sorted) all.sort((a, b) => labelOf(a.value).localeCompare(labelOf(b.value), "en"));
  const [first, ...others] = chosen;
  return (
    <Menu.Root>
      <Menu.Trigger className={buttonClass({})}>
        <span className="font-normal text-muted">{name}</span>{" "}
        <span className="max-w-40 truncate">{first === undefined ? "All" : labelOf(first)}</span>
        {others.length > 0 && ` +${others.length}`}
        <ChevronDown className="text-muted" />
      </Menu.Trigger>
      <MenuPopup>
        {all.map(({ value, count }) => (
          <MenuChoice key={value} value={value} label={labelOf(value)} chosen={chosen} onChange={onChange}>
            <span className="ml-auto pl-4 text-muted text-xs tabular-nums">{count}</span>
          </MenuChoice>
        ))}
      </MenuPopup>
    </Menu.Root>
  );
}
