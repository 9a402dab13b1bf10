import { ActionButton, type Inquiry } from "@/components/actions/action-button";
import type { Action } from "@/components/actions/outcome";
import { CancelLoopButton, type LoopActions } from "@/components/loops/cancel-loop-button";
import { IsolateLoopButton } from "@/components/loops/isolate-loop-button";
import type { Finding, Fix } from "@/domain/findings/finding";
import { FindingText } from "./finding-text";

/** A finding's state file, as the user was shown it. */
export interface CarrierSeen {
  findingId: string;
  version: string;
}

/** The server actions behind the fixes that are buttons. */
export type FixActions = LoopActions & {
  release: Action<string>;
  restoreTask: Action<string>;
  reinstall: Action<string>;
  askTrashCarrier(findingId: string): ReturnType<Inquiry<CarrierSeen>>;
  trashCarrier: Action<CarrierSeen>;
};

/** An incident that is over has nothing left to press, but may have left something to check by hand. */
export const openFixes = ({ status, fixes }: Finding) =>
  fixes.filter(({ action }) => status === "open" || action === "manual");

/** For what holds these buttons, whose labels can have two titles in them. */
export const wrapsButtons =
  "[&_button]:h-auto [&_button]:max-w-full [&_button]:whitespace-normal [&_button]:py-0.75 [&_button]:text-left";

interface FixButtonProps {
  findingId: string;
  fix: Fix;
  actions: FixActions;
  small?: boolean;
}

export function FixButton({ findingId, fix, actions, small }: FixButtonProps) {
  switch (fix.action) {
    case "cancel-loop":
      return (
        <CancelLoopButton loopId={fix.loopId} actions={actions} variant="danger" small={small}>
          {fix.label}
        </CancelLoopButton>
      );
    case "isolate-loop":
      return (
        <IsolateLoopButton loopId={fix.loopId} actions={actions} variant="primary" small={small}>
          {fix.label}
        </IsolateLoopButton>
      );
    case "release":
      return (
        <ActionButton action={actions.release.bind(null, fix.sessionId)} small={small}>
          {fix.label}
        </ActionButton>
      );
    case "restore-task":
      return (
        <ActionButton action={actions.restoreTask.bind(null, fix.versionId)} small={small}>
          {fix.label}
        </ActionButton>
      );
    case "trash-state":
      return (
        <ActionButton
          inquire={actions.askTrashCarrier.bind(null, findingId)}
          action={actions.trashCarrier}
          undo={actions.restore}
          variant="danger"
          small={small}
        >
          {fix.label}
        </ActionButton>
      );
    case "install":
      return (
        <ActionButton action={actions.reinstall.bind(null, fix.file)} variant="primary" small={small}>
          {fix.label}
        </ActionButton>
      );
    case "manual":
      return null;
  }
}

export const Fixes = ({ finding, actions }: { finding: Finding; actions: FixActions }) => (
  <ul className={`flex flex-col gap-3.5 ${wrapsButtons}`}>
    {openFixes(finding).map((fix) => (
      <li key={fix.label} className="wrap-anywhere flex flex-col items-start gap-1">
        {fix.action === "manual" ? (
          <p className="font-medium">{fix.label}</p>
        ) : (
          <FixButton findingId={finding.id} fix={fix} actions={actions} />
        )}
        <p className="text-muted">
          <FindingText finding={finding} text={fix.detail} />
        </p>
        {"command" in fix && fix.command && (
          <code className="select-all rounded bg-hover px-2 py-1 text-xs">{fix.command}</code>
        )}
      </li>
    ))}
  </ul>
);
