import * as z from "zod";

export const idsQuery = z.object({
  ids: z
    .string()
    .regex(/^\d+(,\d+)*$/, "expected event ids, separated by commas")
    .transform((ids) => ids.split(",").map(Number)),
});
