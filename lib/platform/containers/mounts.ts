import { resolve } from "node:path";

/** A path of this machine, and where a container sees it. */
export interface Mount {
  source: string;
  target: string;
}

export interface Container {
  /** The file that describes it. */
  file: string;
  mounts: Mount[];
}

/** `source:target:options`, as `-v` and compose's short syntax have it. With no target it is an anonymous volume. */
export function parseVolume(text: string): Mount[] {
  const [source, target] = text.split(":");
  return source && target ? [{ source, target }] : [];
}

/** `source=…,target=…`, as `--mount` has it. It is CSV, so a field may be in quotes. */
export function parseMount(text: string): Mount[] {
  const fields = new Map(
    Array.from(text.matchAll(/\s*"([^"]*)"|[^,]+/g), ([field, quoted = field]) => {
      const [name = "", value = ""] = quoted.split(/=(.*)/);
      return [name.trim().toLowerCase(), value.trim().replace(/^"(.*)"$/, "$1")];
    }),
  );
  const source = fields.get("source") ?? fields.get("src");
  const target = fields.get("target") ?? fields.get("dst") ?? fields.get("destination");
  return source && target ? [{ source, target }] : [];
}

/** With its source as an absolute path. A source that is a bare name is a volume, and no path of this machine. */
export function onThisMachine({ source, target }: Mount, folder: string, home = "~"): Mount[] {
  if (!/^[~./]/.test(source)) return [];
  const path = source.replace(/^~(?=\/|$)/, () => home);
  return [{ source: resolve(folder, path), target: resolve("/", target) }];
}
