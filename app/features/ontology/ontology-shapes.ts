import { checkOntology } from '~/engine/model/check-ontology';
import { distinct } from '~/engine/model/collections';
import { EVENT_VERBS } from '~/engine/model/diff-ontology';
import type { Ontology, Owner } from '~/engine/model/ontology';
import { counted, listed } from '~/engine/model/wording';
import type { Feeder } from '~/services/ontology/feeders';
import { type Box, firstRows, type Shapes, type Wire } from '../diagram/shapes';

const MOST_ROWS = 12;

export const shapeIdOf = ({ id, name }: Owner): string => id ?? name;

export function shapesOfOntology(ontology: Ontology, feedersOf?: (owner: Owner) => Feeder[]): Shapes {
  const { entities, relationships, events } = ontology;
  const issues = Map.groupBy(checkOntology(ontology), ({ path }) => path.split('.', 2).join('.'));
  const problemAt = (kind: keyof Ontology, index: number): string | undefined =>
    issues.get(`${kind}.${index}`)?.[0]?.message;
  const ids = new Map(entities.map((entity) => [entity.name, shapeIdOf(entity)]));
  const feedingOf = (owner: Owner, most: number): string | undefined => {
    const sources =
      feedersOf && distinct(feedersOf(owner).flatMap(({ source, onlyFinds }) => (onlyFinds ? [] : source)));
    return sources && (sources.length ? `Fed by ${listed(sources, most)}` : 'No source feeds it');
  };
  const boxOf = (owner: Owner, more: Pick<Box, 'kind' | 'subtitle' | 'problem'>): Box => {
    const { name: title, properties, key } = owner;
    const rows = properties.map(({ name, type }) => ({ name, note: type, isKey: key?.includes(name) }));
    return {
      id: shapeIdOf(owner),
      title,
      rows: firstRows(rows, MOST_ROWS),
      footer: feedingOf(owner, 3),
      ...more,
    };
  };
  const link = (id: string, from?: string, to?: string, more?: Partial<Wire>): Wire[] =>
    from && to ? [{ id, kind: 'link', from, to, ...more }] : [];
  return {
    boxes: [
      ...entities.map((entity, index) =>
        boxOf(entity, {
          kind: 'entity',
          subtitle: entity.description ?? counted(entity.properties.length, 'property', 'properties'),
          problem: problemAt('entities', index),
        }),
      ),
      ...events.map((event, index) =>
        boxOf(event, {
          kind: 'event',
          subtitle: `${EVENT_VERBS[event.kind ?? 'regular']} ${event.subject}`,
          problem: problemAt('events', index),
        }),
      ),
    ],
    wires: [
      ...events.flatMap((event) => link(`${shapeIdOf(event)} subject`, ids.get(event.subject), shapeIdOf(event))),
      ...relationships.flatMap((one, index) =>
        link(shapeIdOf(one), ids.get(one.from), ids.get(one.to), {
          label: `${one.name} · ${one.cardinality}`,
          note: feedingOf(one, 1),
          problem: problemAt('relationships', index),
        }),
      ),
    ],
  };
}
