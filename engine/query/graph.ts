// Reads a published version for Explore.

import { mustFind, named, type Ontology, type Relationship } from '../model/ontology';
import type { Window } from '../model/paging';
import type { FeedLabel, GraphTable, Manifest } from '../model/version';
import type { Session } from '../run/session';
import { castTo } from '../sql/dialect';
import {
  edgeColumns,
  type GraphColumn,
  type GraphColumns,
  nodeColumns,
  ROWS_PER_FEED,
  sqlOf,
} from '../sql/graph-tables';
import { all, any, equalPairs, join, literal, NULL, type Sql, sql, TRUE } from '../sql/sql';
import { given } from '../sql/step';
import { displayText, isoTime } from '../sql/write-value';

export interface GraphVersion {
  ontology: Ontology;
  manifest: Manifest;
}

/** Values as text, in the order of the ontology's properties; null where unknown. */
export type Cells = (string | null)[];

export interface NodeRow {
  key: string[];
  label: string;
  cells: Cells;
}

export interface Origin extends FeedLabel {
  row: number;
}

export interface NodeVersion extends NodeRow {
  validFrom: string;
  validTo: string | null;
  /** Where each of `cells` came from. */
  origins: (Origin | undefined)[];
}

export interface Neighbours {
  relationship: string;
  direction: 'out' | 'in';
  entity: string;
  total: number;
  /** The relationship's own properties, which `cells` follow. */
  properties: string[];
  rows: NodeRow[];
}

const IS_CURRENT = sql`_valid_to IS NULL`;

const textList = (columns: readonly GraphColumn[]): Sql => sql`CAST([${join(columns.map(displayText))}] AS VARCHAR[])`;

const hasKey = (columns: readonly GraphColumn[], key: readonly string[]): Sql =>
  equalPairs(
    sqlOf(columns),
    columns.map(({ property }, index) => castTo(literal(key[index] ?? null), property.type)),
  );

/** What to call a node: its name or title if it has one, else its key. */
function labelOf({ identity, values }: GraphColumns): Sql {
  const texts = values.filter(({ property }) => property.type === 'text');
  const called = (pattern: RegExp): GraphColumn[] =>
    texts.filter(({ property }) => pattern.test(property.name)).slice(0, 1);
  const choices = [
    called(/^(?:full|display|company)?[_ ]?name$/i),
    [...called(/^(?:first|given)[_ ]?name$/i), ...called(/^(?:(?:last|family)[_ ]?|sur)name$/i)],
    called(/^(?:title|label)$/i),
  ];
  const joined = (columns: readonly GraphColumn[]): Sql =>
    sql`nullif(concat_ws(' ', ${join(columns.map(displayText))}), '')`;
  return sql`coalesce(${join([...choices.filter((columns) => columns.length), identity].map(joined))})`;
}

const nodeRow = (columns: GraphColumns): Sql =>
  sql`${textList(columns.identity)} AS key, ${labelOf(columns)} AS label, ${textList(columns.properties)} AS cells`;

function nodeTable(
  { ontology, manifest }: GraphVersion,
  entity: string,
): GraphTable & { columns: GraphColumns; rows: Sql } {
  const table = mustFind(manifest.nodes, entity);
  return { ...table, columns: nodeColumns(mustFind(ontology.entities, entity)), rows: given(table.tableId) };
}

export async function listNodes(
  session: Session,
  version: GraphVersion,
  entity: string,
  { search, offset, limit }: Window & { search: string },
): Promise<{ total: number; rows: NodeRow[] }> {
  const { columns, rows } = nodeTable(version, entity);
  const mentions = (column: GraphColumn): Sql =>
    sql`contains(lower(${displayText(column)}), lower(${literal(search)}))`;
  const searched = [
    ...columns.identity,
    ...columns.values.filter(({ property }) => ['text', 'enum', 'list'].includes(property.type)),
  ];
  const where = all([IS_CURRENT, search ? any(searched.map(mentions)) : TRUE]);
  // Shorter first puts 2 before 10 among keys that are text.
  const order = join(
    columns.identity.flatMap((part) =>
      part.property.type === 'text' ? [sql`strlen(${part.sql})`, part.sql] : [part.sql],
    ),
  );
  return {
    total: await session.value<number>(sql`SELECT count(*) FROM ${rows} WHERE ${where}`),
    rows: await session.rows<NodeRow>(
      sql`SELECT ${nodeRow(columns)} FROM (SELECT * FROM ${rows} WHERE ${where} ORDER BY ${order} LIMIT ${limit} OFFSET ${offset})`,
    ),
  };
}

