/** Recorded text may hold terminal escapes and direction overrides. They are shown, never obeyed. */
export const inert = (text: string) =>
  text.replace(/(?!\n)[\p{Cc}\p{Bidi_Control}]/gu, (character) =>
    character === "\t" ? " " : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
