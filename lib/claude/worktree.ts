import { dirname, join, resolve } from "node:path";
import { statOf, textOf } from "./files";

/** The git work tree that holds a folder, and its repository's main one. Outside git, both are the folder. */
export function locate(folder: string, userHome?: string): { worktree: string; repository: string } {
  // A home folder kept in git for its dotfiles does not make everything in it one project.
  for (let top = folder; top !== dirname(top) && top !== userHome; top = dirname(top)) {
    const git = join(top, ".git");
    if (!statOf(git)) continue;
    const [, linked] = /^gitdir: (.+?)(?:\/\.git)?\/worktrees\/[^/]+$/m.exec(textOf(git) ?? "") ?? [];
    return { worktree: top, repository: linked ? resolve(top, linked) : top };
  }
  return { worktree: folder, repository: folder };
}
