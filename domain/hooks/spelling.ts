import { isMadeOf } from "@/domain/text/pieces";

/* The client spells one hook's command in several ways, by the kind of row that tells of it. */

/** After an exit 2 it fills these in. Elsewhere they stay as they were written. */
const FILLED = /\$\{(?:CLAUDE_(?:PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR)|user_config\.\w+)\}/;

/** It writes line breaks as symbols. */
const plain = (text: string) => text.replace(/[\p{Cc}\u2400-\u2426]/gu, "");

export const isSameSpelling = (written: string, told: string) => plain(written) === plain(told);

/** Whether `told` can be the command `written`, with or without its variables filled in. */
export const canSpell = (written: string, told: string): boolean =>
  isMadeOf(plain(told), plain(written).split(FILLED));
