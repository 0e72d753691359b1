import { lastKnownBy } from '../sql/dialect';
import { any, join, known, onlyIf, type Sql, sql } from '../sql/sql';
import { type Table, table } from '../sql/step';
import { repeatsIn } from './repeats';
import { NO_TIME, type Shape, type Speaker, statementColumns } from './statements';

/** One statement for each identity, date, delivery and expiry, in which the last filled cell wins. */
export function momentsOf(shape: Shape, statements: Table, sole?: Speaker): { rows: Table; isUnique: Sql } {
  const key = [...shape.identity, sql`s."at"`, sql`s.delivery`, sql`s.said_until`];
  const differences = shape.values.map(({ value }) => sql`coalesce(min(s.${value}) <> max(s.${value}), FALSE)`);
  const merged = statementColumns(shape, {
    cellsOf: ({ value, origin }) => [
      lastKnownBy(sql`s.${value}`, sql`s.${origin}`),
      sql`coalesce(max(${onlyIf(known(sql`s.${value}`), sql`s.${origin}`)}), max(s.${origin}))`,
    ],
    held_until: NO_TIME,
    hold: sql`max(s.hold)`,
    origin: sql`max(s.origin)`,
    disagrees: any([sql`bool_or(s.disagrees)`, ...differences]),
  });
  const { isUnique, treat } = repeatsIn(statements, [...shape.identity, sql`"at"`, sql`delivery`], { sole });
  const rows = treat(
    (lone) => sql`SELECT * FROM ${lone}`,
    (repeated) => sql`SELECT * FROM ${table(sql`SELECT ${merged} FROM ${repeated} s GROUP BY ${join(key)}`)}`,
  );
  return { rows, isUnique };
}
