// What can be added to a mapping, in the form or on the canvas.
import { eventKey, relationKey } from '~/engine/model/check-mapping';
import { type MappedEvent, type Mapping, nodeWithId, type Relation } from '~/engine/model/mapping';
import type { MappingEdit } from '~/engine/model/mapping-edit';
import { freeName, normaliseName } from '~/engine/model/names';
import type { Entity } from '~/engine/model/ontology';
import type { StepProps } from './step';

/** A second node of one entity is usually a reference, such as a manager. */
export function nodeAddition({ name, key }: Entity, mapping: Mapping): MappingEdit & { op: 'add_node' } {
  const node = freeName(normaliseName(name) || 'node', (taken) => nodeWithId(mapping, taken) !== undefined);
  const isSecond = mapping.nodes.some(({ entity }) => entity === name);
  return { op: 'add_node', node, entity: name, action: !key?.length ? 'create' : isSecond ? 'match' : 'merge' };
}

/** Every relation that the ontology allows between the mapping's nodes, and that it does not have yet. */
export function possibleLinks({ mapping, ontology }: StepProps): Omit<Relation, 'properties'>[] {
  const existing = new Set(mapping.relations.map(relationKey));
  const idsOf = (entity: string): string[] =>
    mapping.nodes.filter((node) => node.entity === entity).map(({ id }) => id);
  return ontology.relationships
    .flatMap(({ name, ...ends }) =>
      idsOf(ends.from).flatMap((from) => idsOf(ends.to).map((to) => ({ relationship: name, from, to }))),
    )
    .filter((link) => link.from !== link.to && !existing.has(relationKey(link)));
}

/** Every event that the ontology allows for the mapping's nodes, and that it does not have yet. */
export function possibleEvents({ mapping, ontology }: StepProps): Omit<MappedEvent, 'properties'>[] {
  const existing = new Set(mapping.events.map(eventKey));
  return ontology.events
    .flatMap(({ name, subject }) =>
      mapping.nodes.filter(({ entity }) => entity === subject).map(({ id }) => ({ event: name, subject: id })),
    )
    .filter((happening) => !existing.has(eventKey(happening)));
}
