import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  /** What would appear here, or what to do next. */
  children: ReactNode;
  action?: ReactNode;
}

export const EmptyState = ({ icon: Icon, title, children, action }: EmptyStateProps) => (
  <div className="flex flex-col items-center gap-1 rounded-lg border border-edge border-dashed px-6 py-8 text-center">
    <Icon className="mb-1 size-5 text-muted" strokeWidth={1.5} />
    <p className="font-medium">{title}</p>
    <p className="max-w-lg text-balance text-muted">{children}</p>
    {action && <div className="mt-3">{action}</div>}
  </div>
);
