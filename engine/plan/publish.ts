import type { FeedLabel } from '../model/version';
import { NO_ORIGINS, nullOf, quotient } from '../sql/dialect';
import { type GraphColumns, ROWS_PER_FEED } from '../sql/graph-tables';
import { identifier, join, type Sql, sql } from '../sql/sql';
import { stored, type Table } from '../sql/step';

export interface PlannedTable {
  name: string;
  table: Table;
  feeds: FeedLabel[];
  /** Absent when no mapping feeds the table. */
  disagreements?: Table;
}

/** A timeline's versions under the names of the ontology. */
export function publishTable({ identity, values }: GraphColumns, versions: Sql): Table {
  const columns = [
    ...identity.map((column, index) => sql`${identifier(`k${index}`)} AS ${column.sql}`),
    ...values.map((column, index) => sql`${identifier(`v${index}`)} AS ${column.sql}`),
  ];
  // Qualified, because a property may itself be named `origin`.
  return stored(
    sql`SELECT ${join(columns)}, t.valid_from AS _valid_from, t.valid_to AS _valid_to,
      CAST(${quotient(sql`t.origin`, ROWS_PER_FEED)} AS INTEGER) AS _feed, CAST(t.origin % ${ROWS_PER_FEED} AS INTEGER) AS _row,
      t.origins AS _origins
    FROM ${versions} t`,
    columns.length,
  );
}

export function emptyTable(name: string, { identity, values }: GraphColumns): PlannedTable {
  const columns = [...identity, ...values].map((column) => sql`${nullOf(column.property.type)} AS ${column.sql}`);
  const table =
    stored(sql`SELECT ${join(columns)}, ${nullOf('datetime')} AS _valid_from, ${nullOf('datetime')} AS _valid_to,
    0 AS _feed, 0 AS _row, ${NO_ORIGINS} AS _origins WHERE FALSE`);
  return { name, table, feeds: [] };
}
