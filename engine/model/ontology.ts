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

const eventSchema = documentObject({
  ...element,
  subject: nameSchema,
  kind: z.enum(['regular', 'conception', 'termination']).optional(),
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

export const keyProperties = (owner: Entity | Relationship): Property[] =>
  (owner.key ?? []).map((name) => mustFind(owner.properties, name));

export const otherProperties = (owner: Entity | Relationship): Property[] =>
  owner.properties.filter(({ name }) => !owner.key?.includes(name));
