import * as z from "zod";

/** One name and value that an env file exports, however many of its lines do so. */
const assignmentSchema = z.object({
  name: z.string(),
  /** Unquoted, with any `$…` as it was written. */
  value: z.string(),
  /** The shell works out part of the value, so this text is not what the session sees. */
  expands: z.boolean(),
  /** The value builds on the variable itself, as in `PATH=$PATH:bin`. */
  extends: z.boolean(),
  line: z.number(),
  lastLine: z.number(),
  count: z.number(),
});

export type Assignment = z.infer<typeof assignmentSchema>;

/** Those after `file` are absent until a scan has read it. */
export const envExportSchema = assignmentSchema
  .pick({ line: true, expands: true, extends: true })
  .partial()
  .extend({ name: z.string(), value: z.string(), file: z.string() });

const envFileSchema = z.object({
  file: z.string(),
  bytes: z.number(),
  /** `variant` numbers a variable's values in the session, which tells two redacted secrets apart. */
  exports: z.array(assignmentSchema.extend({ variant: z.number() })),
  /** Some exports are left out, because the file is too large or has too many. */
  partial: z.boolean(),
  tornLine: z.number().optional(),
});

export type EnvFileState = z.infer<typeof envFileSchema>;

/** A session's env files, in the order in which the client sources them: the last line of the last one wins. */
export const envStateSchema = z.object({ files: z.array(envFileSchema) });
