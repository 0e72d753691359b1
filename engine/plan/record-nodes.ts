// Which node each part of a record stands for, before any reference is looked up.
import { actionOf, type MappedNode } from '../model/mapping';
import { type Entity, mustFind, type Ontology } from '../model/ontology';
import { Refusal } from '../model/refusal';
import { quoted } from '../model/wording';
import { all, known, literal, type Sql, sql, TRUE } from '../sql/sql';
import { fieldsFor } from './feeds';
import type { Cell, Records } from './records';

export interface RecordNode {
  node: MappedNode;
  entity: Entity;
  isSubject: boolean;
  /** The cells that say which node it is: its key, or what it is matched on. */
  identifying: Cell[];
  others: Cell[];
  /** The node's key; meaningful where `isLoaded`. */
  key: Sql[];
  isLoaded: Sql;
  /** For a `match` node whose identifying cells are filled: how many nodes fit, 0, 1 or more. */
  candidates?: Sql;
}

export interface NodeRecords extends Records {
  /** A node is left out when the file lacks an optional column that identifies it. */
  nodes: RecordNode[];
}

function generatedKey({ feed }: Records, node: MappedNode): Sql {
  const { mapping, file } = feed;
  const part = feed.source.files.filter(
    (other) => other.snapshotTime === file.snapshotTime && other.name === file.name,
  );
  const position = JSON.stringify([
    file.snapshotTime,
    file.name,
    part.findIndex(({ table }) => table.id === file.table.id),
  ]);
  const record = sql`coalesce('id ' || record_id, ${literal(position)} || CAST("row" AS VARCHAR))`;
  return sql`md5(${literal(JSON.stringify([mapping.name, node.id]))} || ${record})`;
}

function identify(records: Records, node: MappedNode, entity: Entity): RecordNode[] {
  const { feed } = records;
  const action = actionOf(node);
  const isSubject = node === feed.mapping.nodes[0];
  const cells = fieldsFor(feed, node.properties, entity.properties).map(records.cellOf);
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
  const isLoaded = action === 'create' ? TRUE : all(key.map(known));
  return [{ node, entity, isSubject, identifying, others, key, isLoaded }];
}

export const identifyNodes = (records: Records, { entities }: Ontology): NodeRecords => ({
  ...records,
  nodes: records.feed.mapping.nodes.flatMap((node) => identify(records, node, mustFind(entities, node.entity))),
});

export const givesLife = ({ node }: RecordNode): boolean => actionOf(node) !== 'match';
