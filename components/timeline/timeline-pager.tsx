import { sessionHref } from "@/components/sessions/session-link";
import { ButtonLink } from "@/components/ui/button";

export const pageHref = (sessionId: string, page: number) => `${sessionHref(sessionId)}?page=${page}`;

export function TimelinePager({
  sessionId,
  page,
  pages,
}: {
  sessionId: string;
  page: number;
  pages: number;
}) {
  const link = (text: string, target: number) => (
    <ButtonLink small href={pageHref(sessionId, target)}>
      {text}
    </ButtonLink>
  );
  return (
    <nav aria-label="Pages" className="flex items-center gap-2 border-t px-4 py-1.5">
      <p className="flex-1 text-muted text-xs">
        Page {page} of {pages}
      </p>
      {page > 2 && link("First", 1)}
      {page > 1 && link("Earlier", page - 1)}
      {page < pages && link("Later", page + 1)}
      {page < pages - 1 && link("Last", pages)}
    </nav>
  );
}
