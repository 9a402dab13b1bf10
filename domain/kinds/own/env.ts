import * as z from "zod";
import { event, note } from "@/domain/kinds/kind";
import { each, fields, kept, withheld } from "@/domain/kinds/metadata";
import { envExportSchema, envStateSchema } from "@/domain/sessions/env";

const assignment = {
  name: kept,
  file: kept,
  line: kept,
  lastLine: kept,
  count: kept,
  expands: kept,
  extends: kept,
  variant: kept,
  value: withheld,
};

export const envKinds = {
  "env.export": event({
    manual:
      "A hook, anyone's, [exported a variable](hook-authors.md#exports): `name`, `value`, `file`, `line`",
    schema: envExportSchema,
    look: { name: "Export", icon: "variable" },
    digest: ({ name, value }) => ({ label: `${name}=${value}` }),
    metadata: assignment,
  }),

  "env.skipped": event({
    manual: "An export through hookscope was due, and the hook had no `CLAUDE_ENV_FILE`: `name`, `value`",
    schema: z.object({ name: z.string(), value: z.string() }),
    look: { name: "Export skipped", icon: "variable", tone: "warning", prose: true },
    digest: ({ name }) => ({ label: `${name}: CLAUDE_ENV_FILE is not set`, failed: true }),
    metadata: { name: kept, value: withheld },
  }),

  "note.env": note({
    schema: envStateSchema,
    metadata: {
      files: each(
        fields({ file: kept, bytes: kept, partial: kept, tornLine: kept, exports: each(fields(assignment)) }),
      ),
    },
  }),
};
