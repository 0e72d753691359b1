// Reads a published version for Explore, as it was at one time.
import { distinct } from '../model/collections';
import { named, type Relationship } from '../model/ontology';
import type { Window } from '../model/paging';
import type { Session } from '../run/session';
import { edgeColumns, type GraphColumns, sqlOf } from '../sql/graph-tables';
import { any, join, type Sql, sql, TRUE, timestamp } from '../sql/sql';
import { table } from '../sql/step';
import {
  type Cells,
  type GraphVersion,
  hasKey,
  isValidAt,
  labelOf,
  type Origin,
  openTable,
  originsOf,
  rowsWithKey,
  textList,
  traced,
} from './version';

export interface GraphAt extends GraphVersion {
  /** ISO 8601. */
  asOf: string;
}

export interface NodeRow {
  key: string[];
  label: string;
  cells: Cells;
}

export interface NodeState extends NodeRow {
  /** If not, these are its last values before that time, or else its first. */
  isAlive: boolean;
  /** Where each of `cells` came from. */
  origins: (Origin | null)[];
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

const nodeRow = (columns: GraphColumns): Sql =>
  sql`${textList(columns.identity)} AS key, ${labelOf(columns)} AS label, ${textList(columns.properties)} AS cells`;

/** Undefined if there never was such a node. */
export async function nodeAt(
  session: Session,
  graph: GraphAt,
  entity: string,
  key: readonly string[],
): Promise<NodeState | undefined> {
  const nodes = openTable(graph, 'nodes', entity);
  const { columns } = nodes;
  const [found] = await session.rows<Omit<NodeState, 'origins'> & { origins: (number | null)[] }>(sql`
    SELECT ${nodeRow(columns)}, ${isValidAt(graph.asOf)} AS "isAlive", ${originsOf(columns)} AS origins
    FROM ${rowsWithKey(nodes, columns.identity, key)}
    ORDER BY CASE WHEN _valid_from <= ${timestamp(graph.asOf)} THEN _valid_from END DESC NULLS LAST, _valid_from LIMIT 1`);
  return (
    found && {
      ...found,
      origins: columns.properties.map(
        ({ property }, index) => traced(nodes, found.origins[index], property.name) ?? null,
      ),
    }
  );
}

/** Gives what to call each of the nodes, by its latest version among those that pass `where`. */
export async function labelsFor(
  session: Session,
  version: GraphVersion,
  entity: string,
  keys: readonly string[][],
  where = TRUE,
): Promise<(key: string[]) => string> {
  const { columns, rows } = openTable(version, 'nodes', entity);
  // A step of its own, so that a node's neighbours and its timeline share one reading.
  const versions =
    table(sql`SELECT ${textList(columns.identity)} AS key, ${labelOf(columns)} AS label, _valid_from, _valid_to
    FROM ${rows} WHERE ${any(keys.map((key) => hasKey(columns.identity, key)))}`);
  const found = keys.length
    ? await session.rows<NodeRow>(
        sql`SELECT key, arg_max(label, _valid_from) AS label FROM ${versions} WHERE ${where} GROUP BY 1`,
      )
    : [];
  const labels = new Map(found.map((row) => [JSON.stringify(row.key), row.label]));
  return (key) => labels.get(JSON.stringify(key)) ?? key.join(' ');
}

export async function neighboursBy(
  session: Session,
  graph: GraphAt,
  { relationship, direction }: Side,
  key: readonly string[],
  { offset, limit }: Window,
): Promise<Neighbours> {
  const columns = edgeColumns(relationship, graph.ontology);
  const [near, far, entity] =
    direction === 'out' ? [columns.from, columns.to, relationship.to] : [columns.to, columns.from, relationship.from];
  const all = openTable(graph, 'edges', relationship.name);
  // The timeline reads the outgoing edges too. Incoming ones may be very many, so only what is shown is kept of them.
  const own =
    direction === 'out'
      ? rowsWithKey(all, near, key)
      : table(
          sql`SELECT ${join(sqlOf(distinct([...far, ...columns.properties])))}, _valid_from, _valid_to FROM ${all.rows} WHERE ${hasKey(near, key)}`,
        );
  const edges = sql`${own} WHERE ${isValidAt(graph.asOf)}`;
  const total = await session.value<number>(sql`SELECT count(*) FROM ${edges}`);
  const found = total
    ? await session.rows<
        Omit<NodeRow, 'label'>
      >(sql`SELECT ${textList(far)} AS key, ${textList(columns.properties)} AS cells
        FROM (SELECT * FROM ${edges} ORDER BY ${join(sqlOf(columns.identity.filter((column) => !near.includes(column))))} LIMIT ${limit} OFFSET ${offset})`)
    : [];
  const labelFor = await labelsFor(
    session,
    graph,
    entity,
    found.map((row) => row.key),
    isValidAt(graph.asOf),
  );
  return {
    relationship: relationship.name,
    direction,
    entity,
    total,
    properties: relationship.properties.map(({ name }) => name),
    rows: found.map((row) => ({ ...row, label: labelFor(row.key) })),
  };
}

export interface Side {
  relationship: Relationship;
  direction: Neighbours['direction'];
}

/** The ways in which a node of the entity can have edges. */
export const sidesOf = ({ ontology, manifest }: GraphVersion, entity: string): Side[] =>
  (['out', 'in'] as const).flatMap((direction) =>
    ontology.relationships
      .filter(
        (one) => one[direction === 'out' ? 'from' : 'to'] === entity && named(manifest.edges, one.name)?.feeds.length,
      )
      .map((relationship) => ({ relationship, direction })),
  );
