// A published version's tables, as the queries over it see them.

import { compareText, own } from '../model/collections';
import { type Entity, isEvent, isRelationship, mustFind, type Ontology, type Owner } from '../model/ontology';
import type { GraphTable, Manifest, TableKind, TracedFeed } from '../model/version';
import { castTo } from '../sql/dialect';
import {
  edgeColumns,
  eventColumns,
  type GraphColumn,
  type GraphColumns,
  nodeColumns,
  ROWS_PER_FEED,
  ruledMark,
  sqlOf,
} from '../sql/graph-tables';
import { equalPairs, join, literal, NULL, type Sql, sql, timestamp } from '../sql/sql';
import { given, table } from '../sql/step';
import { displayText } from '../sql/write-value';

export interface GraphVersion {
  ontology: Ontology;
  manifest: Manifest;
}

export interface OpenTable extends GraphTable {
  owner: Owner;
  columns: GraphColumns;
  rows: Sql;
}

/** Values as text, in the order of the ontology's properties; null where unknown. */
export type Cells = (string | null)[];

export interface Origin extends Omit<TracedFeed, 'columns'> {
  row: number;
  column?: string;
}

export const ONTOLOGY_LISTS = { nodes: 'entities', edges: 'relationships', events: 'events' } as const;

export function openTable({ ontology, manifest }: GraphVersion, kind: TableKind, name: string): OpenTable {
  const published = mustFind(manifest[kind], name);
  const owner = mustFind<Owner>(ontology[ONTOLOGY_LISTS[kind]], name);
  const columns = isRelationship(owner)
    ? edgeColumns(owner, ontology)
    : isEvent(owner)
      ? eventColumns(owner, ontology)
      : nodeColumns(owner as Entity);
  return { ...published, owner, columns, rows: given(published.tableId) };
}

export const isValidAt = (time: string): Sql =>
  sql`(_valid_from <= ${timestamp(time)} AND coalesce(_valid_to > ${timestamp(time)}, TRUE))`;

/** An event is there once it has happened. */
export const isThereAt = (kind: TableKind, time: string): Sql =>
  kind === 'events' ? sql`_at <= ${timestamp(time)}` : isValidAt(time);

/** What "now" means for the versions: the present, or their newest snapshot time if that lies ahead. */
export const presentOf = (versions: readonly GraphVersion[], now = new Date().toISOString()): string =>
  [now, ...versions.flatMap(({ manifest }) => manifest.report.files.map(({ snapshotTime }) => snapshotTime))]
    .sort(compareText)
    .at(-1) as string;

export const textList = (columns: readonly GraphColumn[]): Sql =>
  sql`CAST([${join(columns.map(displayText))}] AS VARCHAR[])`;

export const hasKey = (columns: readonly GraphColumn[], key: readonly string[]): Sql =>
  equalPairs(
    sqlOf(columns),
    columns.map(({ property }, index) => castTo(literal(key[index] ?? null), property.type)),
  );

/** The rows that have the key. A session reads the table for them once, however many queries follow. */
export const rowsWithKey = ({ rows }: OpenTable, columns: readonly GraphColumn[], key: readonly string[]): Sql =>
  table(sql`SELECT * FROM ${rows} WHERE ${hasKey(columns, key)}`);

/** The ways to call a node, best first: by its name or title, or else by its key. */
export function namingColumns({ identity, values }: GraphColumns): GraphColumn[][] {
  const texts = values.filter(({ property }) => property.type === 'text');
  const called = (pattern: RegExp): GraphColumn[] =>
    texts.filter(({ property }) => pattern.test(property.name)).slice(0, 1);
  return [
    called(/^(?:full|display|company)?[_ ]?name$/i),
    [...called(/^(?:first|given)[_ ]?name$/i), ...called(/^(?:(?:last|family)[_ ]?|sur)name$/i)],
    called(/^(?:title|label)$/i),
    identity,
  ].filter((columns) => columns.length);
}

export function labelOf(columns: GraphColumns): Sql {
  const joined = (parts: readonly GraphColumn[]): Sql =>
    sql`nullif(concat_ws(' ', ${join(parts.map(displayText))}), '')`;
  return sql`coalesce(${join(namingColumns(columns).map(joined))})`;
}

/** The origin of the record that began a version. As a double it is exact, and arrives as a number. */
export const BEGAN = sql`(CAST(_feed AS DOUBLE) * ${ROWS_PER_FEED} + _row)`;

/** The origin of each property's value. */
export function originsOf({ properties, values }: GraphColumns): Sql {
  const origins = properties.map((column) => {
    const index = values.indexOf(column);
    return index < 0
      ? BEGAN
      : sql`CASE WHEN _origins IS NOT NULL AND coalesce(_origins[1], 0) >= 0 THEN _origins[${index + 1}]
          WHEN ${column.sql} IS NULL OR list_contains(_origins, ${ruledMark(index)}) THEN ${NULL} ELSE ${BEGAN} END`;
  });
  return sql`CAST([${join(origins)}] AS DOUBLE[])`;
}

/** The cell behind an origin. Without a property, it is the first that the record is traced by. */
export function traced(
  { feeds }: GraphTable,
  origin: number | null | undefined,
  property?: string,
): Origin | undefined {
  const feed = typeof origin === 'number' ? feeds[Math.floor(origin / ROWS_PER_FEED)] : undefined;
  if (!feed) return undefined;
  const { columns, ...label } = feed;
  return {
    ...label,
    row: (origin as number) % ROWS_PER_FEED,
    column: property ? own(columns, property) : Object.values(columns)[0],
  };
}
