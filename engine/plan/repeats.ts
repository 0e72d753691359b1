// Grouping and sorting are dear, and most keys stand alone. So such work is done to nothing, to the few keys that
// repeat, or to all, as the data has it.
import { hashOf } from '../sql/dialect';
import { all, known, type Sql, sql } from '../sql/sql';
import { stored, type Table, table, view } from '../sql/step';
import { unionAll } from '../sql/union';
import type { Speaker } from './statements';

export interface Repeats {
  /** A query that gives true when no key repeats. */
  isUnique: Sql;
  /** `lone` for rows whose key no other has, with `repeated` for the rest. `repeated` must suit lone rows too. */
  treat(lone: (rows: Sql) => Sql, repeated: (rows: Sql) => Sql): Table;
}

type Treat = Repeats['treat'];

/** A hash collision only sends more rows the long way. */
const splitBy =
  (rows: Table, key: readonly Sql[], hashes: Sql): ((...treatments: Parameters<Treat>) => Sql) =>
  (lone, repeated) => {
    const isRepeated = sql`${hashOf(key)} IN (SELECT hash FROM ${hashes})`;
    return unionAll([
      lone(view(sql`SELECT * FROM ${rows} WHERE NOT ${isRepeated}`)),
      repeated(view(sql`SELECT * FROM ${rows} WHERE ${isRepeated}`)),
    ]);
  };

export interface Hints {
  /** The one speaker. The question is then put to its records: one question for a node and all its `one` edges. */
  sole?: Speaker;
  /** Has every key that repeats, so that nothing need be asked. */
  repeated?: Table;
}

export function repeatsIn(rows: Table, key: readonly Sql[], { sole, repeated }: Hints = {}): Repeats {
  if (repeated) {
    const split = splitBy(rows, key, view(sql`SELECT ${hashOf(key)} AS hash FROM ${repeated}`));
    return { isUnique: sql`SELECT FALSE`, treat: (...treatments) => view(split(...treatments)) };
  }
  const [counted, among] = sole?.ownKey
    ? [sole.ownKey, sql`${sole.records.table} WHERE ${all(sole.ownKey.map(known))}`]
    : [key, rows];
  // What one file holds stays true for later loads.
  const census = (sole ? stored : table)(
    sql`SELECT count(*) AS total, count(DISTINCT ${hashOf(counted)}) AS keys FROM ${among}`,
  );
  const isUnique = sql`SELECT total = keys FROM ${census}`;
  const split = splitBy(
    rows,
    key,
    table(sql`SELECT ${hashOf(key)} AS hash FROM ${rows} GROUP BY 1 HAVING count(*) > 1`),
  );
  return {
    isUnique,
    treat(lone, many) {
      const mixed = view({
        test: sql`SELECT keys * 2 < total FROM ${census}`,
        shortcut: many(rows),
        otherwise: split(lone, many),
      });
      return view({ test: isUnique, shortcut: lone(rows), otherwise: sql`SELECT * FROM ${mixed}` });
    },
  };
}
