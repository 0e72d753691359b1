// A load writes rows in whatever order is quickest. A copy of a large table in key order, in short row groups, lets
// Explore read one group for a node or a page instead of them all.

import { own } from '../model/collections';
import type { GraphTable, Manifest, TableKind } from '../model/version';
import type { Session } from '../run/session';
import { tableKey } from '../run/store';
import type { GraphColumn } from '../sql/graph-tables';
import { join, type Sql, sql } from '../sql/sql';
import type { GraphVersion } from './version';
import { openTable } from './version';

export const SORTED_FROM = 100_000;
const ROWS_PER_GROUP = 16_384;
export const SORTED_PREFIX = 'sorted-';

/** Shorter first puts 2 before 10 among keys that are text. */
export const keyOrder = (identity: readonly GraphColumn[]): Sql[] =>
  identity.flatMap((part) => (part.property.type === 'text' ? [sql`strlen(${part.sql})`, part.sql] : [part.sql]));

export function sortedCopiesOf(manifest: Manifest): { kind: TableKind; name: string; id: string }[] {
  return (['nodes', 'edges'] as const).flatMap((kind) =>
    manifest[kind]
      .filter(({ name }) => (own(manifest.report[kind], name) ?? 0) >= SORTED_FROM)
      .map(({ name, tableId }) => ({ kind, name, id: SORTED_PREFIX + tableId })),
  );
}

export async function writeSortedCopies(session: Session, version: GraphVersion): Promise<undefined> {
  for (const { kind, name, id } of sortedCopiesOf(version.manifest)) {
    if (await session.store.has(tableKey(id))) continue;
    const { rows, columns } = openTable(version, kind, name);
    await session.writeTable(
      id,
      sql`SELECT * EXCLUDE (file_row_number) FROM ${rows} ORDER BY ${join(keyOrder(columns.identity))}, _valid_from`,
      { width: columns.properties.length + columns.identity.length, mostPerGroup: ROWS_PER_GROUP },
    );
  }
}

/** The same version, read from these of its sorted copies. */
export function withSortedCopies(manifest: Manifest, copyIds: readonly string[]): Manifest {
  const ids = new Set(copyIds);
  const swapped = (tables: GraphTable[]): GraphTable[] =>
    tables.map((one) =>
      ids.has(SORTED_PREFIX + one.tableId) ? { ...one, tableId: SORTED_PREFIX + one.tableId } : one,
    );
  return { ...manifest, nodes: swapped(manifest.nodes), edges: swapped(manifest.edges) };
}
