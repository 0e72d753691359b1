import { z } from 'zod';
import { distinct, distinctBy, own } from './collections';
import { assignFields } from './document';
import { ignoringCase, nameSchema } from './names';
import {
  EVENT_KINDS,
  isEvent,
  isRelationship,
  named,
  namesOf,
  type Ontology,
  type Owner,
  ownersOf,
  PROPERTY_TYPES,
  type Property,
} from './ontology';
import { Refusal } from './refusal';
import { didYouMean, quoted } from './wording';

const owner = nameSchema.describe('The name of an entity, relationship or event');
const cardinality = z.enum(['one', 'many']);
const propertyFields = {
  required: z.boolean().optional(),
  values: z.array(nameSchema).optional(),
  description: z.string().optional(),
};

export const ontologyEditSchema = z.discriminatedUnion('op', [
  z.object({ op: z.literal('add_entity'), name: nameSchema, description: z.string().optional() }),
  z.object({ op: z.literal('add_relationship'), name: nameSchema, from: nameSchema, to: nameSchema, cardinality }),
  z.object({ op: z.literal('add_event'), name: nameSchema, subject: nameSchema, kind: z.enum(EVENT_KINDS).optional() }),
  z.object({
    op: z.literal('add_property'),
    owner,
    property: nameSchema,
    type: z.enum(PROPERTY_TYPES),
    ...propertyFields,
  }),
  z.object({
    op: z.literal('update_property'),
    owner,
    property: nameSchema,
    type: z.enum(PROPERTY_TYPES).optional(),
    ...propertyFields,
  }),
  z.object({ op: z.literal('set_key'), owner, key: z.array(nameSchema) }),
  z.object({ op: z.literal('set_cardinality'), owner, cardinality }),
  z.object({ op: z.literal('set_kind'), owner, kind: z.enum(EVENT_KINDS) }),
  z.object({
    op: z.literal('rename'),
    owner,
    property: nameSchema.optional(),
    name: nameSchema.describe('The new name'),
  }),
  z.object({ op: z.literal('rename_value'), owner, property: nameSchema, value: nameSchema, name: nameSchema }),
  z.object({ op: z.literal('add_synonym'), owner, property: nameSchema, value: nameSchema, synonym: nameSchema }),
  z.object({ op: z.literal('remove'), owner, property: nameSchema.optional() }),
]);

export type OntologyEdit = z.infer<typeof ontologyEditSchema>;

export function renameOwner(ontology: Ontology, element: Owner, name: string): void {
  // Another entity that still has the old name keeps the references to it.
  const isSole = ontology.entities.filter((entity) => entity.name === element.name).length === 1;
  if (ontology.entities.includes(element) && isSole) {
    for (const relationship of ontology.relationships) {
      for (const end of ['from', 'to'] as const) if (relationship[end] === element.name) relationship[end] = name;
    }
    for (const event of ontology.events) if (event.subject === element.name) event.subject = name;
  }
  element.name = name;
}

export function removeOwner(ontology: Ontology, element: Owner): void {
  ontology.entities = ontology.entities.filter((entity) => entity !== element);
  const exists = (entity: string): boolean => named(ontology.entities, entity) !== undefined;
  ontology.relationships = ontology.relationships.filter(
    (other) => other !== element && exists(other.from) && exists(other.to),
  );
  ontology.events = ontology.events.filter((other) => other !== element && exists(other.subject));
}

export const setKey = (element: Owner, key: string[]): void => assignFields(element, { key: key.length ? key : null });

export function renameProperty(element: Owner, property: Property, name: string): void {
  setKey(
    element,
    (element.key ?? []).map((part) => (part === property.name ? name : part)),
  );
  property.name = name;
}

export function removeProperty(element: Owner, property: Property): void {
  element.properties = element.properties.filter((other) => other !== property);
  setKey(
    element,
    (element.key ?? []).filter((part) => named(element.properties, part)),
  );
}

