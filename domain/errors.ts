/** A failure that the user can do something about. Its message names the cause and the next step. */
export class Refusal extends Error {
  override readonly name = "Refusal";
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** The `code` of a system or SQLite error, such as `ENOENT`. */
export const codeOf = (error: unknown) =>
  error instanceof Error && "code" in error ? String(error.code) : undefined;
