/** A folder's path is one only where a word starts: `/srv/app/` is not in `/mnt/srv/app/`. */
const withoutFolder = (text: string, folder: string, instead: string) =>
  text.replaceAll(`${folder}/`, (found, at: number) => {
    const startsWord = at === 0 || /[\s"'“‘(=]/.test(text.charAt(at - 1));
    const goesOn = /[^\s"'”’),:]/.test(text.charAt(at + found.length));
    return startsWord && goesOn ? instead : found;
  });

/** Text for a person, with its paths as seen from the project, or else from the home folder. */
export function shortenPaths(text: string, { project, home }: { project?: string; home?: string }): string {
  const fromProject = project ? withoutFolder(text, project, "") : text;
  return home ? withoutFolder(fromProject, home, "~/") : fromProject;
}
