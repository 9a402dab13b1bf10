import { ButtonLink } from "@/components/ui/button";
import { plural } from "@/domain/text/format";

/** More rows than anyone reads would only slow down each live refresh. */
const ROWS = 50;

/** One page of a list. Past the end it is the last, since reaping shortens the list under its reader. */
export function sliceOf<Row>(all: Row[], wanted = 1) {
  const pages = Math.max(1, Math.ceil(all.length / ROWS));
  const page = Math.min(wanted, pages);
  return { rows: all.slice((page - 1) * ROWS, page * ROWS), page, pages };
}

interface RowPagerProps {
  label: string;
  slice: { page: number; pages: number };
  href(page: number): string;
}

export const RowPager = ({ label, slice: { page, pages }, href }: RowPagerProps) =>
  pages > 1 && (
    <nav aria-label={`Pages of ${label}`} className="flex items-center justify-end gap-2">
      <span className="text-muted tabular-nums">
        {page} of {plural(pages, "page")}
      </span>
      {page > 1 && (
        <ButtonLink href={href(page - 1)} scroll={false}>
          Previous
        </ButtonLink>
      )}
      {page < pages && (
        <ButtonLink href={href(page + 1)} scroll={false}>
          Next
        </ButtonLink>
      )}
    </nav>
  );
