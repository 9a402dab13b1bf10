/** How far the import of transcripts has come. */
export interface ImportProgress {
  files: number;
  filesDone: number;
  bytes: number;
  bytesDone: number;
}
