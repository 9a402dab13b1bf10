import { HOUR, MINUTE } from "@/cli/demo/clock";
import type { OtherHook } from "@/cli/demo/hooks";
import type { Scenario } from "@/cli/demo/stage";
import { bash, createTask, edit, grep, read, updateTask, write } from "@/cli/demo/tools";
import { files, hooks } from "./storefront";

const FAILURE = `FAIL src/cart/total.test.ts > rounds once, after tax
AssertionError: expected 2159.784 to be 2160
  at src/cart/total.test.ts:7:27

Tests  1 failed | 41 passed (42)`;

const TEST = `import { expect, test } from "vitest";
import { cartTotal } from "./total";

test("rounds once, after tax", () => {
  const lines = [{ price: 1111, quantity: 2 }];
  const cart = { lines, coupon: { percent: 10 }, taxRate: 0.08 };
  expect(cartTotal(cart)).toBe(2160);
});
`;

/** A morning's work on a bug, with subagents, tasks and a team's hooks; a fork of it; and a second work tree. */
export const checkout: Scenario = {
  ago: 3 * HOUR,
  play({ clock, project, session }) {
    let changelogDue = false;
    const changelogCheck: OtherHook = {
      event: "Stop",
      command: "npm run --silent check:changelog",
      answer: () => ({
        stdout: changelogDue ? '{"decision":"block","reason":"src/ changed, but CHANGELOG.md did not."}' : "",
        ms: 310,
      }),
    };
    const shop = project("storefront", { branch: "fix/rounding", files, hooks: [...hooks, changelogCheck] });

    const main = session(shop, { title: "Checkout charges a cent too little" });
    main.prompt("Some orders with a coupon are charged one cent less than the cart shows. Find out why.");
    main.say(
      "I will follow the amount from the cart to the gateway, and look at the tests and the history meanwhile.",
    );
    main.delegate(
      {
        type: "Explore",
        task: "Trace the total from cart to charge",
        calls: [
          grep("cartTotal", ["src/cart/total.ts", "src/checkout/charge.ts"]),
          ...["src/cart/total.ts", "src/cart/coupon.ts", "src/checkout/charge.ts"].map(read),
        ],
        report: "cartTotal returns fractions of a cent. The page rounds them, and charge() floors them.",
      },
      {
        type: "Explore",
        task: "Find the tests that cover coupons",
        calls: [
          grep("coupon", ["src/cart/coupon.test.ts"]),
          bash("npm test -- coupon", "Tests  6 passed (6)", { ms: 7300 }),
        ],
        report: "Six tests, all with whole amounts. None has both a coupon and tax.",
      },
      {
        type: "general-purpose",
        task: "Look through the history of charge.ts",
        calls: [
          bash("git log --oneline -- src/checkout/charge.ts", "4be1c07 Send whole cents to the gateway"),
        ],
        report: "Math.floor came with 4be1c07.",
      },
    );
    main.stop(
      "The cart rounds the total and the charge floors it, so they differ whenever the fraction is half a cent or more.",
    );

    main.wait(2 * MINUTE).prompt("Fix it, with a failing test first.");
    main.use(
      createTask("Reproduce the lost cent in a test", "A cart with a coupon and tax"),
      createTask("Round once, in cartTotal", "And stop flooring in charge()"),
      createTask("List the orders that were undercharged", "Every order since 4be1c07"),
      write("src/cart/total.test.ts", TEST),
      bash("npm test", FAILURE, { ms: 9800, exitCode: 1 }),
      updateTask("1", "completed"),
      edit(
        "src/cart/total.ts",
        "discounted * (1 + cart.taxRate)",
        "Math.round(discounted * (1 + cart.taxRate))",
      ),
      edit("src/checkout/charge.ts", "Math.floor(cartTotal(cart))", "cartTotal(cart)"),
      bash("npm test", "Tests  42 passed (42)", { ms: 9400 }),
      updateTask("2", "completed"),
    );
    changelogDue = true;
    main.stop("The total is now rounded once, and all 42 tests pass.");
    changelogDue = false;
    main.use(
      edit("CHANGELOG.md", "## Unreleased\n", "## Unreleased\n\n- Charge exactly what the cart shows.\n"),
    );
    main.stop("Added the fix to the changelog.");

    clock.pass(20 * MINUTE);
    session(shop, { title: "Would a decimal type be safer?", forkOf: main })
      .turn(
        "Would a decimal type be safer than rounding?",
        [read("src/cart/total.ts")],
        "Not here: whole cents are exact.",
      )
      .end();

    clock.pass(35 * MINUTE);
    session(project("storefront-search", { branch: "feature/search", worktreeOf: shop }))
      .turn(
        "Add a debounce helper for the search box",
        [
          write("src/search/debounce.ts", "export const DEBOUNCE_MS = 150;\n"),
          bash("npx tsc", "", { ms: 6100 }),
        ],
        "The search box now waits 150 ms after the last key.",
      )
      .scratch("bundle-stats.txt", "src/search/index.ts 1.2 kB\n".repeat(20_000))
      .end();

    main.wait(70 * MINUTE).prompt("Commit it and push.");
    main.use(
      bash('git commit -am "Round the total once"', "[fix/rounding 9d2f6a1] Round the total once"),
      bash("git push", "! [rejected] fix/rounding -> fix/rounding (fetch first)", { ms: 1300, exitCode: 1 }),
      bash("git push --force"),
      bash("git pull --rebase && git push", "Successfully rebased and updated fix/rounding.", { ms: 2900 }),
      updateTask("3", "in_progress"),
    );
    main.stop("Pushed, after a rebase. The list of undercharged orders is still to do.");
  },
};
