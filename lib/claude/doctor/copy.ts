import { isObject } from "@/domain/text/json";

/** Under these, a text may be a secret or something to run. */
const SENSITIVE =
  /helper|command|refresh|export|token|secret|password|credential|apikey|^(env|headers|args|prompt|input|pluginConfigs|mcpServers)$/i;

/** To a shell, it means to do nothing. */
const INERT = ":";

/** Whether the copy's text at this key is not the file's, so that a complaint of its wording is not the file's. */
export const isDisarmed = (key: readonly string[]) =>
  key[0] !== "enabledPlugins" && key.some((step) => SENSITIVE.test(step));

/** Settings of the same shape, which hold no credential, set no variable and run nothing. */
export function disarmed(settings: Record<string, unknown>): Record<string, unknown> {
  // The client takes any value for a variable, and their names alone can redirect it.
  return copyOf({ ...settings, ...(isObject(settings.env) && { env: {} }) }, []) as Record<string, unknown>;
}

function copyOf(value: unknown, key: readonly string[]): unknown {
  if (Array.isArray(value)) return value.map((item) => copyOf(item, key));
  if (isObject(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([name, member]) => [name, copyOf(member, [...key, name])]),
    );
  }
  if (typeof value !== "string" || value === "") return value;
  if (isDisarmed(key)) return INERT;
  if (/url$/i.test(key.at(-1) ?? "")) {
    return URL.canParse(value) ? `${new URL(value).protocol}//example.invalid/` : INERT;
  }
  return value.replace(/(?<=:\/\/)[^/@\s]+@/g, "");
}
