export const cx = (...classes: (string | false | null | undefined)[]) => classes.filter(Boolean).join(" ");

export const toneText = {
  neutral: "text-muted",
  accent: "text-accent",
  danger: "text-danger",
  warning: "text-warning",
  good: "text-good",
  loop: "text-loop",
};

export type Tone = keyof typeof toneText;

export const toneFill: Record<Tone, string> = {
  neutral: "bg-hover",
  accent: "bg-accent-soft",
  danger: "bg-danger-soft",
  warning: "bg-warning-soft",
  good: "bg-good-soft",
  loop: "bg-loop-soft",
};
