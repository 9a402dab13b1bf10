import { shellQuote } from "@/domain/text/shell";

export const installCommandFor = (scope: string, folder: string | null) =>
  folder === null ? "hookscope install" : `cd ${shellQuote(folder)} && hookscope install --scope ${scope}`;

export const switchOnFix = (file: string, setting: string) => ({
  label: `Remove "${setting}" from ${file}`,
  detail: "While it is true, other hooks do not run either. If it is managed, ask your administrator.",
});
