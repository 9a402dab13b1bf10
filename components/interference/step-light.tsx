"use client";

import { createContext, type ReactNode, type SyntheticEvent, use, useState } from "react";
import { cx } from "@/components/ui/classes";

const LitStep = createContext<number | null>(null);

/** Knows which `data-step` inside it has the pointer or the focus. */
export function StepLight({ children }: { children: ReactNode }) {
  const [step, setStep] = useState<number | null>(null);
  const light = ({ target }: SyntheticEvent) =>
    setStep(Number((target as Element).closest("[data-step]")?.getAttribute("data-step")) || null);
  const dim = () => setStep(null);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: It only listens to the links inside it.
    <div
      className="flex min-w-0 flex-1 flex-col gap-4"
      onPointerOver={light}
      onFocus={light}
      onPointerLeave={dim}
      onBlur={dim}
    >
      <LitStep value={step}>{children}</LitStep>
    </div>
  );
}

export function StepPin({ number }: { number: number }) {
  const lit = use(LitStep) === number;
  return (
    <span
      data-step={number}
      data-lit={lit || undefined}
      className={cx(
        "block size-4.5 rounded-full text-center font-semibold text-surface text-xs/4.5 tabular-nums transition",
        lit ? "scale-125 bg-accent ring-4 ring-accent/30" : "bg-ink ring-2 ring-surface",
      )}
    >
      {number}
    </span>
  );
}
