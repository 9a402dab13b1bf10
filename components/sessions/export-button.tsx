import { Download } from "lucide-react";
import { buttonClass } from "@/components/ui/button";

export const ExportButton = ({ sessionIds }: { sessionIds: readonly string[] }) => (
  <a
    download
    href={`/api/export?${new URLSearchParams(sessionIds.map((id) => ["session", id]))}`}
    title="Save as one redacted file, for `hookscope import` on another machine"
    className={buttonClass({ variant: "quiet", small: true })}
  >
    <Download />
    Export
  </a>
);
