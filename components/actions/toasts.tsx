"use client";

import { Toast } from "@base-ui/react/toast";
import { CircleAlert, CircleCheck, Hourglass, X } from "lucide-react";
import { buttonClass } from "@/components/ui/button";

export const toasts = Toast.createToastManager();

export const Toasts = () => (
  <Toast.Provider toastManager={toasts} timeout={12_000}>
    <Toast.Viewport className="fixed right-4 bottom-4 z-30 flex w-104 max-w-[calc(100vw-2rem)] flex-col-reverse gap-2">
      <ToastList />
    </Toast.Viewport>
  </Toast.Provider>
);

/** Messages are shared with the command line, where a command stands between backticks. */
const withCode = (text: string) =>
  // biome-ignore lint/suspicious/noArrayIndexKey: A piece has no identity but its place.
  text.split(/`([^`]+)`/).map((piece, nth) => (nth % 2 ? <code key={nth}>{piece}</code> : piece));

function ToastList() {
  return Toast.useToastManager().toasts.map((toast) => (
    <Toast.Root
      key={toast.id}
      toast={toast}
      swipeDirection={[]}
      className="flex items-start gap-2 rounded-lg border border-edge bg-surface py-2 pr-2 pl-3 shadow-lg transition data-starting-style:translate-y-2 data-limited:hidden data-ending-style:opacity-0 data-starting-style:opacity-0"
    >
      {toast.type === "refused" ? (
        <CircleAlert className="mt-1.25 text-danger" />
      ) : toast.type === "working" ? (
        <Hourglass className="mt-1.25 text-muted" />
      ) : (
        <CircleCheck className="mt-1.25 text-good" />
      )}
      <Toast.Title render={<p />} className="wrap-anywhere flex-1 whitespace-pre-line py-0.5">
        {typeof toast.title === "string" ? withCode(toast.title) : toast.title}
      </Toast.Title>
      <Toast.Action className={buttonClass({ small: true })} />
      <Toast.Close
        aria-label="Dismiss"
        aria-hidden={false}
        className={buttonClass({ variant: "quiet", small: true })}
      >
        <X />
      </Toast.Close>
    </Toast.Root>
  ));
}
