// New elements, as the form and the diagram both make them. Each has an id from the start, so that it can be renamed.
import { randomId } from '@mantine/hooks';
import { freeName } from '~/engine/model/names';
import { named, type Ontology, ownersOf } from '~/engine/model/ontology';

/** Changes the ontology in place. `ends` are the entities that a relationship joins, or that an event happens to. */
export function addOwner(ontology: Ontology, kind: keyof Ontology, id: string, ends: readonly string[] = []): void {
  const { entities, relationships, events } = ontology;
  const [from = '', to = from] = ends.length ? ends : entities.map(({ name }) => name);
  const free = (stem: string): string => freeName(stem, (name) => named(ownersOf(ontology), name) !== undefined);
  if (kind === 'entities')
    entities.push({
      id,
      name: free('Entity'),
      key: ['id'],
      properties: [{ id: randomId(''), name: 'id', type: 'text' }],
    });
  else if (kind === 'events') events.push({ id, name: free('Event'), subject: from, properties: [] });
  else relationships.push({ id, name: free('RELATES_TO'), from, to, cardinality: 'one', properties: [] });
}
