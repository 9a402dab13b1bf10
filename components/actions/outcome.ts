/** A refusal is a value, because Next hides the message of a thrown error. */
export type Refused = { done: false; message: string };

/** What a server action answers. */
export type Outcome = { done: true; message: string; trashIds?: string[] } | Refused;

export type Action<Input = void> = (input: Input) => Promise<Outcome>;

/** Brings items back from the trash, which is how every action is undone. */
export type Restore = Action<string[]>;

/** What a dialog asks. It names its subject, and `verb` labels the button that goes ahead. */
export interface Question {
  title: string;
  text: string;
  verb: string;
}
