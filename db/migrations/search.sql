-- Part of format 1, and written by hand: drizzle-kit knows no virtual tables.
-- The index keeps neither text nor positions. Words come to it folded (lib/text/words.ts), so it need only split them.
CREATE VIRTUAL TABLE search USING fts5(
  words, content = '', contentless_delete = 1, detail = none, tokenize = ascii, prefix = 1
);
-- Room for a whole batch, which is then written as one segment, and fewer merges of segments.
INSERT INTO search (search, rank) VALUES ('hashsize', 8000000), ('automerge', 8);
