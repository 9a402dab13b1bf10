/* Where loops keep their state, and what they call its fields. The mod bundles this, so it imports nothing. */

/** The names of the folders that are searched: in the project, and in its `.claude`. */
export const stateFolders = {
  dot: /^\.(?!git$)[^.]/,
  inClaude: /^(?!\.|(?:commands|agents|rules)$)/,
};

export const isNamedLikeState = (path: string) => /(?:\.local|(?:state|loop)[^/]*)\.(?:md|json)$/.test(path);

/** Fields go by their names in lower case, less separators, so `session_id` and `sessionId` are one. */
export const fieldName = (key: string) => key.toLowerCase().replace(/[_-]/g, "");

export const OWNER = /^(?:owner)?session(?:id)?$/;
export const PROMPT = /^(?:original)?(?:prompt|task|goal|objective|instructions?)$/;
export const STARTED = /^(?:started|created)(?:at)?$|^starttime$/;
/** Where a loop has got to. A limit, such as `max_iterations`, is as likely to be a setting. */
export const COUNTER =
  /^(?:current|loop)?(?:iter|iteration|round|turn|cycle|attempt|pass|lap|step|loop|count|counter)(?:count|number)?$|(?:remaining|left)$/;
