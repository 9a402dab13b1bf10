import { dirname, join, resolve } from "node:path";
import { statOf, textOf } from "./files";

/** The git work tree that holds a folder, and its repository's main one. Outside git, both are the folder. */
export function locate(folder: string, userHome?: string): { worktree: string; repository: string } {
  // A home folder kept in git for its dotfiles does not make everything in it one project.
  for (const top of foldersUpFrom(folder, userHome)) {
    const git = join(top, ".git");
    if (!statOf(git)) continue;
    const [, linked] = /^gitdir: (.+?)(?:\/\.git)?\/worktrees\/[^/]+$/m.exec(textOf(git) ?? "") ?? [];
    return { worktree: top, repository: linked ? resolve(top, linked) : top };
  }
  return { worktree: folder, repository: folder };
}

/**
 * A folder and those above it, short of `limit` and of the root. Not a `for` loop, in whose last clause
 * Turbopack leaves an imported function unbound.
 */
export const foldersUpFrom = (folder: string, limit?: string): string[] =>
  folder === limit || folder === dirname(folder) ? [] : [folder, ...foldersUpFrom(dirname(folder), limit)];
