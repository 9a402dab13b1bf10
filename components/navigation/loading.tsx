"use client";

import { useLinkStatus } from "next/link";
import { createPortal } from "react-dom";

/**
 * A bar along the top of the window while the enclosing link's page is slow to come. A `loading.tsx` would
 * blank the page instead, and React keeps such a fallback up for 300 ms even when the answer took 20.
 */
export const Loading = () =>
  useLinkStatus().pending &&
  createPortal(
    <div
      role="progressbar"
      aria-label="Loading"
      className="fixed top-0 left-0 z-40 h-0.5 w-11/12 bg-accent transition-[width] delay-150 duration-3000 ease-out starting:w-0"
    />,
    document.body,
  );
