import { typeOf } from '../model/mapping';
import { type Entity, type Ontology, otherProperties } from '../model/ontology';
import { identityOf } from '../sql/graph-tables';
import type { Sql } from '../sql/sql';
import { adds, aimsOf, editsGraph, hasSpans, holdsFirmly, isRange, sayingOf, valuesExpire } from './aims';
import { type Cast, ownershipOf } from './cast';
import { type MeasuredRecords, subjectCells } from './extent';
import { type RecordNode, subjectOf, withLookups } from './record-nodes';
import { HOLDS, type Speaker } from './statements';
import type { Remover, Topic } from './topic';

/** A node beside the subject goes with its row, and with `many` edges a subject has a row for each end. */
function rangeKeyOf(records: MeasuredRecords, node: RecordNode, { relationships }: Ontology): Sql[] {
  if (node.isSubject) return node.key;
  const hasManyRows = records.feed.mapping.relations.some(({ relationship }) =>
    relationships.some(({ name, cardinality }) => name === relationship && cardinality === 'many'),
  );
  const subject = subjectCells(records);
  return hasManyRows || subject.length === 0 ? [...subject, ...node.key] : subject;
}

export function nodeSpeaker(records: MeasuredRecords, node: RecordNode, ontology: Ontology): Speaker {
  const firmness = node.isSubject && holdsFirmly(records) ? HOLDS.OWN : HOLDS.MENTION;
  return {
    records,
    table: withLookups(records, [node]),
    part: node.node,
    identity: node.key,
    says: node.others.map(sayingOf(records)),
    traced: [...node.identifying, ...node.others].map(sayingOf(records)),
    where: node.isIdentified,
    hold: node.givesLife ? firmness : HOLDS.NONE,
    expires: valuesExpire(records),
    rangeKey: isRange(records) ? rangeKeyOf(records, node, ontology) : undefined,
    ownKey: node.lookup ? undefined : node.key,
  };
}

/** The relationships that start from the speaker's node, and the events that happen to it. */
function linksOf({ records, part }: Speaker): string[] {
  const { nodes, relations, events } = records.feed.mapping;
  const id = nodes.find((node) => node === part)?.id;
  return [
    ...relations.filter(({ from }) => from === id).map(({ relationship }) => `edge ${relationship}`),
    ...events.filter(({ subject }) => subject === id).map(({ event }) => `event ${event}`),
  ];
}

function nodeRemover(records: MeasuredRecords, ontology: Ontology): Remover[] {
  const [aims, subject] = [aimsOf(records), subjectOf(records)];
  const speaker = nodeSpeaker(records, subject, ontology);
  if (aims.includes('record')) return [{ ...speaker, says: [], removes: 'all' }];
  if (!aims.includes('values')) return [];
  const isRestatement = records.effect === 'restate';
  // One that gives no life itself must not take a node's away.
  const mayEmpty = isRestatement ? subject.givesLife : typeOf(records.feed.mapping) !== 'auxiliary';
  const [properties, links] = [
    new Set(speaker.says.map(({ property }) => property)),
    isRestatement ? linksOf(speaker) : [],
  ];
  const empties = (other: Speaker): boolean =>
    mayEmpty &&
    !hasSpans(other.records) &&
    linksOf(other).every((link) => links.includes(link)) &&
    (linksOf(other).length > 0 || other.says.some(({ property }) => properties.has(property)));
  return [{ ...speaker, removes: 'said', empties }];
}

/** `isHeard` narrows the nodes that add or edit. */
export function nodeTopic(
  entity: Entity,
  cast: Cast,
  isHeard = (_: RecordNode, __: MeasuredRecords): boolean => true,
): Topic {
  const { parts, ontology } = cast;
  const speakers = (from: readonly MeasuredRecords[], speaks: (node: RecordNode) => boolean): Speaker[] =>
    from.flatMap((records) =>
      records.nodes
        .filter((node) => node.entity === entity && speaks(node) && isHeard(node, records))
        .map((node) => nodeSpeaker(records, node, ontology)),
    );
  return {
    ...ownershipOf(entity, cast),
    identityCount: identityOf(entity).length,
    properties: otherProperties(entity),
    adders: speakers(parts.filter(adds), ({ givesLife, others }) => givesLife || others.length > 0),
    removers: parts
      .filter((records) => subjectOf(records).entity === entity)
      .flatMap((records) => nodeRemover(records, ontology)),
    // Even with nothing to say: an edit of a `one` edge finds its start's record.
    editors: speakers(parts.filter(editsGraph), () => true),
  };
}
