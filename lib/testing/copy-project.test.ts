import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createSandbox } from "@/e2e/support/sandbox";
import { copyProject } from "./copy-project";

test.each([true, false])(
  "a write to the copy never reaches the original (a repository: %s)",
  (isRepository) => {
    const { root, project, home, env, write, remove } = createSandbox();
    onTestFinished(remove);
    const [inside, outside] = [write(join(project, "src/a.txt"), "mine"), write(join(home, "b.txt"), "mine")];
    write(join(project, ".claude/settings.local.json"), "{}");
    write(join(project, "node_modules/big.js"), "");
    write(join(project, ".gitignore"), ".claude\nnode_modules\n");
    symlinkSync(inside, join(project, "in"));
    symlinkSync(outside, join(project, "out"));
    if (isRepository) execFileSync("git", ["init", "--quiet"], { cwd: project, env });

    const copy = join(root, "copy");
    copyProject(project, copy);
    for (const link of ["in", "out"]) writeFileSync(join(copy, link), "changed");

    const texts = [inside, outside, join(copy, "src/a.txt")].map((path) => readFileSync(path, "utf8"));
    expect(texts).toEqual(["mine", "mine", "changed"]);
    expect(existsSync(join(copy, ".claude/settings.local.json"))).toBe(true);
    expect(existsSync(join(copy, "node_modules"))).toBe(false);
  },
);
