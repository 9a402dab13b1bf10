"use client";

import { Menu } from "@base-ui/react/menu";
import { Check, ChevronDown } from "lucide-react";
import { useQueryStates } from "nuqs";
import { sentenceCase } from "@/components/findings/finding-label";
import { findingsPage } from "@/components/navigation/pages";
import { Button, buttonClass } from "@/components/ui/button";
import { useProjectName } from "@/components/ui/path";
import { type Facet, type FacetCounts, facets } from "@/domain/findings/inbox";

/** A finding is listed if it has one of the values that are ticked in each menu. */
export function Filters({ counts }: { counts: FacetCounts }) {
  const [chosen, change] = useQueryStates(findingsPage.params, { shallow: false });
  return (
    <div className="flex flex-wrap items-center gap-2">
      {facets.map((facet) => (
        <Filter
          key={facet}
          facet={facet}
          counts={counts[facet]}
          chosen={chosen[facet]}
          onChange={(values) => change({ [facet]: values, page: null })}
        />
      ))}
      {facets.some((facet) => chosen[facet].length > 0) && (
        <Button variant="quiet" onClick={() => change(null)}>
          Clear filters
        </Button>
      )}
    </div>
  );
}

interface FilterProps {
  facet: Facet;
  counts: FacetCounts[Facet];
  chosen: string[];
  onChange(values: string[]): void;
}

function Filter({ facet, counts, chosen, onChange }: FilterProps) {
  const nameOf = useProjectName();
  const labelOf = facet === "project" ? nameOf : sentenceCase;
  const unmatched = chosen.filter((value) => !counts.some((option) => option.value === value));
  const options = [...counts, ...unmatched.map((value) => ({ value, count: 0 }))];
  if (facet === "project") options.sort((a, b) => labelOf(a.value).localeCompare(labelOf(b.value), "en"));
  const [first, ...others] = chosen;
  return (
    <Menu.Root>
      <Menu.Trigger className={buttonClass({})}>
        <span className="font-normal text-muted">{sentenceCase(facet)}</span>{" "}
        <span className="max-w-40 truncate">{first === undefined ? "All" : labelOf(first)}</span>
        {others.length > 0 && ` +${others.length}`}
        <ChevronDown className="text-muted" />
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Positioner align="start" sideOffset={4} className="z-20">
          <Menu.Popup className="max-h-(--available-height) min-w-48 max-w-[min(28rem,var(--available-width))] overflow-y-auto rounded-lg border border-edge bg-surface p-1 shadow-lg outline-none">
            {options.map(({ value, count }) => (
              <Menu.CheckboxItem
                key={value}
                label={labelOf(value)}
                checked={chosen.includes(value)}
                onCheckedChange={(on) =>
                  onChange(on ? [...chosen, value] : chosen.filter((one) => one !== value))
                }
                className="flex cursor-pointer items-center gap-2 rounded px-2 py-1 outline-none data-highlighted:bg-hover"
              >
                <span className="grid size-4 shrink-0 place-content-center rounded border border-edge">
                  <Menu.CheckboxItemIndicator render={<Check className="size-3 text-accent" />} />
                </span>
                <span title={value} className="truncate">
                  {labelOf(value)}
                </span>{" "}
                <span className="ml-auto pl-4 text-muted text-xs tabular-nums">{count}</span>
              </Menu.CheckboxItem>
            ))}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}
