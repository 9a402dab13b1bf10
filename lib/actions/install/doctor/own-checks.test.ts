import { expect, onTestFinished, test } from "vitest";
import { createSandbox } from "@/e2e/support/sandbox";
import { homePaths } from "@/lib/home/paths";
import { ownChecks } from "./own-checks";

test("a muted kind that no rule has is pointed out", () => {
  const sandbox = createSandbox();
  onTestFinished(sandbox.remove);
  const home = homePaths(sandbox.env);
  sandbox.write(home.settings, JSON.stringify({ mute: { kinds: ["hook-slow", "hook-slw"] } }));

  const { examine } = ownChecks.find(({ name }) => name === "own-settings");
  expect([...examine({ home })]).toMatchObject([{ summary: expect.stringContaining('"hook-slw" is muted') }]);
});
