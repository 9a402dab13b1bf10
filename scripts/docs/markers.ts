const MARKED = /^(<!-- generated: (\S+) -->\n).*?^(<!-- end generated -->)$/gms;

/** The names of the lists that a page has a place for. */
export const markersIn = (page: string) => Array.from(page.matchAll(MARKED), ([, , name]) => name);

/** Puts each list between `<!-- generated: NAME -->` and the next `<!-- end generated -->`. */
export const fillMarkers = (page: string, lists: Record<string, string>) =>
  page.replace(MARKED, (_, begin: string, name: string, end: string) => `${begin}\n${lists[name]}\n\n${end}`);
