// Which node each part of a record stands for, before any reference is looked up.
import { distinct } from '../model/collections';
import { actionOf, findsOnly, type MappedNode } from '../model/mapping';
import { type Entity, mustFind, type Ontology } from '../model/ontology';
import { Refusal } from '../model/refusal';
import { quoted } from '../model/wording';
import { digest } from '../sql/dialect';
import { all, join, known, literal, type Sql, sql, TRUE } from '../sql/sql';
import { rowByRow, type Table } from '../sql/step';
import { fieldsFor, loggedFields, roleInput } from './fields';
import type { Cell } from './formula-cells';
import { TEXT_ROLES } from './records';
import type { TimedRecords } from './timing';

export interface RecordNode {
  node: MappedNode;
  entity: Entity;
  isSubject: boolean;
  /** The cells that say which node it is: its key, or what it is matched on. */
  identifying: Cell[];
  others: Cell[];
  /** The node's key; meaningful where `isIdentified`. No such node need exist, unless `givesLife`. */
  key: Sql[];
  isIdentified: Sql;
  givesLife: boolean;
  /** For a node that is matched on a property: the join that gives `key`, and how many nodes fit. */
  lookup?: { joinClause: Sql; candidates: Sql };
}

export interface NodeRecords extends TimedRecords {
  /** A node is left out when the file lacks an optional column that identifies it. */
  nodes: RecordNode[];
}

function generatedKey({ feed }: TimedRecords, node: MappedNode): Sql {
  const { mapping, file } = feed;
  const part = feed.source.files.filter(
    (other) => other.snapshotTime === file.snapshotTime && other.name === file.name,
  );
  const position = JSON.stringify([
    file.snapshotTime,
    file.name,
    part.findIndex(({ table }) => table.id === file.table.id),
    ...(feed.melted ? [feed.melted.name] : []),
  ]);
  const place = sql`${literal(position)} || CAST("row" AS VARCHAR)`;
  const record = roleInput(feed, 'recordIdColumn')
    ? sql`coalesce('id ' || ${TEXT_ROLES.recordIdColumn}, ${place})`
    : place;
  return digest('md5', sql`${literal(JSON.stringify([mapping.name, node.id]))} || ${record}`);
}

function identify(records: TimedRecords, node: MappedNode, entity: Entity): RecordNode[] {
  const { feed } = records;
  const action = actionOf(node);
  const isSubject = node === feed.mapping.nodes[0];
  const fields = [...fieldsFor(feed, node.properties, entity.properties), ...(isSubject ? loggedFields(feed) : [])];
  const cells = fields.map(records.cellOf);
  const names = action === 'match' && node.match ? [node.match.property] : (entity.key ?? []);
  const identifying = names.flatMap((name) => cells.filter(({ property }) => property.name === name));
  if (identifying.length < names.length) {
    if (!isSubject) return [];
    throw new Refusal(
      `${feed.file.name} lacks a column that identifies ${entity.name}, the subject of ${quoted(feed.mapping.name)}.`,
    );
  }
  const others = cells.filter((cell) => !identifying.includes(cell));
  const key = action === 'create' ? [generatedKey(records, node)] : identifying.map(({ value }) => value);
  const isIdentified = action === 'create' ? TRUE : all(key.map(known));
  const givesLife = records.effect !== 'delete' && !findsOnly(feed.mapping, node);
  return [{ node, entity, isSubject, identifying, others, key, isIdentified, givesLife }];
}

export const identifyNodes = (records: TimedRecords, { entities }: Ontology): NodeRecords => ({
  ...records,
  nodes: records.feed.mapping.nodes.flatMap((node) => identify(records, node, mustFind(entities, node.entity))),
});

export const subjectOf = ({ nodes }: NodeRecords): RecordNode => nodes[0] as RecordNode;

export const isMatchedOnProperty = ({ node }: RecordNode): boolean =>
  actionOf(node) === 'match' && node.match !== undefined;

/** The records with the lookups of the given nodes, whose `key` and `isIdentified` may then be read. */
export function withLookups({ table }: NodeRecords, nodes: readonly RecordNode[]): Table {
  const clauses = distinct(nodes).flatMap(({ lookup }) => lookup?.joinClause ?? []);
  return clauses.length ? rowByRow(sql`SELECT * FROM ${table} ${join(clauses, sql` `)}`) : table;
}
