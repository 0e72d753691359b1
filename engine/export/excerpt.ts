// What of a version is written: all its history, or how it was at one time.

import { LOAD_COLUMNS } from '../model/vault-tables';
import type { TableKind, VaultTable } from '../model/version';
import { type GraphVersion, isThereAt, type OpenTable, openTable } from '../query/version';
import type { GraphColumn } from '../sql/graph-tables';
import { identifier, type Sql, sql, timestamp } from '../sql/sql';
import { given, view } from '../sql/step';

export interface Excerpt extends GraphVersion {
  /** ISO 8601. Undefined for the full history. */
  asOf?: string;
}

export const tablesIn = (excerpt: Excerpt, kind: TableKind): OpenTable[] =>
  excerpt.manifest[kind].map(({ name }) => {
    const table = openTable(excerpt, kind, name);
    return excerpt.asOf
      ? { ...table, rows: view(sql`SELECT * FROM ${table.rows} WHERE ${isThereAt(kind, excerpt.asOf)}`) }
      : table;
  });

export const plainColumn = (name: string, type: GraphColumn['property']['type']): GraphColumn => ({
  name,
  sql: identifier(name),
  property: { name, type },
});

export const timeColumns = (kind: TableKind): GraphColumn[] =>
  (kind === 'events' ? ['_at'] : ['_valid_from', '_valid_to']).map((name) => plainColumn(name, 'datetime'));

export const vaultColumnsOf = ({ kind, columns }: VaultTable): GraphColumn[] =>
  [...columns, ...LOAD_COLUMNS].map((name) =>
    plainColumn(
      name,
      name === 'load_dts' ? 'datetime' : kind === 'effectivity' && name === 'present' ? 'boolean' : 'text',
    ),
  );

export const vaultRowsIn = ({ asOf }: Excerpt, { tableId }: VaultTable): Sql =>
  asOf ? view(sql`SELECT * FROM ${given(tableId)} WHERE load_dts <= ${timestamp(asOf)}`) : given(tableId);
