// A version's tables as PostgreSQL has them, and what differs between two states of one.
import { createHash } from 'node:crypto';
import { tablesIn } from '../export/excerpt';
import { distinctNames, normaliseName } from '../model/names';
import { namesOf, type PropertyType } from '../model/ontology';
import type { VaultKind } from '../model/vault-tables';
import { TABLE_KINDS } from '../model/version';
import type { GraphVersion } from '../query/version';
import { hashOf } from '../sql/dialect';
import { type GraphColumn, sqlOf, timeColumns, vaultColumnsOf } from '../sql/graph-tables';
import { join, literal, type Sql, sql } from '../sql/sql';
import { given, table } from '../sql/step';
import { fingerprintOf, QUOTE_ESCAPES, replacedInTurn, UNWRITABLE, writtenValue } from '../sql/write-value';

export interface PostgresColumn {
  name: string;
  type: string;
  from: GraphColumn;
}

export interface PostgresTable {
  name: string;
  tableId: string;
  vaultKind?: VaultKind;
  columns: PostgresColumn[];
  /** A change replaces all the rows that share these. */
  key: PostgresColumn[];
}

const TYPES: Record<PropertyType, string> = {
  text: 'text',
  enum: 'text',
  number: 'double precision',
  date: 'date',
  datetime: 'timestamptz',
  boolean: 'boolean',
  list: 'text[]',
};

const SYSTEM_COLUMNS = ['tableoid', 'xmin', 'cmin', 'xmax', 'cmax', 'ctid'];
const NAME_BYTES = 63;
const PREFIXES = { nodes: 'node', edges: 'edge', events: 'event' };

/** PostgreSQL would cut a longer name short, and so make two the same. */
export function fitted(name: string): string {
  if (Buffer.byteLength(name) <= NAME_BYTES) return name;
  const suffix = `_${createHash('sha256').update(name).digest('hex').slice(0, 8)}`;
  const { read } = new TextEncoder().encodeInto(name, new Uint8Array(NAME_BYTES - suffix.length));
  return name.slice(0, read) + suffix;
}

function shaped(all: readonly GraphColumn[], key: readonly GraphColumn[]): Pick<PostgresTable, 'columns' | 'key'> {
  const names = distinctNames([...SYSTEM_COLUMNS, ...namesOf(all)]).slice(SYSTEM_COLUMNS.length);
  const columns = all.map((from, index) => ({
    from,
    name: fitted(names[index] as string),
    type: TYPES[from.property.type],
  }));
  return { columns, key: columns.filter(({ from }) => key.includes(from)) };
}

export function postgresTables({ ontology, manifest }: GraphVersion): PostgresTable[] {
  const graph = TABLE_KINDS.flatMap((kind) => {
    const tables = tablesIn({ ontology, manifest }, kind);
    const names = distinctNames(tables.map(({ name }) => `${PREFIXES[kind]}_${normaliseName(name)}`));
    const times = timeColumns(kind);
    return tables.map(({ tableId, columns: { identity, values } }, index) => ({
      name: fitted(names[index] as string),
      tableId,
      ...shaped([...identity, ...values, ...times], [...identity, ...times.slice(0, 1)]),
    }));
  });
  const vault = manifest.vault.map((one) => {
    const columns = vaultColumnsOf(one);
    const key = one.kind === 'reference' ? columns : columns.filter(({ name }) => name === 'hk' || name === 'load_dts');
    return { name: fitted(one.name), tableId: one.tableId, vaultKind: one.kind, ...shaped(columns, key) };
  });
  return [...graph, ...vault];
}

/** The rows to delete and to insert, to get from an earlier table of the same columns to this one. */
export function changesFrom(earlierId: string, { tableId, columns, key }: PostgresTable): { gone: Sql; fresh: Sql } {
  const keyHash = hashOf(sqlOf(key.map(({ from }) => from)));
  const prints = (id: string, sign: number): Sql =>
    sql`SELECT ${keyHash} AS key_hash, ${sign} * CAST(${fingerprintOf(columns.map(({ from }) => from))} AS HUGEINT) AS print FROM ${given(id)}`;
  const touched = table(
    sql`SELECT key_hash FROM (${prints(earlierId, -1)} UNION ALL ${prints(tableId, 1)}) GROUP BY 1 HAVING sum(print) <> 0`,
  );
  const among = (id: string, selected: Sql): Sql =>
    table(sql`SELECT ${selected} FROM ${given(id)} WHERE ${keyHash} IN (FROM ${touched})`);
  return { gone: among(earlierId, join(sqlOf(key.map(({ from }) => from)))), fresh: among(tableId, sql`*`) };
}

const withoutNul = (text: Sql): Sql => sql`replace(${text}, ${literal('\0')}, ${UNWRITABLE})`;

/** As COPY reads it. */
export function copyCell({ from }: PostgresColumn): Sql {
  const { type } = from.property;
  const item = sql`'"' || ${replacedInTurn(withoutNul(sql`item`), QUOTE_ESCAPES)} || '"'`;
  if (type === 'list')
    return sql`'{' || array_to_string(list_transform(${from.sql}, lambda item: ${item}), ',') || '}'`;
  return type === 'text' || type === 'enum' ? withoutNul(from.sql) : writtenValue(from);
}