/** A node's versions, newest first; none if there is no such node. */
export async function nodeHistory(
  session: Session,
  version: GraphVersion,
  entity: string,
  key: readonly string[],
): Promise<NodeVersion[]> {
  const { columns, rows, feeds } = nodeTable(version, entity);
  const began = sql`CAST(_feed AS BIGINT) * ${ROWS_PER_FEED} + _row`;
  const origins = columns.properties.map((column) => {
    const index = columns.values.indexOf(column);
    return index < 0
      ? began
      : sql`CASE WHEN ${column.sql} IS NULL THEN ${NULL} ELSE coalesce(_origins[${index + 1}], ${began}) END`;
  });
  const versions = await session.rows<Omit<NodeVersion, 'origins'> & { origins: (number | null)[] }>(sql`
    SELECT ${nodeRow(columns)}, ${isoTime(sql`_valid_from`)} AS "validFrom", ${isoTime(sql`_valid_to`)} AS "validTo",
      CAST([${join(origins)}] AS DOUBLE[]) AS origins
    FROM ${rows} WHERE ${hasKey(columns.identity, key)} ORDER BY _valid_from DESC`);
  const traced = (origin: number | null): Origin | undefined => {
    const feed = origin === null ? undefined : feeds[Math.floor(origin / ROWS_PER_FEED)];
    return feed && { ...feed, row: (origin as number) % ROWS_PER_FEED };
  };
  return versions.map((found) => ({ ...found, origins: found.origins.map(traced) }));
}

async function neighboursBy(
  session: Session,
  version: GraphVersion,
  relationship: Relationship,
  direction: Neighbours['direction'],
  key: readonly string[],
  { offset, limit }: Window,
): Promise<Neighbours> {
  const columns = edgeColumns(relationship, version.ontology);
  const [near, far, entity] =
    direction === 'out' ? [columns.from, columns.to, relationship.to] : [columns.to, columns.from, relationship.from];
  const edges = sql`${given(mustFind(version.manifest.edges, relationship.name).tableId)} WHERE ${all([IS_CURRENT, hasKey(near, key)])}`;
  const total = await session.value<number>(sql`SELECT count(*) FROM ${edges}`);
  const found = total
    ? await session.rows<
        Omit<NodeRow, 'label'>
      >(sql`SELECT ${textList(far)} AS key, ${textList(columns.properties)} AS cells
        FROM (SELECT * FROM ${edges} ORDER BY ${join(sqlOf(columns.identity))} LIMIT ${limit} OFFSET ${offset})`)
    : [];
  const ends = nodeTable(version, entity);
  const labels = found.length
    ? await session.rows<NodeRow>(sql`SELECT ${textList(ends.columns.identity)} AS key, ${labelOf(ends.columns)} AS label
        FROM ${ends.rows} WHERE ${all([IS_CURRENT, any(found.map((row) => hasKey(ends.columns.identity, row.key)))])}`)
    : [];
  const labelFor = new Map(labels.map((row) => [JSON.stringify(row.key), row.label]));
  const rows = found.map((row) => ({ ...row, label: labelFor.get(JSON.stringify(row.key)) ?? row.key.join(' ') }));
  return {
    relationship: relationship.name,
    direction,
    entity,
    total,
    properties: relationship.properties.map(({ name }) => name),
    rows,
  };
}

/** A node's edges, a group for each relationship and direction that has any. `windowFor` pages each group. */
export async function nodeNeighbours(
  session: Session,
  version: GraphVersion,
  entity: string,
  key: readonly string[],
  windowFor: (relationship: string, direction: Neighbours['direction']) => Window,
): Promise<Neighbours[]> {
  const groups: Neighbours[] = [];
  for (const direction of ['out', 'in'] as const) {
    for (const relationship of version.ontology.relationships) {
      const isFed = named(version.manifest.edges, relationship.name)?.feeds.length;
      if (!isFed || relationship[direction === 'out' ? 'from' : 'to'] !== entity) continue;
      groups.push(
        await neighboursBy(session, version, relationship, direction, key, windowFor(relationship.name, direction)),
      );
    }
  }
  return groups.filter(({ total }) => total > 0);
}
