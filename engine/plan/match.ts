// Looks up the nodes that records only refer to, among those that some record gives life to.
import type { Entity, Property } from '../model/ontology';
import { lowerCase, nullOf } from '../sql/dialect';
import { identityOf } from '../sql/graph-tables';
import { aliased, all, identifier, isAmong, join, not, numbered, onlyIf, type Sql, sql, TRUE } from '../sql/sql';
import { rowByRow, stored, type Table, table, view } from '../sql/step';
import { unionAll } from '../sql/union';
import type { Cast } from './cast';
import { ownAnchors } from './edits';
import type { MeasuredRecords } from './extent';
import { gather, ownersNamedBy } from './gather';
import { nodeTopic } from './node-topic';
import { isMatchedOnProperty, type RecordNode } from './record-nodes';
import { buildTimeline } from './timeline';

const noRows = (entity: Entity, more: readonly Sql[] = []): Table =>
  view(
    sql`SELECT ${join([
      ...aliased(
        identityOf(entity).map(({ type }) => nullOf(type)),
        'k',
      ),
      ...more,
    ])} WHERE FALSE`,
  );

const keyOf = (entity: Entity): Sql[] => numbered('k', identityOf(entity).length);

function livingKeys(entity: Entity, lenders: Cast): Table {
  const topic = nodeTopic(entity, lenders, ({ givesLife }) => givesLife);
  return topic.adders.length
    ? view(sql`SELECT ${join(keyOf(entity))} FROM ${gather(topic).rows} WHERE hold > 0`)
    : noRows(entity);
}

/** `k0…` and `value`: each node's latest value of the property, from the records that give life, as edited. */
function latestValues(entity: Entity, property: Property, lenders: Cast): Sql {
  const key = keyOf(entity);
  const keyPart = key[identityOf(entity).indexOf(property)];
  if (keyPart) return view(sql`SELECT DISTINCT ${join(key)}, ${keyPart} AS value FROM ${livingKeys(entity, lenders)}`);
  const topic = nodeTopic(
    entity,
    lenders,
    (node, { effect }) => node.givesLife || (effect === 'edit' && !isMatchedOnProperty(node)),
  );
  if (topic.adders.length === 0) return noRows(entity, [sql`${nullOf(property.type)} AS value`]);
  const narrowed = { ...topic, properties: [property] };
  const { versions } = buildTimeline(gather(narrowed, ownAnchors(topic)), { ignoresExpiry: true });
  return view(sql`SELECT ${join(key)}, v0 AS value FROM ${versions} WHERE valid_to IS NULL`);
}

function lookUp(node: RecordNode, prefix: string, lenders: Cast): RecordNode {
  const { entity } = node;
  const { property, value } = node.identifying[0] as RecordNode['identifying'][number];
  const ignoresCase = node.node.match?.rule === 'ignore-case' && property.type === 'text';
  const folded = (text: Sql): Sql => (ignoresCase ? lowerCase(text) : text);
  const [probe, count] = [identifier(`${prefix}value`), identifier(`${prefix}count`)];
  const erased = lenders.erased.get(entity);
  const key = keyOf(entity);
  const soleKey = key.map((part) => onlyIf(sql`count(is_kept) = 1`, sql`min(${onlyIf(sql`is_kept`, part)})`));
  const values = rowByRow(
    sql`SELECT ${join(key)}, ${folded(sql`value`)} AS ${probe} FROM ${latestValues(entity, property, lenders)}`,
  );
  // A reference that only deleted subjects fit finds nothing, and is no reject: it counts -1.
  const index =
    table(sql`SELECT ${probe}, coalesce(nullif(count(is_kept), 0), -1) AS ${count}, ${join(aliased(soleKey, prefix))}
    FROM (SELECT *, ${onlyIf(erased ? not(isAmong(key, erased)) : TRUE, TRUE)} AS is_kept FROM ${values}) GROUP BY 1`);
  const candidates = sql`coalesce(${count}, 0)`;
  return {
    ...node,
    key: numbered(prefix, key.length),
    // A match finds a node; it never changes which node that is.
    others: node.others.filter((cell) => !entity.key?.includes(cell.property.name)),
    isIdentified: sql`(${candidates} = 1)`,
    lookup: { joinClause: sql`LEFT JOIN ${index} ON ${folded(value)} = ${probe}`, candidates },
  };
}

/** Gives the nodes that are matched on a property their keys. */
export function matchOnProperties(parts: readonly MeasuredRecords[], lenders: Cast): MeasuredRecords[] {
  return parts.map((records) => ({
    ...records,
    nodes: records.nodes.map((node, index) =>
      isMatchedOnProperty(node) ? lookUp(node, `match${index}_`, lenders) : node,
    ),
  }));
}

/** Whether the node is a reference by key, which may name a node that does not exist. */
export const mayMiss = (node: RecordNode, { effect }: MeasuredRecords): boolean =>
  !node.givesLife && !isMatchedOnProperty(node) && effect !== 'delete';

/** The keys that the feed refers to and does not itself give life to. No other feed changes this step. */
function strangers(records: MeasuredRecords, { entity, key, isIdentified }: RecordNode): Table {
  const own = records.nodes
    .filter((node) => node.entity === entity && node.givesLife)
    .map((node) => sql`SELECT ${join(aliased(node.key, 'k'))} FROM ${records.table}`);
  const wanted = sql`SELECT DISTINCT ${join(aliased(key, 'k'))} FROM ${records.table} WHERE ${isIdentified}`;
  return stored(
    own.length ? sql`SELECT * FROM (${wanted}) WHERE ${not(isAmong(keyOf(entity), view(unionAll(own))))}` : wanted,
  );
}

/**
 * `k0…` of the keys that `parts` refer to and that no record gives life to, or undefined if they refer to none.
 * Misses are few, so joining them is cheaper than joining every known key.
 */
export function missesOf(entity: Entity, parts: readonly MeasuredRecords[], lenders: Cast): Table | undefined {
  const asked = parts.flatMap((records) =>
    records.nodes
      .filter((node) => node.entity === entity && mayMiss(node, records))
      .map((node) => sql`SELECT * FROM ${strangers(records, node)}`),
  );
  if (asked.length === 0) return undefined;
  const key = keyOf(entity);
  const perhapsDeleted = ownersNamedBy(nodeTopic(entity, lenders, () => false).removers, key.length);
  const erased = lenders.erased.get(entity);
  const doubtful = table(sql`SELECT DISTINCT * FROM (${unionAll([...asked, ...perhapsDeleted])})`);
  const isMissing = all([not(isAmong(key, livingKeys(entity, lenders))), erased ? not(isAmong(key, erased)) : TRUE]);
  return table({
    test: sql`SELECT count(*) = 0 FROM ${doubtful}`,
    shortcut: sql`SELECT * FROM ${doubtful}`,
    otherwise: sql`SELECT * FROM ${doubtful} WHERE ${isMissing}`,
  });
}
