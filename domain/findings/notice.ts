/** What a session's user is told of a finding, in that session's terminal. */
export interface Notice {
  findingId: string;
  text: string;
}
