import { z } from 'zod';
import { documentObject } from './document';
import { LIMITS } from './limits';
import { nameSchema } from './names';

export const PROPERTY_TYPES = ['text', 'number', 'date', 'datetime', 'boolean', 'list', 'enum'] as const;
export type PropertyType = (typeof PROPERTY_TYPES)[number];

const element = {
  id: nameSchema.optional(),
  name: nameSchema,
  description: z.string().optional(),
  formerNames: z.array(nameSchema).optional(),
};

export const propertySchema = documentObject({
  ...element,
  type: z.enum(PROPERTY_TYPES),
  required: z.boolean().optional(),
  values: z.array(nameSchema).optional(),
  synonyms: z.record(nameSchema, z.array(nameSchema)).optional(),
});

const properties = z.array(propertySchema).max(LIMITS.columns).default([]);

export const entitySchema = documentObject({ ...element, key: z.array(nameSchema).optional(), properties });

export const relationshipSchema = documentObject({
  ...element,
  from: nameSchema,
  to: nameSchema,
  cardinality: z.enum(['one', 'many']),
  key: z.array(nameSchema).optional(),
  properties,
});

export const EVENT_KINDS = ['regular', 'conception', 'termination'] as const;

const eventSchema = documentObject({
  ...element,
  subject: nameSchema,
  kind: z.enum(EVENT_KINDS).optional(),
  properties,
});

export const ontologySchema = documentObject({
  entities: z.array(entitySchema),
  relationships: z.array(relationshipSchema).default([]),
  events: z.array(eventSchema).default([]),
});

export type Property = z.infer<typeof propertySchema>;
export type Entity = z.infer<typeof entitySchema>;
export type Relationship = z.infer<typeof relationshipSchema>;
export type EventType = z.infer<typeof eventSchema>;
/** Whatever has properties. An event has no key. */
export type Owner = Entity | Relationship | (EventType & { key?: undefined });
export type Ontology = z.infer<typeof ontologySchema>;

export const EMPTY_ONTOLOGY: Ontology = { entities: [], relationships: [], events: [] };

export const named = <T extends { name: string }>(elements: readonly T[], name: string): T | undefined =>
  elements.find((candidate) => candidate.name === name);

export const namesOf = (elements: readonly { name: string }[]): string[] => elements.map(({ name }) => name);

/** For documents that have passed their checks, where a missing name is a fault. */
export function mustFind<T extends { name: string }>(elements: readonly T[], name: string): T {
  const found = named(elements, name);
  if (!found) throw new Error(`A checked document names ${name}, which does not exist`);
  return found;
}

export const keyProperties = (owner: Owner): Property[] =>
  (owner.key ?? []).map((name) => mustFind(owner.properties, name));

export const otherProperties = (owner: Owner): Property[] =>
  owner.properties.filter(({ name }) => !owner.key?.includes(name));

export const isRelationship = (owner: Owner): owner is Relationship => 'cardinality' in owner;

export const isEvent = (owner: Owner): owner is EventType => 'subject' in owner;

export const kindOf = (owner: Owner): keyof Ontology =>
  isRelationship(owner) ? 'relationships' : isEvent(owner) ? 'events' : 'entities';

export const ownersOf = ({ entities, relationships, events }: Ontology): Owner[] => [
  ...entities,
  ...relationships,
  ...events,
];
