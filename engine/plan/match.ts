// Looks up `match` nodes among the nodes that some record gives life to.
import type { Entity, Property } from '../model/ontology';
import { nullOf } from '../sql/dialect';
import { identityOf } from '../sql/graph-tables';
import { aliased, all, equalPairs, identifier, join, known, numbered, onlyIf, type Sql, sql } from '../sql/sql';
import { type Table, table, view } from '../sql/step';
import { givesLife, type NodeRecords, type RecordNode } from './record-nodes';
import { collectStatements, type Speaker } from './statements';
import { buildTimeline } from './timeline';

export const ownKeyOf = ({ table }: NodeRecords, node: RecordNode): Speaker['ownKey'] =>
  givesLife(node) ? { key: node.key, table } : undefined;

export const nodeSpeaker = (records: NodeRecords, node: RecordNode): Speaker => ({
  records,
  ownKey: ownKeyOf(records, node),
  identity: node.key,
  cells: node.others,
  where: node.isLoaded,
  givesLife: givesLife(node),
});

export const lifeGivers = (allRecords: readonly NodeRecords[], entity: Entity): Speaker[] =>
  allRecords.flatMap((records) =>
    records.nodes.filter((node) => node.entity === entity && givesLife(node)).map((node) => nodeSpeaker(records, node)),
  );

const noRows = (columns: readonly Sql[]): Sql => sql`SELECT ${join(columns)} WHERE FALSE`;
const nullKey = (entity: Entity): Sql[] =>
  aliased(
    identityOf(entity).map(({ type }) => nullOf(type)),
    'k',
  );

/** `k0…` and `at` of every record that gives life to a node of the entity. */
export function livingKeys(allRecords: readonly NodeRecords[], entity: Entity): Table {
  const speakers = lifeGivers(allRecords, entity);
  if (speakers.length) return collectStatements(speakers, []).table;
  return view(noRows([...nullKey(entity), sql`CAST(NULL AS TIMESTAMP) AS "at"`]));
}

/** `k0…` and `v0`: each node's latest value of the property, from the records that give life. */
function latestValues(allRecords: readonly NodeRecords[], entity: Entity, property: Property): Sql {
  const key = numbered('k', identityOf(entity).length);
  const keyPart = key[identityOf(entity).indexOf(property)];
  if (keyPart) return sql`SELECT DISTINCT ${join(key)}, ${keyPart} AS v0 FROM ${livingKeys(allRecords, entity)}`;
  const speakers = lifeGivers(allRecords, entity);
  if (speakers.length === 0) return noRows([...nullKey(entity), sql`${nullOf(property.type)} AS v0`]);
  const { versions } = buildTimeline(collectStatements(speakers, [property]));
  return sql`SELECT ${join(key)}, v0 FROM ${versions} WHERE valid_to IS NULL`;
}

interface Lookup {
  joinClause: Sql;
  node: RecordNode;
}

/** Misses are few, so joining them is cheaper than joining every known key. */
function lookUpByKey(
  records: NodeRecords,
  node: RecordNode,
  prefix: string,
  allRecords: readonly NodeRecords[],
): Lookup {
  const key = numbered('k', node.key.length);
  const wanted = numbered(prefix, node.key.length);
  const misses =
    table(sql`SELECT * FROM (SELECT DISTINCT ${join(aliased(node.key, prefix))} FROM ${records.table} WHERE ${node.isLoaded})
    WHERE NOT EXISTS (SELECT 1 FROM ${livingKeys(allRecords, node.entity)} WHERE ${equalPairs(key, wanted)})`);
  const candidates = sql`CASE WHEN ${known(wanted[0] as Sql)} THEN 0 ELSE 1 END`;
  return {
    joinClause: sql`LEFT JOIN ${misses} ON ${equalPairs(node.key, wanted)}`,
    node: { ...node, candidates, isLoaded: all([node.isLoaded, sql`${candidates} = 1`]) },
  };
}

function lookUpByProperty(node: RecordNode, prefix: string, allRecords: readonly NodeRecords[]): Lookup {
  const { property, value } = node.identifying[0] as RecordNode['identifying'][number];
  const ignoresCase = node.node.match?.rule === 'ignore-case' && property.type === 'text';
  const folded = (text: Sql): Sql => (ignoresCase ? sql`lower(${text})` : text);
  const size = identityOf(node.entity).length;
  const [probe, count] = [identifier(`${prefix}value`), identifier(`${prefix}count`)];
  const soleKey = numbered('k', size).map((part) => onlyIf(sql`count(*) = 1`, sql`min(${part})`));
  const index = table(sql`SELECT ${folded(sql`v0`)} AS ${probe}, count(*) AS ${count}, ${join(aliased(soleKey, prefix))}
    FROM (${latestValues(allRecords, node.entity, property)}) GROUP BY 1`);
  const candidates = sql`coalesce(${count}, 0)`;
  return {
    joinClause: sql`LEFT JOIN ${index} ON ${folded(value)} = ${probe}`,
    node: {
      ...node,
      key: numbered(prefix, size),
      // A match finds a node; it never changes which node that is.
      others: node.others.filter((cell) => !node.entity.key?.includes(cell.property.name)),
      candidates,
      isLoaded: sql`(${candidates} = 1)`,
    },
  };
}

export interface MatchedRecords extends NodeRecords {
  /** The records together with the lookups of the given nodes, whose `key` and `isLoaded` may then be read. */
  withMatches(nodes: readonly RecordNode[]): NodeRecords;
}

export function matchNodes(records: NodeRecords, allRecords: readonly NodeRecords[]): MatchedRecords {
  const joinClauses = new Map<RecordNode, Sql>();
  const nodes = records.nodes.map((node, index) => {
    if (givesLife(node)) return node;
    const prefix = `match${index}_`;
    const lookup = node.node.match
      ? lookUpByProperty(node, prefix, allRecords)
      : lookUpByKey(records, node, prefix, allRecords);
    joinClauses.set(lookup.node, lookup.joinClause);
    return lookup.node;
  });
  return {
    ...records,
    nodes,
    withMatches(needed) {
      const clauses = [...new Set(needed)].flatMap((node) => joinClauses.get(node) ?? []);
      const joined = clauses.length
        ? view(sql`SELECT * FROM ${records.table} ${join(clauses, sql` `)}`)
        : records.table;
      return { ...records, nodes, table: joined };
    },
  };
}
