import type { ComponentProps } from "react";
import { Link } from "@/components/navigation/link";
import { cx } from "./classes";

const variants = {
  primary: "border-ink bg-ink text-surface hover:opacity-85",
  secondary: "border-edge bg-surface hover:bg-hover",
  danger: "border-danger bg-danger text-surface hover:opacity-85",
  quiet: "border-transparent text-muted hover:bg-hover hover:text-ink",
};

export interface ButtonLook {
  variant?: keyof typeof variants;
  /** Fits a table row. */
  small?: boolean;
}

export const buttonClass = ({ variant = "secondary", small }: ButtonLook) =>
  cx(
    "inline-flex shrink-0 cursor-pointer items-center gap-1.5 whitespace-nowrap rounded-md border font-medium",
    "outline-offset-1 transition disabled:cursor-default disabled:opacity-60 aria-disabled:cursor-progress aria-disabled:opacity-60",
    small ? "h-6 px-2 text-xs" : "h-7 px-2.5",
    variants[variant],
  );

export const Button = ({ variant, small, ...props }: ButtonLook & ComponentProps<"button">) => (
  <button type="button" className={buttonClass({ variant, small })} {...props} />
);

export const ButtonLink = ({ variant, small, ...props }: ButtonLook & ComponentProps<typeof Link>) => (
  <Link className={buttonClass({ variant, small })} {...props} />
);