export function updateProperty(property: Property, fields: Partial<Omit<Property, 'name'>>): void {
  assignFields(property, { ...fields, required: fields.required === false ? null : fields.required });
  if (!property.description) delete property.description;
  if (property.type !== 'enum') delete property.values;
  const synonyms = Object.entries(property.synonyms ?? {}).filter(
    ([value, words]) => words.length && property.values?.includes(value),
  );
  assignFields(property, { synonyms: synonyms.length ? Object.fromEntries(synonyms) : null });
}

/** An old spelling that is in use stays as a synonym, so that files which have it still load. */
export function renameValue(property: Property, value: string, name: string, isInUse = true): void {
  if (!property.values?.includes(value)) throw new Refusal(`${property.name} has no value ${quoted(value)}.`);
  const synonyms = distinct([...(own(property.synonyms, value) ?? []), ...(isInUse ? [value] : [])]).filter(
    (word) => word !== name,
  );
  updateProperty(property, {
    values: property.values.map((other) => (other === value ? name : other)),
    synonyms: { ...property.synonyms, [name]: synonyms },
  });
}

function find<T extends { name: string }>(elements: readonly T[], name: string, whose: string): T {
  const found = named(elements, name);
  if (!found) throw new Refusal(`${whose} has nothing named ${quoted(name)}.${didYouMean(name, namesOf(elements))}`);
  return found;
}

function applyToOwner(ontology: Ontology, element: Owner, edit: Extract<OntologyEdit, { owner: string }>): void {
  const propertyNamed = (name: string): Property => find(element.properties, name, element.name);
  switch (edit.op) {
    case 'add_property':
      element.properties.push({ name: edit.property, type: edit.type });
      applyToOwner(ontology, element, { ...edit, op: 'update_property' });
      break;
    case 'update_property': {
      const { type, required, values, description } = edit;
      updateProperty(propertyNamed(edit.property), { type, required, values, description });
      break;
    }
    case 'set_key':
      if (isEvent(element)) throw new Refusal(`${element.name} is an event, which has no key.`);
      setKey(element, edit.key);
      break;
    case 'set_cardinality':
      if (!isRelationship(element)) throw new Refusal(`${element.name} is no relationship, so it has no cardinality.`);
      element.cardinality = edit.cardinality;
      break;
    case 'set_kind':
      if (!isEvent(element)) throw new Refusal(`${element.name} is no event, so it has no kind.`);
      element.kind = edit.kind;
      break;
    case 'rename':
      if (edit.property === undefined) renameOwner(ontology, element, edit.name);
      else renameProperty(element, propertyNamed(edit.property), edit.name);
      break;
    case 'rename_value':
      renameValue(propertyNamed(edit.property), edit.value, edit.name);
      break;
    case 'add_synonym': {
      const property = propertyNamed(edit.property);
      if (!property.values?.includes(edit.value))
        throw new Refusal(`${property.name} has no value ${quoted(edit.value)}.`);
      const words = [...(own(property.synonyms, edit.value) ?? []), edit.synonym];
      const unlike = distinctBy(words, ignoringCase);
      updateProperty(property, { synonyms: { ...property.synonyms, [edit.value]: unlike } });
      break;
    }
    case 'remove':
      if (edit.property === undefined) removeOwner(ontology, element);
      else removeProperty(element, propertyNamed(edit.property));
      break;
  }
}

export function applyOntologyEdits(before: Ontology, edits: readonly OntologyEdit[]): Ontology {
  const ontology = structuredClone(before);
  for (const edit of edits) {
    if (edit.op === 'add_entity') {
      const { op: _, ...entity } = edit;
      ontology.entities.push({ ...entity, properties: [] });
    } else if (edit.op === 'add_relationship') {
      const { op: _, ...relationship } = edit;
      ontology.relationships.push({ ...relationship, properties: [] });
    } else if (edit.op === 'add_event') {
      const { op: _, ...event } = edit;
      ontology.events.push({ ...event, properties: [] });
    } else {
      applyToOwner(ontology, find(ownersOf(ontology), edit.owner, 'The ontology'), edit);
    }
  }
  return ontology;
}
