import { checkFormulas } from './check-formulas';
import { checkSettings } from './check-settings';
import { checkVaultAmong, checkVaultFit, checkVaultForm } from './check-vault';
import { own, repeatedAt } from './collections';
import { columnUses } from './column-uses';
import { errorAt, type Issue, warningAt } from './issue';
import { checkAgreement, lookupShapes } from './lookups';
import {
  actionOf,
  loadsSomething,
  type MappedEvent,
  type MappedNode,
  type Mapping,
  nodeWithId,
  type Relation,
  type Values,
} from './mapping';
import { findColumn } from './names';
import { type Entity, named, namesOf, type Ontology, type Owner } from './ontology';
import { didYouMean, listed, quoted } from './wording';

export const relationKey = ({ relationship, from, to }: Pick<Relation, 'relationship' | 'from' | 'to'>): string =>
  JSON.stringify([relationship, from, to]);

export const eventKey = ({ event, subject }: Pick<MappedEvent, 'event' | 'subject'>): string =>
  JSON.stringify([event, subject]);

/** What is wrong with a mapping whatever the ontology says. Save refuses any of it. */
export function checkForm(mapping: Mapping): Issue[] {
  const issues: Issue[] = [];
  const report = (path: string, code: string, message: string): number => issues.push(errorAt(path, code, message));
  const columns = namesOf(mapping.columns);
  const ids = mapping.nodes.map(({ id }) => id);

  if (!mapping.name.trim()) report('name', 'no_name', 'The mapping needs a name.');
  if (!mapping.source.trim()) report('source', 'no_source', 'The mapping needs a source.');
  if (columns.includes('')) report(`columns.${columns.indexOf('')}`, 'no_name', 'Every column needs a name.');
  if (ids.includes('')) report(`nodes.${ids.indexOf('')}`, 'no_name', 'Every node needs an id.');
  for (const index of repeatedAt(columns)) {
    report(`columns.${index}`, 'duplicate_column', `Two columns are named ${quoted(`${columns[index]}`)}.`);
  }
  for (const index of repeatedAt(ids)) {
    report(`nodes.${index}`, 'duplicate_node', `Two nodes have the id ${quoted(`${ids[index]}`)}.`);
  }
  for (const index of repeatedAt(mapping.relations.map(relationKey))) {
    const name = mapping.relations[index]?.relationship;
    report(`relations.${index}`, 'duplicate_relation', `${name} links the same two nodes twice.`);
  }
  for (const [index, relation] of mapping.relations.entries()) {
    for (const end of ['from', 'to'] as const) {
      if (ids.includes(relation[end])) continue;
      const message = `${relation.relationship} refers to the node ${quoted(relation[end])}, which the mapping does not have.`;
      report(`relations.${index}.${end}`, 'unknown_node', message + didYouMean(relation[end], ids));
    }
  }
  for (const index of repeatedAt(mapping.events.map(eventKey))) {
    report(`events.${index}`, 'duplicate_event', `${mapping.events[index]?.event} is mapped twice for one node.`);
  }
  for (const [index, { event, subject }] of mapping.events.entries()) {
    if (ids.includes(subject)) continue;
    const message = `${event} happens to the node ${quoted(subject)}, which the mapping does not have.`;
    report(`events.${index}.subject`, 'unknown_node', message + didYouMean(subject, ids));
  }
  const formulaIssues = checkFormulas(mapping);
  for (const { column, path, target } of columnUses(mapping)) {
    if (findColumn(mapping.columns, column) || formulaIssues.some((issue) => issue.path === path)) continue;
    const message = `There is no column ${quoted(column)} for ${target}.`;
    report(path, 'unknown_column', message + didYouMean(column, columns));
  }
  return [...issues, ...formulaIssues, ...checkSettings(mapping), ...checkVaultForm(mapping)];
}

function checkProperties(values: Values, owner: Owner, path: string): Issue[] {
  const known = namesOf(owner.properties);
  return Object.keys(values)
    .filter((name) => !known.includes(name))
    .map((name) =>
      errorAt(
        `${path}.properties.${name}`,
        'unknown_property',
        `${owner.name} has no property ${quoted(name)}.${didYouMean(name, known)}`,
      ),
    );
}

function checkMapped(values: Values, needed: readonly string[], path: string, whose: string): Issue[] {
  const unmapped = needed.filter((name) => !own(values, name)).map(quoted);
  return unmapped.length ? [errorAt(path, 'unmapped_key', `${whose} needs a column for ${listed(unmapped)}.`)] : [];
}

