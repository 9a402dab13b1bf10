import { ownKinds } from "@/domain/kinds";
import { customKind } from "@/domain/kinds/custom";
import { code, table } from "./markdown";

const CUSTOM = "custom.NAME";

export const kindsTable = () =>
  table(
    ["Kind", "When"],
    Object.entries({ ...ownKinds, [CUSTOM]: customKind(CUSTOM) }).flatMap(([name, kind]) =>
      "manual" in kind ? [[code(name), kind.manual]] : [],
    ),
  );
