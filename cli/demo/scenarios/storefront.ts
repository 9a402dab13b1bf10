import type { OtherHook } from "@/cli/demo/hooks";

export const files = {
  "src/cart/total.ts": `import { applyCoupon } from "./coupon";
import type { Cart } from "./types";

export function cartTotal(cart: Cart): number {
  const subtotal = cart.lines.reduce((sum, line) => sum + line.price * line.quantity, 0);
  const discounted = applyCoupon(subtotal, cart.coupon);
  return discounted * (1 + cart.taxRate);
}
`,
  "src/cart/coupon.ts": `import type { Coupon } from "./types";

export function applyCoupon(amount: number, coupon?: Coupon): number {
  if (!coupon) return amount;
  return amount - (amount * coupon.percent) / 100;
}
`,
  "src/checkout/charge.ts": `import { cartTotal } from "../cart/total";

export const charge = (cart, gateway) => gateway.charge({ cents: Math.floor(cartTotal(cart)) });
`,
  "CHANGELOG.md": "# Changelog\n\n## Unreleased\n",
  ".claude/hooks/guard.sh":
    "#!/bin/sh\ngrep -q -- --force || exit 0\necho 'Forced pushes are not allowed.' >&2\nexit 2\n",
  ".claude/hooks/env.sh": "#!/bin/sh\necho 'export NODE_ENV=test' >>\"$CLAUDE_ENV_FILE\"\n",
};

/** A team's usual hooks: one exports, one guards, one formats, and one is broken. */
export const hooks: OtherHook[] = [
  {
    event: "SessionStart",
    command: ".claude/hooks/env.sh",
    answer: () => ({ exports: "export NODE_ENV=test\n" }),
  },
  {
    event: "PreToolUse",
    matcher: "Bash",
    command: ".claude/hooks/guard.sh",
    answer: ({ tool_input }) =>
      String(tool_input?.command).includes("--force")
        ? { exitCode: 2, stderr: "Forced pushes are not allowed." }
        : {},
  },
  {
    event: "PostToolUse",
    matcher: "Edit|Write",
    command: "npm run --silent format",
    answer: () => ({ stdout: "Formatted 1 file.", ms: 640 }),
  },
  {
    event: "Stop",
    command: ".claude/hooks/notify.sh",
    answer: () => ({ exitCode: 127, stderr: "sh: 1: .claude/hooks/notify.sh: not found", ms: 6 }),
  },
];
