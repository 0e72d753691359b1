// The edges and events of a record, between the nodes that it stands for.
import type { MappedEvent, Relation } from '../model/mapping';
import { type EventType, keyProperties, mustFind, type Ontology, type Relationship } from '../model/ontology';
import { all, known, type Sql } from '../sql/sql';
import { fieldsFor } from './fields';
import type { Cell } from './formula-cells';
import type { NodeRecords, RecordNode } from './record-nodes';

export interface RecordEdge {
  relation: Relation;
  relationship: Relationship;
  from: RecordNode;
  to: RecordNode;
  keyCells: Cell[];
  others: Cell[];
  /** Both ends' keys, and then its own. */
  identity: Sql[];
  isIdentified: Sql;
}

export interface RecordEvent {
  mapped: MappedEvent;
  event: EventType;
  subject: RecordNode;
  cells: Cell[];
}

const nodeOf = ({ nodes }: NodeRecords, id: string): RecordNode | undefined => nodes.find(({ node }) => node.id === id);

function recordEdge(records: NodeRecords, relation: Relation, relationship: Relationship): RecordEdge[] {
  const [from, to] = [nodeOf(records, relation.from), nodeOf(records, relation.to)];
  const cells = fieldsFor(records.feed, relation.properties, relationship.properties).map(records.cellOf);
  const key = keyProperties(relationship);
  const keyCells = key.flatMap((part) => cells.filter(({ property }) => property === part));
  // A file that lacks an optional column for an end or the key says nothing about the relationship.
  if (!from || !to || keyCells.length < key.length) return [];
  const ownKey = keyCells.map(({ value }) => value);
  return [
    {
      relation,
      relationship,
      from,
      to,
      keyCells,
      others: cells.filter((cell) => !keyCells.includes(cell)),
      identity: [...from.key, ...to.key, ...ownKey],
      isIdentified: all([from.isIdentified, to.isIdentified, ...ownKey.map(known)]),
    },
  ];
}

export const edgesOf = (records: NodeRecords, { relationships }: Ontology): RecordEdge[] =>
  records.feed.mapping.relations.flatMap((relation) =>
    recordEdge(records, relation, mustFind(relationships, relation.relationship)),
  );

export const eventsOf = (records: NodeRecords, { events }: Ontology): RecordEvent[] =>
  records.feed.mapping.events.flatMap((mapped) => {
    const [event, subject] = [mustFind(events, mapped.event), nodeOf(records, mapped.subject)];
    const cells = fieldsFor(records.feed, mapped.properties, event.properties).map(records.cellOf);
    return subject ? [{ mapped, event, subject, cells }] : [];
  });
