import type { Relation } from '../model/mapping';
import { keyProperties, mustFind, type Ontology, type Relationship } from '../model/ontology';
import { type EdgeColumns, edgeColumns } from '../sql/graph-tables';
import { all, any, equalPairs, join, known, NOTHING, not, numbered, onlyIf, type Sql, sql } from '../sql/sql';
import { view } from '../sql/step';
import { fieldsFor } from './feeds';
import { lifeGivers, livingKeys, type MatchedRecords, ownKeyOf } from './match';
import { emptyTable, type PlannedTable, publishTable } from './publish';
import { givesLife, type NodeRecords, type RecordNode } from './record-nodes';
import type { Cell } from './records';
import { collectStatements, type Speaker } from './statements';
import { buildTimeline } from './timeline';

/** One relation of one feed. */
export interface RecordEdge {
  relationship: Relationship;
  from: RecordNode;
  to: RecordNode;
  keyCells: Cell[];
  others: Cell[];
}

function recordEdge(records: NodeRecords, relation: Relation, relationship: Relationship): RecordEdge[] {
  const [from, to] = [relation.from, relation.to].map((id) => records.nodes.find(({ node }) => node.id === id));
  const cells = fieldsFor(records.feed, relation.properties, relationship.properties).map(records.cellOf);
  const key = keyProperties(relationship);
  const keyCells = key.flatMap((part) => cells.filter(({ property }) => property === part));
  // A file that lacks an optional column for an end or the key says nothing about the relationship.
  if (!from || !to || keyCells.length < key.length) return [];
  return [{ relationship, from, to, keyCells, others: cells.filter((cell) => !keyCells.includes(cell)) }];
}

export const edgesOf = (records: NodeRecords, { relationships }: Ontology): RecordEdge[] =>
  records.feed.mapping.relations.flatMap((relation) =>
    recordEdge(records, relation, mustFind(relationships, relation.relationship)),
  );

function edgeSpeaker(records: MatchedRecords, { relationship, from, to, keyCells, others }: RecordEdge): Speaker {
  const common = { records: records.withMatches([from, to]), cells: others, givesLife: true };
  if (relationship.cardinality === 'many') {
    const key = keyCells.map(({ value }) => value);
    return {
      ...common,
      identity: [...from.key, ...to.key, ...key],
      where: all([from.isLoaded, to.isLoaded, ...key.map(known)]),
    };
  }
  // A blank or unmatched end clears a `one` edge; an unreadable end says nothing.
  const endIsReadable = not(any(to.identifying.map(({ isBad }) => isBad)));
  const end = to.key.map((part) => onlyIf(to.isLoaded, part));
  return {
    ...common,
    ownKey: ownKeyOf(records, from),
    identity: [...from.key, ...end],
    where: all([from.isLoaded, endIsReadable]),
  };
}

/** An edge exists only while both ends are alive, and a matched end may come to life after the edge was delivered. */
function clipToLives(versions: Sql, columns: EdgeColumns, lives: { from?: Sql; to?: Sql }): Sql {
  if (!lives.from && !lives.to) return versions;
  const identity = numbered('k', columns.identity.length).map((column) => sql`edge.${column}`);
  const birthJoin = (living: Sql | undefined, alias: Sql, start: number, size: number): Sql => {
    if (!living) return NOTHING;
    const key = numbered('k', size);
    return sql`JOIN (SELECT ${join(key)}, min("at") AS born FROM ${living} GROUP BY ${join(key)}) ${alias}
      ON ${equalPairs(
        key.map((part) => sql`${alias}.${part}`),
        identity.slice(start),
      )}`;
  };
  const start = sql`greatest(${join([sql`valid_from`, ...(lives.from ? [sql`origin_node.born`] : []), ...(lives.to ? [sql`end_node.born`] : [])])})`;
  return view(sql`SELECT ${join([...identity, ...numbered('v', columns.values.length)])}, ${start} AS valid_from, valid_to, origin, origins
    FROM ${versions} edge
    ${birthJoin(lives.from, sql`origin_node`, 0, columns.from.length)}
    ${birthJoin(lives.to, sql`end_node`, columns.from.length, columns.to.length)}
    WHERE valid_to IS NULL OR valid_to > ${start}`);
}

/** `feeding` are the records that the table is made from; `allRecords` say when its ends are alive. */
export function planEdges(
  relationship: Relationship,
  ontology: Ontology,
  feeding: readonly MatchedRecords[],
  allRecords: readonly NodeRecords[],
): PlannedTable {
  const columns = edgeColumns(relationship, ontology);
  const edges = feeding.flatMap((records) =>
    edgesOf(records, ontology)
      .filter((edge) => edge.relationship === relationship)
      .map((edge) => ({ records, edge })),
  );
  if (edges.length === 0) return emptyTable(relationship.name, columns);

  const speakers = edges.map(({ records, edge }) => edgeSpeaker(records, edge));
  const statements = collectStatements(
    speakers,
    columns.values.map(({ property }) => property),
  );
  const slotCount = relationship.cardinality === 'one' ? columns.from.length : columns.identity.length;
  const { versions, disagreements } = buildTimeline(statements, slotCount);

  const lateLives = (side: 'from' | 'to'): Sql | undefined => {
    const entity = mustFind(ontology.entities, relationship[side]);
    const lastBirth = lifeGivers(allRecords, entity).at(-1)?.records.feed.file.snapshotTime ?? '';
    const mayBeLate = edges.some(
      ({ records, edge }) => !givesLife(edge[side]) && records.feed.file.snapshotTime < lastBirth,
    );
    return mayBeLate ? livingKeys(allRecords, entity) : undefined;
  };
  const clipped = clipToLives(versions, columns, { from: lateLives('from'), to: lateLives('to') });
  return { name: relationship.name, table: publishTable(columns, clipped), feeds: statements.feeds, disagreements };
}
