import type { TracedFeed } from '../model/version';
import { NO_ORIGINS, nullOf, quotient } from '../sql/dialect';
import { type GraphColumns, ROWS_PER_FEED } from '../sql/graph-tables';
import { aliased, identifier, join, type Sql, sql } from '../sql/sql';
import { stored, type Table } from '../sql/step';

export interface PlannedTable {
  name: string;
  table: Table;
  feeds: TracedFeed[];
  /** Absent when no mapping feeds the table. */
  disagreements?: Table;
}

const INTERVAL = { _valid_from: sql`t.valid_from`, _valid_to: sql`t.valid_to` };
const INSTANT = { _at: sql`t.valid_from` };

type Times = Record<string, Sql>;

function published({ identity, values }: GraphColumns, rows: Sql, times: Times): Table {
  // Qualified, because a property may itself be named `origin`.
  const columns = [
    ...identity.map((column, index) => sql`t.${identifier(`k${index}`)} AS ${column.sql}`),
    ...values.map((column, index) => sql`t.${identifier(`v${index}`)} AS ${column.sql}`),
    ...Object.entries(times).map(([name, time]) => sql`${time} AS ${identifier(name)}`),
  ];
  return stored(
    sql`SELECT ${join(columns)},
      CAST(${quotient(sql`t.origin`, ROWS_PER_FEED)} AS INTEGER) AS _feed, CAST(t.origin % ${ROWS_PER_FEED} AS INTEGER) AS _row,
      t.origins AS _origins
    FROM ${rows} t`,
    columns.length,
  );
}

/** A timeline's versions under the names of the ontology. */
export const publishVersions = (columns: GraphColumns, versions: Sql): Table => published(columns, versions, INTERVAL);

export const publishEvents = (columns: GraphColumns, events: Sql): Table => published(columns, events, INSTANT);

export function emptyTable(name: string, columns: GraphColumns, publish = publishVersions): PlannedTable {
  const unknown = (part: GraphColumns['values'], prefix: string): Sql[] =>
    aliased(
      part.map(({ property }) => nullOf(property.type)),
      prefix,
    );
  const time = nullOf('datetime');
  const none = sql`(SELECT ${join([...unknown(columns.identity, 'k'), ...unknown(columns.values, 'v')])}, ${time} AS valid_from,
    ${time} AS valid_to, CAST(0 AS BIGINT) AS origin, ${NO_ORIGINS} AS origins WHERE FALSE)`;
  return { name, table: publish(columns, none), feeds: [] };
}
