"use client";

import { useQueryStates } from "nuqs";
import { sentenceCase } from "@/components/findings/finding-label";
import { findingsPage } from "@/components/navigation/pages";
import { Button } from "@/components/ui/button";
import { Filter } from "@/components/ui/filter";
import { useProjectName } from "@/components/ui/path";
import { type FacetCounts, facets } from "@/domain/findings/inbox";

/** A finding is listed if it has one of the values that are ticked in each menu. */
export function Filters({ counts }: { counts: FacetCounts }) {
  const nameOf = useProjectName();
  const [chosen, change] = useQueryStates(findingsPage.params, { shallow: false });
  return (
    <div className="flex flex-wrap items-center gap-2">
      {facets.map((facet) => (
        <Filter
          key={facet}
          name={sentenceCase(facet)}
          options={counts[facet]}
          labelOf={facet === "project" ? nameOf : sentenceCase}
          sorted={facet === "project"}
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
