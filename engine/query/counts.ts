import { LRUCache } from 'lru-cache';
import type { TableKind } from '../model/version';
import type { Session } from '../run/session';
import { timeColumns } from '../sql/graph-tables';
import { join, onlyIf, sql, timestamp } from '../sql/sql';
import type { GraphAt } from './graph';
import { isThereAt, openTable } from './version';

/** A table never changes, so its count holds until the next time that it names. */
const known = new LRUCache<string, { count: number; from: number; until: number }>({ max: 10_000 });

export async function countThere(session: Session, graph: GraphAt, kind: TableKind, name: string): Promise<number> {
  const { rows, tableId } = openTable(graph, kind, name);
  const [path, time] = [session.store.options.root + tableId, Date.parse(graph.asOf)];
  const kept = known.get(path);
  if (kept && kept.from <= time && time < kept.until) return kept.count;
  const later = timeColumns(kind).map(
    ({ sql: column }) => sql`min(${onlyIf(sql`${column} > ${timestamp(graph.asOf)}`, column)})`,
  );
  const { count, until } = await session.row<{ count: number; until: number | null }>(
    sql`SELECT count(*) FILTER (${isThereAt(kind, graph.asOf)}) AS count, epoch_ms(least(${join(later)})) AS until FROM ${rows}`,
  );
  known.set(path, { count, from: time, until: until ?? Number.POSITIVE_INFINITY });
  return count;
}

export async function countAt(session: Session, graph: GraphAt, kind: TableKind): Promise<Record<string, number>> {
  const counts: [string, number][] = [];
  for (const { name, feeds } of graph.manifest[kind])
    counts.push([name, feeds.length ? await countThere(session, graph, kind, name) : 0]);
  return Object.fromEntries(counts);
}
