// How DuckDB's values cross to Trino and back. In a file the columns are `c0…`, since Hive takes few names.
import { ORIGINS, TYPES } from '../sql/dialect';
import { identifier, join, type Sql, spelled, sql } from '../sql/sql';

interface Carrier {
  /** In both spellings. */
  type: Sql;
  toTrino?(value: Sql): Sql;
  fromTrino?(value: Sql): Sql;
}

export interface Column extends Carrier {
  name: Sql;
}

const carried = (type: Sql): Carrier => ({ type, toTrino: (value) => value, fromTrino: (value) => value });

const EPOCH = sql`DATE '1970-01-01'`;

const CARRIERS: Carrier[] = [
  ...[TYPES.text, TYPES.number, TYPES.boolean, TYPES.list, ORIGINS, sql`INTEGER`, sql`BIGINT`].map(carried),
  // Parquet would round it to a double.
  { ...carried(spelled(sql`HUGEINT`, sql`DECIMAL(38, 0)`)), toTrino: (value) => sql`CAST(${value} AS DECIMAL(38, 0))` },
  {
    type: TYPES.date,
    toTrino: (value) => sql`CAST(${value} - ${EPOCH} AS INTEGER)`,
    fromTrino: (value) => sql`${EPOCH} + ${value}`,
  },
  {
    type: TYPES.datetime,
    toTrino: (value) => sql`epoch_us(${value})`,
    fromTrino: (value) => sql`make_timestamp(${value})`,
  },
  // A hash, which means nothing to the other engine.
  { type: spelled(sql`UBIGINT`, sql`BIGINT`) },
];

export interface Described {
  column_name: string;
  column_type: string;
}

/** Records have columns of other types too, which only served to read them. A step that used one would fail. */
export const columnsOf = (described: readonly Described[]): Column[] =>
  described.flatMap(({ column_name, column_type }) => {
    const carrier = CARRIERS.find(({ type }) => type.text === column_type);
    return carrier ? [{ ...carrier, name: identifier(column_name) }] : [];
  });

/** A list with an item for each column. `slot` is its name in a file. */
export const eachColumn = (columns: readonly Column[], item: (column: Column, slot: Sql) => Sql): Sql =>
  join(columns.map((column, index) => item(column, identifier(`c${index}`))));

export const noRowsOf = (columns: readonly Column[]): Sql =>
  sql`SELECT ${eachColumn(columns, ({ name, type }) => sql`CAST(NULL AS ${type}) AS ${name}`)} WHERE FALSE`;

export function crossing(value: Sql, convert: Carrier['toTrino']): Sql {
  if (!convert) throw new Error('A hash cannot pass between DuckDB and Trino');
  return convert(value);
}
