// The least that an ingest could do: one row for each payload or line, with no redaction, index or findings.
const { readdirSync, readFileSync, unlinkSync } = require("node:fs");
const { join } = require("node:path");
const Database = require("better-sqlite3");

const [source, folder] = process.argv.slice(2);
const db = new Database(`bare-${source}.db`);
db.exec("pragma journal_mode = WAL; pragma synchronous = NORMAL; create table rows (session, data)");
const insert = db.prepare("insert into rows values (?, ?)");
const files = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));

const takeSpool = db.transaction((batch) => {
  for (const file of batch) {
    const [body] = readFileSync(file, "utf8").split("\0");
    insert.run(JSON.parse(body).session_id, body);
  }
});

const takeTranscript = db.transaction((file) => {
  for (const line of readFileSync(file, "utf8").split("\n")) {
    if (line && !line.startsWith('{"type":"api-request')) insert.run(JSON.parse(line).sessionId, line);
  }
});

if (source === "transcripts") files.filter((file) => file.endsWith(".jsonl")).forEach(takeTranscript);
else {
  while (files.length > 0) {
    const batch = files.splice(0, 4000);
    takeSpool(batch);
    batch.forEach(unlinkSync);
  }
}
