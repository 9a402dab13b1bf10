"use client";

import { Dialog } from "@base-ui/react/dialog";
import { Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";
import { Finder } from "./finder";
import type { PageLink } from "./options";

const isTyping = ({ target }: KeyboardEvent) =>
  target instanceof Element && target.closest("input, textarea, select, [contenteditable]") !== null;

/** The search box of the top bar, and the dialog that it opens. */
export function Palette({ pages }: { pages: readonly PageLink[] }) {
  const router = useRouter();
  const [open, setOpen] = useState(false);

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const opens =
        event.ctrlKey || event.metaKey ? event.key === "k" : event.key === "/" && !isTyping(event);
      if (!opens) return;
      event.preventDefault();
      setOpen((wasOpen) => event.key === "/" || !wasOpen);
    }
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);

  function go(href: string) {
    setOpen(false);
    router.push(href);
  }

  return (
    <Dialog.Root open={open} onOpenChange={setOpen}>
      <Dialog.Trigger
        aria-label="Search"
        aria-keyshortcuts="/ Control+K Meta+K"
        className="flex h-6.5 shrink-0 items-center gap-2 rounded-md border bg-canvas px-1.5 text-muted hover:border-edge xl:w-48"
      >
        <Search />
        <span className="max-xl:hidden">Search</span>
        <kbd className="ml-auto rounded border bg-surface px-1 text-xs max-xl:hidden">/</kbd>
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Backdrop className="fixed inset-0 z-20 bg-scrim" />
        <Dialog.Popup
          aria-label="Search"
          className="fixed top-[12vh] left-1/2 z-20 flex max-h-[70vh] w-4xl max-w-[94vw] -translate-x-1/2 flex-col overflow-hidden rounded-xl border border-edge bg-surface shadow-2xl"
        >
          <Finder pages={pages} go={go} />
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
