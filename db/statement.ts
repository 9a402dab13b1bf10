import type { Database, Statement } from "better-sqlite3";
import { type DriverValueDecoder, Param, Placeholder, type Query } from "drizzle-orm";
import type { Db } from "@/db/open";

/*
 * For what runs often, or reads many rows. Drizzle works out the type of every parameter at each run and of
 * every cell in each row, which costs more than SQLite's own work. These do that once.
 */

type Values = Readonly<Record<string, unknown>>;
type Built = { toSQL(): Query };
/** Each of its fields is a column or a piece of SQL: none is a nested object. */
export type FlatSelect<Row> = Built & { _: { selectedFields: object }; all(): Row[] };
type Decoder = DriverValueDecoder<unknown, unknown>;

function binderOf(param: unknown): (values: Values) => unknown {
  if (param instanceof Placeholder) return (values) => values[param.name];
  if (!(param instanceof Param && param.value instanceof Placeholder)) return () => param;
  const { encoder, value } = param;
  return (values) => encoder.mapToDriverValue(values[value.name]);
}

function prepare(db: Db, query: Built) {
  const { sql, params } = query.toSQL();
  const binders = params.map(binderOf);
  return {
    statement: db.$client.prepare(sql),
    bind: (values: Values) => binders.map((bind) => bind(values)),
  };
}

/** A value that is left out is null. */
export function prepareWrite(db: Db, query: Built) {
  const { statement, bind } = prepare(db, query);
  return (values: Values) => statement.run(...bind(values));
}

export function prepareRead<Row>(db: Db, query: FlatSelect<Row>) {
  const { statement, bind } = prepare(db, query);
  // A column is its own decoder, and a piece of SQL has one.
  const fields = Object.entries(query._.selectedFields).map(([name, field]) => ({
    name,
    decoder: (field.decoder ?? field) as Decoder,
  }));

  function decode(cells: unknown) {
    const row: Record<string, unknown> = {};
    fields.forEach(({ name, decoder }, nth) => {
      const cell = (cells as unknown[])[nth];
      row[name] = cell === null ? null : decoder.mapFromDriverValue(cell);
    });
    return row as Row;
  }
  const rows = statement.raw();
  return (values: Values = {}) => rows.all(...bind(values)).map(decode);
}

/** The same as `query.all()`. */
export const readAll = <Row>(db: Db, query: FlatSelect<Row>): Row[] => prepareRead(db, query)();

/** The cells of a query's rows, for a caller that may stop early. Drizzle would read them all. */
export function eachRow<Cells>(db: Db, query: Built): Iterable<Cells> {
  const { sql, params } = query.toSQL();
  return db.$client
    .prepare<unknown[], Cells>(sql)
    .raw()
    .iterate(...params);
}

/** For what runs at every poll: Drizzle takes far longer to write a query than SQLite takes to answer it. */
export function oncePerDb<Prepared>(prepare: (db: Db) => Prepared): (db: Db) => Prepared {
  const made = new WeakMap<Db, Prepared>();
  return (db) => {
    const prepared = made.get(db) ?? prepare(db);
    made.set(db, prepared);
    return prepared;
  };
}

const MAX_REUSED = 300;

/** Drizzle has SQLite compile a query anew whenever it is run, and leaves the old one to the garbage collector. */
export function reuseStatements(sqlite: Database): void {
  const compile = sqlite.prepare.bind(sqlite);
  const compiled = new Map<string, Statement>();
  sqlite.prepare = ((source: string) => {
    if (compiled.size > MAX_REUSED) compiled.clear();
    const statement = compiled.get(source) ?? compile(source);
    compiled.set(source, statement);
    return statement;
  }) as Database["prepare"];
}
