import type { Entity, Property, Relationship } from '../model/ontology';
import type { EdgeColumns } from '../sql/graph-tables';
import { all, any, FALSE, not, onlyIf, TRUE } from '../sql/sql';
import { adds, aimsOf, editsGraph, holdsFirmly, isRange, sayingOf, valuesExpire } from './aims';
import { type Cast, ownershipOf } from './cast';
import type { MeasuredRecords } from './extent';
import { edgesOf, type RecordEdge } from './record-links';
import { subjectOf, withLookups } from './record-nodes';
import { HOLDS, type Said, type Speaker } from './statements';
import type { Remover, Topic } from './topic';

export interface EdgeSetting {
  relationship: Relationship;
  start: Entity;
  columns: EdgeColumns;
  cast: Cast;
}

type ToSpeaker = (records: MeasuredRecords, edge: RecordEdge) => Speaker;

/** Speaks about the edge's properties. A `one` edge takes its life from its start's `endSpeaker`s instead. */
const pairSpeaker: ToSpeaker = (records, edge) => {
  const { relation, relationship, from, to, identity, keyCells, others } = edge;
  const isOne = relationship.cardinality === 'one';
  return {
    records,
    table: withLookups(records, [from, to]),
    part: relation,
    identity,
    says: others.map(sayingOf(records)),
    traced: [...keyCells, ...others].map(sayingOf(records)),
    where: edge.isIdentified,
    hold: isOne ? HOLDS.NONE : holdsFirmly(records) ? HOLDS.OWN : HOLDS.MENTION,
    expires: valuesExpire(records),
    rangeKey: isRange(records) ? (isOne ? from.key : identity) : undefined,
    ownKey: isOne && !from.lookup ? from.key : undefined,
  };
};

/** Speaks about which end the start has. A blank end clears it; one that cannot be read says nothing. */
const endSpeaker =
  (endKey: readonly Property[]): ToSpeaker =>
  (records, edge) => {
    const { from, to } = edge;
    const says = to.key.map(
      (part, index): Said => ({
        property: endKey[index] as Property,
        column: to.identifying[index]?.columnName ?? '',
        value: onlyIf(to.isIdentified, part),
        isSaid: TRUE,
      }),
    );
    const speaks = adds(records) ? not(any(to.identifying.map(({ isBad }) => isBad))) : to.isIdentified;
    return { ...pairSpeaker(records, edge), identity: from.key, says, where: all([from.isIdentified, speaks]) };
  };

function edgeTopic(
  { relationship, start, cast }: EdgeSetting,
  shape: Pick<Topic, 'identityCount' | 'properties'>,
  toSpeaker: ToSpeaker,
  deleteOf: (speaker: Speaker) => Remover,
): Topic {
  const edgesIn = (records: MeasuredRecords): RecordEdge[] =>
    edgesOf(records, cast.ontology).filter((edge) => edge.relationship === relationship);
  const speakersIn = (records: MeasuredRecords): Speaker[] => edgesIn(records).map((edge) => toSpeaker(records, edge));
  const removersIn = (records: MeasuredRecords): Remover[] => {
    const [aims, subject] = [aimsOf(records), subjectOf(records)];
    if (records.effect === 'delete' && aims.includes('edges')) return speakersIn(records).map(deleteOf);
    const takesAll = aims.includes('record')
      ? records.isDated && subject.entity === start
      : aims.includes('edges') && edgesIn(records).some(({ from }) => from === subject);
    const { node: part, key: identity, isIdentified: where } = subject;
    return takesAll
      ? [
          {
            records,
            table: records.table,
            part,
            identity,
            where,
            says: [],
            hold: HOLDS.NONE,
            expires: false,
            removes: 'all',
          },
        ]
      : [];
  };
  const [adders, editors] = [
    cast.parts.filter(adds).flatMap(speakersIn),
    cast.parts.filter(editsGraph).flatMap(speakersIn),
  ];
  return {
    ...ownershipOf(start, cast),
    ...shape,
    // An edit may give a node the first `one` edge of its kind.
    adders: adders.length ? adders : editors.map((speaker) => ({ ...speaker, where: FALSE })),
    removers: cast.parts.flatMap(removersIn),
    editors,
  };
}

/** The properties of each edge, and the life of a `many` one. */
export function pairTopic(setting: EdgeSetting): Topic {
  const { columns, relationship } = setting;
  const shape = { identityCount: columns.identity.length, properties: columns.values.map(({ property }) => property) };
  return edgeTopic(setting, shape, pairSpeaker, (speaker) => {
    const isLeftToEnds = relationship.cardinality === 'one' && !speaker.records.isDated;
    return { ...speaker, says: [], removes: 'all', where: isLeftToEnds ? FALSE : speaker.where };
  });
}

/** A `one` relationship as a property of its start, whose value is the end. Its speakers are numbered as the pairs' are. */
export function endTopic(setting: EdgeSetting): Topic {
  const { from, to } = setting.columns;
  const properties = to.map(({ property }) => property);
  return edgeTopic(setting, { identityCount: from.length, properties }, endSpeaker(properties), (speaker) => ({
    ...speaker,
    removes: 'equal',
  }));
}