function checkIdentity(node: MappedNode, entity: Entity, path: string): Issue[] {
  const key = entity.key ?? [];
  const action = actionOf(node);
  const whose = `The node ${quoted(node.id)}`;
  const wrongAction = (reason: string): Issue[] => [errorAt(`${path}.action`, 'wrong_action', `${whose} ${reason}`)];

  if (action === 'create') return key.length ? wrongAction(`must merge or match, since ${entity.name} has a key.`) : [];
  if (action === 'match' && node.match) {
    const property = named(entity.properties, node.match.property);
    if (!property || property.type === 'list') {
      const message = `${whose} cannot match on ${quoted(node.match.property)}: ${property ? 'it is a list' : `${entity.name} has no such property`}.`;
      return [errorAt(`${path}.match`, 'bad_match', message)];
    }
    return checkMapped(node.properties, [property.name], path, whose);
  }
  if (key.length) return checkMapped(node.properties, key, path, whose);
  return wrongAction(`must create, or match on a property, since ${entity.name} has no key.`);
}

function checkNode(node: MappedNode, ontology: Ontology, path: string): Issue[] {
  const entity = named(ontology.entities, node.entity);
  if (!entity) {
    const hint = didYouMean(node.entity, namesOf(ontology.entities));
    return [errorAt(`${path}.entity`, 'unknown_entity', `The ontology has no entity ${quoted(node.entity)}.${hint}`)];
  }
  const clashes = Object.keys(node.intermediate ?? {})
    .filter((name) => named(entity.properties, name))
    .map((name) =>
      errorAt(
        `${path}.intermediate.${name}`,
        'name_in_use',
        `${entity.name} has a property ${quoted(name)}, so an intermediate one needs another name.`,
      ),
    );
  return [...checkProperties(node.properties, entity, path), ...clashes, ...checkIdentity(node, entity, path)];
}

function checkRelation(relation: Relation, mapping: Mapping, ontology: Ontology, path: string): Issue[] {
  const relationship = named(ontology.relationships, relation.relationship);
  if (!relationship) {
    const hint = didYouMean(relation.relationship, namesOf(ontology.relationships));
    const message = `The ontology has no relationship ${quoted(relation.relationship)}.${hint}`;
    return [errorAt(`${path}.relationship`, 'unknown_relationship', message)];
  }
  const wrongEnds = (['from', 'to'] as const).flatMap((end) => {
    const node = nodeWithId(mapping, relation[end]);
    if (!node || node.entity === relationship[end]) return [];
    const message = `${relationship.name} goes ${end} ${relationship[end]}, but the node ${quoted(node.id)} is ${node.entity}.`;
    return [errorAt(`${path}.${end}`, 'wrong_end', message)];
  });
  return [
    ...wrongEnds,
    ...checkProperties(relation.properties, relationship, path),
    ...checkMapped(relation.properties, relationship.key ?? [], path, `The relation ${relationship.name}`),
  ];
}

function checkEvent(mapped: MappedEvent, mapping: Mapping, ontology: Ontology, path: string): Issue[] {
  const event = named(ontology.events, mapped.event);
  if (!event) {
    const hint = didYouMean(mapped.event, namesOf(ontology.events));
    return [errorAt(`${path}.event`, 'unknown_event', `The ontology has no event ${quoted(mapped.event)}.${hint}`)];
  }
  const node = nodeWithId(mapping, mapped.subject);
  const message = `${event.name} happens to ${event.subject}, but the node ${quoted(mapped.subject)} is ${node?.entity}.`;
  return [
    ...(node && node.entity !== event.subject ? [errorAt(`${path}.subject`, 'wrong_subject', message)] : []),
    ...checkProperties(mapped.properties, event, path),
  ];
}

/** Where a mapping does not fit an ontology. It can be saved with such errors, but not loaded. */
export function checkFit(mapping: Mapping, ontology: Ontology): Issue[] {
  const malformed = new Set(checkFormulas(mapping).map(({ path }) => path));
  return [
    ...checkFormulas(mapping, { ontology }).filter(({ path }) => !malformed.has(path)),
    ...(loadsSomething(mapping)
      ? []
      : [
          warningAt(
            'nodes',
            'no_nodes',
            `The mapping has no ${mapping.graph === false ? 'vault' : 'nodes'} yet, so it loads nothing.`,
          ),
        ]),
    ...mapping.nodes.flatMap((node, index) => checkNode(node, ontology, `nodes.${index}`)),
    ...mapping.relations.flatMap((relation, index) => checkRelation(relation, mapping, ontology, `relations.${index}`)),
    ...mapping.events.flatMap((event, index) => checkEvent(event, mapping, ontology, `events.${index}`)),
    ...checkVaultFit(mapping, ontology),
  ];
}

export const checkMapping = (mapping: Mapping, ontology: Ontology): Issue[] => [
  ...checkForm(mapping),
  ...checkFit(mapping, ontology),
];

/** What is wrong only in view of the other mappings: the lookups that its formulas name, and the types and tables that they share. */
export function checkAmong(mapping: Mapping, ontology: Ontology, others: readonly Mapping[]): Issue[] {
  const known = new Set(checkFormulas(mapping, { ontology }).map(({ path }) => path));
  return [
    ...checkFormulas(mapping, { ontology, lookups: lookupShapes(others) }).filter(({ path }) => !known.has(path)),
    ...checkAgreement(mapping, others),
    ...checkVaultAmong(mapping, others),
  ];
}
