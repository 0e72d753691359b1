// What of a version is written: all its history, or how it was at one time.

import type { TableKind, VaultTable } from '../model/version';
import { type GraphVersion, isThereAt, type OpenTable, openTable } from '../query/version';
import { type Sql, sql, timestamp } from '../sql/sql';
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

export const vaultRowsIn = ({ asOf }: Excerpt, { tableId }: VaultTable): Sql =>
  asOf ? view(sql`SELECT * FROM ${given(tableId)} WHERE load_dts <= ${timestamp(asOf)}`) : given(tableId);
