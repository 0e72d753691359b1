// Grouping and sorting are dear, and most keys stand alone. So such work is done to nothing, to the few keys that
// repeat, or to all, as the data has it.
import { hashOf } from '../sql/dialect';
import { all, known, type Sql, sql, unionAll } from '../sql/sql';
import { type Table, table, view } from '../sql/step';
import type { Speaker } from './statements';

export interface Repeats {
  /** A query that gives true when no key repeats. */
  isUnique: Sql;
  /** `lone` for rows whose key no other has, with `repeated` for the rest. `repeated` must suit lone rows too. */
  treat(lone: (rows: Sql) => Sql, repeated: (rows: Sql) => Sql): Table;
}

/** With `sole`, the question is put to its records: that is one question for a node and all its `one` edges. */
export function repeatsIn(rows: Table, key: readonly Sql[], sole?: Speaker): Repeats {
  const [counted, among] = sole?.ownKey
    ? [sole.ownKey, sql`${sole.records.table} WHERE ${all(sole.ownKey.map(known))}`]
    : [key, rows];
  const census = table(sql`SELECT count(*) AS total, count(DISTINCT ${hashOf(counted)}) AS keys FROM ${among}`);
  const isUnique = sql`SELECT total = keys FROM ${census}`;
  // A hash collision only sends more rows the long way.
  const hashes = table(sql`SELECT ${hashOf(key)} AS hash FROM ${rows} GROUP BY 1 HAVING count(*) > 1`);
  const isRepeated = sql`${hashOf(key)} IN (SELECT hash FROM ${hashes})`;
  return {
    isUnique,
    treat(lone, repeated) {
      const split = unionAll([
        lone(view(sql`SELECT * FROM ${rows} WHERE NOT ${isRepeated}`)),
        repeated(view(sql`SELECT * FROM ${rows} WHERE ${isRepeated}`)),
      ]);
      const mixed = view({
        test: sql`SELECT keys * 2 < total FROM ${census}`,
        shortcut: repeated(rows),
        otherwise: split,
      });
      return view({ test: isUnique, shortcut: lone(rows), otherwise: sql`SELECT * FROM ${mixed}` });
    },
  };
}
