import { distinct } from '../model/collections';
import type { Session } from '../run/session';
import { literal, sql } from '../sql/sql';
import { displayText } from '../sql/write-value';
import { type GraphVersion, openTable } from './version';

/** For each entity with a key of one part: those of `values` that one of its nodes has, or once had. */
export async function loadedKeys(
  session: Session,
  version: GraphVersion,
  values: readonly string[],
): Promise<Map<string, Set<string>>> {
  const found = new Map<string, Set<string>>();
  const sought = sql`SELECT unnest(from_json(${literal(JSON.stringify(distinct(values)))}, '["VARCHAR"]'))`;
  for (const { name } of version.manifest.nodes) {
    const { owner, columns, rows } = openTable(version, 'nodes', name);
    const [key] = columns.identity;
    if (!key || owner.key?.length !== 1) continue;
    const keys = await session.rows<{ key: string }>(
      sql`SELECT DISTINCT ${displayText(key)} AS key FROM ${rows} WHERE ${displayText(key)} IN (${sought})`,
    );
    found.set(name, new Set(keys.map((row) => row.key)));
  }
  return found;
}
