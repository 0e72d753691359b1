import { repeatedAt } from './collections';
import { errorAt, type Issue } from './issue';
import { named, namesOf, type Ontology, type Owner, ownersOf, type Property } from './ontology';
import { didYouMean, quoted } from './wording';

function checkNames(elements: readonly { name: string }[], path: string, what: string): Issue[] {
  const names = namesOf(elements);
  return [
    ...names.flatMap((name, index) =>
      name.trim() ? [] : [errorAt(`${path}.${index}.name`, 'no_name', `Every ${what} needs a name.`)],
    ),
    ...repeatedAt(names)
      .filter((index) => names[index]?.trim())
      .map((index) =>
        errorAt(
          `${path}.${index}.name`,
          'duplicate_name',
          `More than one ${what} is named ${quoted(`${names[index]}`)}.`,
        ),
      ),
  ];
}

function checkEnum(property: Property, label: string, path: string): Issue[] {
  if (property.type !== 'enum') return [];
  const values = property.values ?? [];
  const problem = (message: string): Issue => errorAt(`${path}.values`, 'bad_enum', `${label} ${message}`);
  if (values.length === 0) return [problem('is an enum with no values.')];
  return [
    ...repeatedAt(values).map((index) => problem(`lists ${quoted(`${values[index]}`)} twice.`)),
    ...values.filter((value) => !value.trim()).map(() => problem('lists a blank value.')),
    ...Object.keys(property.synonyms ?? {})
      .filter((value) => !values.includes(value))
      .map((value) => problem(`has synonyms for ${quoted(value)}, which is not one of its values.`)),
  ];
}

function checkKey({ name, key = [], properties }: Owner, path: string): Issue[] {
  const problem = (message: string): Issue => errorAt(`${path}.key`, 'bad_key', `The key of ${name} ${message}`);
  return [
    ...repeatedAt(key).map((index) => problem(`lists ${quoted(`${key[index]}`)} twice.`)),
    ...key.flatMap((part) => {
      const property = named(properties, part);
      if (!property)
        return [problem(`names ${quoted(part)}, which it does not have.${didYouMean(part, namesOf(properties))}`)];
      return property.type === 'list' ? [problem(`cannot hold the list ${quoted(part)}.`)] : [];
    }),
  ];
}

function checkOwners(owners: readonly Owner[], path: string, what: string): Issue[] {
  return [
    ...checkNames(owners, path, what),
    ...owners.flatMap((owner, index) => [
      ...checkNames(owner.properties, `${path}.${index}.properties`, `property of ${owner.name}`),
      ...checkKey(owner, `${path}.${index}`),
      ...owner.properties.flatMap((property, position) =>
        checkEnum(property, `${owner.name}.${property.name}`, `${path}.${index}.properties.${position}`),
      ),
    ]),
  ];
}

function checkIds(ontology: Ontology): Issue[] {
  const ids = ownersOf(ontology)
    .flatMap((owner) => [owner, ...owner.properties])
    .flatMap(({ id }) => (id === undefined ? [] : [id]));
  return repeatedAt(ids).map((index) => errorAt('', 'duplicate_id', `Two elements have the id ${ids[index]}.`));
}

/** Everything that makes an ontology unusable. Save refuses any of it. */
export function checkOntology(ontology: Ontology): Issue[] {
  const { entities, relationships, events } = ontology;
  const checkEnd = (owner: string, entity: string, path: string): Issue[] =>
    named(entities, entity)
      ? []
      : [
          errorAt(
            path,
            'unknown_entity',
            `${owner} refers to the entity ${quoted(entity)}, which does not exist.${didYouMean(entity, namesOf(entities))}`,
          ),
        ];
  return [
    ...checkOwners(entities, 'entities', 'entity'),
    ...checkOwners(relationships, 'relationships', 'relationship'),
    ...checkOwners(events, 'events', 'event'),
    ...relationships.flatMap(({ name, from, to, cardinality, key }, index) => [
      ...checkEnd(name, from, `relationships.${index}.from`),
      ...checkEnd(name, to, `relationships.${index}.to`),
      ...(cardinality === 'one' && key?.length
        ? [
            errorAt(
              `relationships.${index}.key`,
              'bad_key',
              `${name} has a key, which only a “many” relationship can have.`,
            ),
          ]
        : []),
    ]),
    ...events.flatMap(({ name, subject }, index) => checkEnd(name, subject, `events.${index}.subject`)),
    ...events.flatMap(({ name }, index) =>
      /^system\./i.test(name)
        ? [
            errorAt(
              `events.${index}.name`,
              'reserved_name',
              `Event names that start with “system.” are Mapwright’s own.`,
            ),
          ]
        : [],
    ),
    ...checkIds(ontology),
  ];
}
