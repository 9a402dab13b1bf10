import { dirname, join, resolve } from "node:path";
import { parseDocument } from "yaml";
import * as z from "zod";
import { loose } from "@/domain/events/payload";
import type { Env } from "@/lib/platform/env";
import { textOf } from "@/lib/platform/files";
import { type Container, type Mount, onThisMachine, parseVolume } from "./mounts";

/** Compose's own names, and the likes of `compose.override.yaml` and `docker-compose-dev.yml`. */
export const isComposeFile = (name: string) => /(^|[._-])compose([._-].+)?\.ya?ml$/.test(name);

const volumeSchema = z.union([z.string(), z.object({ source: z.string(), target: z.string() })]);
const pathsSchema = z.union([z.string(), z.array(z.string())]);

const composeSchema = z.object({
  include: loose(
    z.array(z.union([z.string(), z.object({ path: pathsSchema }).transform(({ path }) => path)])),
  ),
  services: loose(
    z.record(
      z.string(),
      loose(
        z.object({
          volumes: loose(z.array(loose(volumeSchema))),
          extends: loose(z.object({ file: z.string() })),
        }),
      ),
    ),
  ),
  volumes: loose(z.record(z.string(), loose(z.object({ driver_opts: z.object({ device: z.string() }) })))),
});

/**
 * The services of a compose file, and of those that it includes or extends. Relative paths start from `folder`,
 * which for an override is that of the first file.
 */
export function composeContainers(
  file: string,
  env: Env,
  folder = dirname(file),
  seen = new Set<string>(),
): Container[] {
  if (seen.has(file)) return [];
  seen.add(file);
  const { include = [], services = {}, volumes = {} } = readCompose(file);
  const variables = { PWD: folder, ...dotEnvIn(folder, env), ...env };
  const expand = (text: string) => interpolate(text, variables);

  function mountsOf(volume: z.infer<typeof volumeSchema>): Mount[] {
    const written =
      typeof volume === "string"
        ? parseVolume(expand(volume))
        : [{ source: expand(volume.source), target: expand(volume.target) }];
    return written.flatMap(({ source, target }) => {
      const device = volumes[source]?.driver_opts.device;
      return onThisMachine({ source: device ? expand(device) : source, target }, folder, env.HOME);
    });
  }

  const own = Object.values(services).flatMap((service) => service ?? []);
  const linked = [...include.flat(), ...own.flatMap((service) => service.extends?.file ?? [])];
  return [
    ...own.map((service) => ({
      file,
      mounts: (service.volumes ?? []).flatMap((volume) => (volume ? mountsOf(volume) : [])),
    })),
    ...linked
      .map((path) => resolve(folder, expand(path)))
      .flatMap((path) => composeContainers(path, env, dirname(path), seen)),
  ];
}

function readCompose(file: string): Partial<z.infer<typeof composeSchema>> {
  try {
    return composeSchema.parse(parseDocument(textOf(file) ?? "", { merge: true, logLevel: "silent" }).toJS());
  } catch {
    return {}; // Compose cannot start it either.
  }
}

const VARIABLE = /\$(?:\$|(\w+)|\{(\w+)(?:(:?)([-+?])((?:[^{}]|\{[^{}]*\})*))?\})/g;

function interpolate(text: string, variables: Env): string {
  return text.replace(
    VARIABLE,
    (_, bare?: string, braced?: string, colon?: string, sign?: string, other = "") => {
      const name = bare ?? braced;
      if (name === undefined) return "$";
      const value = variables[name];
      const isSet = colon ? Boolean(value) : value !== undefined;
      if (sign === (isSet ? "+" : "-")) return interpolate(other, variables);
      return sign === "+" ? "" : (value ?? "");
    },
  );
}

function dotEnvIn(folder: string, env: Env): Env {
  const lines = (textOf(join(folder, ".env")) ?? "").matchAll(
    /^[ \t]*(?:export +)?(\w+) *= *(?:"(.*?)"|'(.*?)'|(.*?))(?: +#.*)?[ \t]*$/gm,
  );
  const variables: Record<string, string> = {};
  for (const [, name = "", quoted, literal, bare] of lines) {
    variables[name] = literal ?? interpolate(quoted ?? bare ?? "", { ...variables, ...env });
  }
  return variables;
}
