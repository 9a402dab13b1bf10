import type { ReactNode } from "react";
import { Link } from "./link";

export interface Choice {
  href: string;
  current: boolean;
  title?: string;
  text: ReactNode;
}

/** One of a few values, kept in the address. */
export const Choices = ({ label, choices }: { label: string; choices: Choice[] }) => (
  <nav aria-label={label} className="flex w-fit min-w-0 gap-0.5 rounded-md bg-line/60 p-0.5 max-md:flex-wrap">
    {choices.map(({ href, current, title, text }) => (
      <Link
        key={href}
        href={href}
        title={title}
        aria-current={current || undefined}
        className="flex h-6 min-w-0 items-center gap-1.5 rounded px-2 font-medium text-muted hover:text-ink aria-[current]:bg-surface aria-[current]:text-ink aria-[current]:shadow-xs aria-[current]:ring aria-[current]:ring-edge"
      >
        {text}
      </Link>
    ))}
  </nav>
);
