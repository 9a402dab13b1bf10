/** What a server action answers. A refusal is a value, because Next hides the message of a thrown error. */
export type Outcome = { done: true; message: string; trashIds?: string[] } | { done: false; message: string };

export type Action<Input = void> = (input: Input) => Promise<Outcome>;

/** Brings items back from the trash, which is how every action is undone. */
export type Restore = Action<string[]>;
