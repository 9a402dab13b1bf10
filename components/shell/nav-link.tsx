"use client";

import { useSelectedLayoutSegment } from "next/navigation";
import type { ReactNode } from "react";
import { Link } from "@/components/navigation/link";

export function NavLink({ href, children }: { href: string; children: ReactNode }) {
  const current = href === `/${useSelectedLayoutSegment() ?? ""}`;
  return (
    <Link
      href={href}
      aria-current={current ? "page" : undefined}
      className="flex h-7 items-center gap-1.5 rounded-md px-1.5 lg:px-2 xl:px-2.5 font-medium text-muted hover:text-ink aria-[current]:bg-hover aria-[current]:text-ink"
    >
      {children}
    </Link>
  );
}
