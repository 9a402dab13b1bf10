import type { Action } from "@/components/actions/outcome";
import { performReversible } from "@/components/actions/perform";
import type { Mute } from "@/domain/findings/mutes";

export interface MuteActions {
  dismiss: Action<string>;
  reopen: Action<string>;
  mute: Action<Mute>;
  unmute: Action<Mute>;
}

/** The four actions, each with its opposite as its Undo. */
export function undoable({ dismiss, reopen, mute, unmute }: MuteActions) {
  const pair =
    <Input>(act: Action<Input>, undo: Action<Input>) =>
    (input: Input) =>
      performReversible(
        () => act(input),
        () => undo(input),
      );
  return {
    dismiss: pair(dismiss, reopen),
    reopen: pair(reopen, dismiss),
    mute: pair(mute, unmute),
    unmute: pair(unmute, mute),
  };
}
