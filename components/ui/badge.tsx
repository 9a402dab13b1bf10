import type { ReactNode } from "react";
import { cx, type Tone, toneFill, toneText } from "./classes";

interface BadgeProps {
  tone?: Tone;
  title?: string;
  children: ReactNode;
}

export const Badge = ({ tone = "neutral", title, children }: BadgeProps) => (
  <span
    title={title}
    className={cx(
      "inline-flex h-4.5 shrink-0 items-center gap-1 whitespace-nowrap rounded px-1.5 align-middle font-medium text-xs",
      toneText[tone],
      toneFill[tone],
    )}
  >
    {children}
  </span>
);

export const Dot = () => <span className="size-1.5 shrink-0 rounded-full bg-current" />;
