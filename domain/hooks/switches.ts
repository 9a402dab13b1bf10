import * as z from "zod";

export const switchNames = {
  tap: "tap",
  guard: "loop guard",
  exportSessionId: "session id export",
  notices: "terminal notice",
};

export type Switches = Record<keyof typeof switchNames, boolean>;

export const flipSchema = z.object({
  part: z.enum(["tap", "guard", "exportSessionId", "notices"]),
  on: z.boolean(),
  project: z.string().nullable(),
  /** Out of a refusal: the project's local settings, or the user's although they may be shared. */
  way: z.enum(["local", "force"]).optional(),
});

export type Flip = z.infer<typeof flipSchema>;

export type FlipPreview =
  | { changes: { file: string; before: string; after: string }[]; warnings: string[] }
  | { refusal: string; ways: NonNullable<Flip["way"]>[] };
