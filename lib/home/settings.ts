import { mkdirSync, readFileSync, statSync } from "node:fs";
import { applyEdits, findNodeAtLocation, type JSONPath, modify, parseTree } from "jsonc-parser";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod";
import { retentionSchema } from "@/domain/cleanup/limits";
import { codeOf, messageOf, Refusal } from "@/domain/errors";
import { mutesSchema } from "@/domain/findings/mutes";
import { describeFault, parseJson, placeOf } from "@/domain/text/json";
import type { HomePaths } from "./paths";

/** Strict, because a misspelt `autoReap: false` that was passed over would leave the reaper on. */
const settingsSchema = z.strictObject({
  /** Whether SessionStart moves our own leftovers to the trash. */
  autoReap: z.boolean().default(true),
  mute: mutesSchema.prefault({}),
  retention: retentionSchema.prefault({}),
  /** Whether prompts, replies and all other content stay out of the database. */
  metadataOnly: z.boolean().default(false),
});

export type Settings = z.infer<typeof settingsSchema>;

const defaults = settingsSchema.parse({});

/** What holds while the file cannot be understood: it may say no, so nothing is removed or kept unasked. */
const cautious = (text: string | undefined): Settings => ({
  ...defaults,
  autoReap: false,
  retention: { days: null, gigabytes: null },
  metadataOnly: text === undefined || /metadata[-_]?only\b(?!\W*false)/i.test(text),
});

export interface ReadSettings {
  settings: Settings;
  /** What is wrong with the file, as a sentence for its author. */
  fault?: string;
}

/** hookscope's own settings. It never throws. */
export function readSettings(home: HomePaths): ReadSettings {
  let text: string | undefined;
  try {
    // The ingest asks several times a pass, and mostly there is no file.
    if (!statSync(home.settings, { throwIfNoEntry: false })) return { settings: defaults };
    text = readText(home);
    return { settings: parseSettings(home, text) };
  } catch (error) {
    return { settings: cautious(text), fault: messageOf(error) };
  }
}

/** Sets some settings, and keeps the rest of the file as its author laid it out. Refuses a damaged file. */
export function updateSettings(home: HomePaths, change: (current: Settings) => Partial<Settings>): Settings {
  let text = readText(home);
  for (const [name, value] of Object.entries(change(parseSettings(home, text)))) {
    const formattingOptions = { insertSpaces: true, tabSize: 2 };
    text = applyEdits(text, modify(text, [name], value, { formattingOptions }));
  }
  const settings = parseSettings(home, text);
  mkdirSync(home.root, { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(home.settings, text, { mode: 0o600 });
  return settings;
}

function readText({ settings: path }: HomePaths): string {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return "{}\n";
    throw new Refusal(`Cannot read ${path} (${codeOf(error)}). Mend it or remove it.`);
  }
}

function parseSettings(home: HomePaths, text: string): Settings {
  const refuse = (fault: string) => new Refusal(`${home.settings} has ${fault}. Mend it or remove it.`);
  const { value, fault } = parseJson(text);
  if (fault) throw refuse(describeFault(fault));

  const { data, error } = settingsSchema.safeParse(value);
  if (data) return data;
  throw refuse(error.issues.map((issue) => describeIssue(text, issue)).join(", and "));
}

function describeIssue(text: string, issue: z.core.$ZodIssue): string {
  const unknown = issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [];
  const path = [...issue.path, ...unknown] as JSONPath;
  const tree = parseTree(text);
  const node = tree && findNodeAtLocation(tree, path);
  const name = path.length > 0 ? `"${path.join(".")}"` : "the settings";
  const reason =
    unknown.length > 0
      ? `the unknown setting ${name}`
      : `a wrong value for ${name} (${issue.message.replace("Invalid input: ", "")})`;
  return describeFault({ reason, ...placeOf(text, (node?.parent ?? node)?.offset ?? 0) });
}
