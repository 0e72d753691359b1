// Turns a table's outline into a mapping, against the ontology as it is or one extended to hold the rest.
import { sum } from '../model/collections';
import type { MappedNode, Mapping, Relation, Values } from '../model/mapping';
import { freeName } from '../model/names';
import type { Owner } from '../model/ontology';
import { type Entity, named, type Ontology, type Property } from '../model/ontology';
import type { ColumnProfile } from '../model/table';
import { asIdentifier, isLabel } from './identifiers';
import { matchProperties } from './match-properties';
import type { Outline, Reference, Thing } from './outline';
import { findRelationship, type Link, newRelationship } from './relationships';
import { meaningOf, pascalCase, snakeCase, splitWords } from './words';

export interface AutomapOptions {
  /** Whether to add to the ontology what it lacks. */
  extend: boolean;
  /** Entities that another mapping lists as its subject: a reference to one of them matches, and does not create. */
  listedEntities: readonly string[];
}

export interface Automapped extends Pick<Mapping, 'nodes' | 'relations'> {
  ontology: Ontology;
  unmapped: ColumnProfile[];
}

function propertyName(column: ColumnProfile, ownerWords: readonly string[]): string {
  const words = splitWords(column.header.trim() || column.name);
  const repeatsOwner = meaningOf(words.slice(0, ownerWords.length).join(' ')).join() === ownerWords.join();
  if (!repeatsOwner || asIdentifier(column)) return snakeCase(words) || column.name;
  const rest = words.slice(ownerWords.length);
  return rest.length === 0 ? 'name' : snakeCase(rest.join() === 'date' ? words : rest);
}

function addProperty(owner: Owner, column: ColumnProfile, ownerWords: readonly string[], isKey = false): Property {
  const name = freeName(propertyName(column, ownerWords), (taken) => named(owner.properties, taken) !== undefined);
  const property: Property = { name, type: isKey || isLabel(column) ? 'text' : column.valueType };
  owner.properties.push(property);
  return property;
}

/** Words rather than codes: `Sales`, not `D1` or `ALFKI`. */
const holdsNames = ({ samples }: ColumnProfile): boolean =>
  samples.length > 0 && samples.every((sample) => /^\D*\p{Ll}\D*$/u.test(sample));

class Automapper {
  private readonly nodes: MappedNode[] = [];
  private readonly relations: Relation[] = [];
  readonly ontology: Ontology;

  constructor(
    ontology: Ontology,
    private readonly options: AutomapOptions,
  ) {
    this.ontology = structuredClone(ontology);
  }

  map({ subject, references, isLinkTable }: Outline): Pick<Mapping, 'nodes' | 'relations'> {
    const [first, second] = references;
    if (isLinkTable && first && second) {
      const [from, to] = [this.addReference(first), this.addReference(second)];
      if (from && to) this.link(from, to, second.words, 'many', subject.attributes);
      return this.relations.length ? { nodes: this.nodes, relations: this.relations } : { nodes: [], relations: [] };
    }
    const main = this.addSubject(subject);
    for (const reference of main ? references : []) {
      const node = this.addReference(reference, main?.entity);
      const isLinked = main && node && this.link(main, node, reference.words, 'one');
      if (node && !isLinked) this.nodes.pop();
    }
    return { nodes: this.nodes, relations: this.relations };
  }

  private entityFor({ entity, words, key }: Thing): Entity | undefined {
    const found = named(this.ontology.entities, entity?.name ?? pascalCase(words));
    if (found || !this.options.extend) return found;
    const added: Entity = { name: pascalCase(words), key: [], properties: [] };
    if (key) added.key = [addProperty(added, key, words, true).name];
    else delete added.key;
    this.ontology.entities.push(added);
    return added;
  }

  private valuesFor(
    owner: Owner,
    columns: readonly ColumnProfile[],
    words: readonly string[],
    taken: Values = {},
  ): Values {
    const open = owner.properties.filter(({ name }) => !Object.hasOwn(taken, name));
    const matches = matchProperties(columns, open, [...words, ...meaningOf(owner.name)]);
    const found = columns.flatMap((column) => {
      const property = matches.get(column) ?? (this.options.extend ? addProperty(owner, column, words) : undefined);
      return property ? [[property.name, { column: column.name }] as const] : [];
    });
    return { ...taken, ...Object.fromEntries(found) };
  }

  private addNode(words: readonly string[], node: Omit<MappedNode, 'id'>): MappedNode {
    const added = { id: freeName(snakeCase(words), (taken) => this.nodes.some(({ id }) => id === taken)), ...node };
    this.nodes.push(added);
    return added;
  }

  private addSubject(subject: Thing): MappedNode | undefined {
    const entity = this.entityFor(subject);
    if (!entity) return undefined;
    const { key, attributes, words } = subject;
    const [soleKey, ...moreKey] = entity.key ?? [];
    const all = key ? [key, ...attributes] : attributes;
    const byName = matchProperties(all, entity.properties, [...words, ...meaningOf(entity.name)]);
    // The column that tells rows apart is the key, unless the names say that another is.
    const isKey =
      key &&
      soleKey &&
      moreKey.length === 0 &&
      ![...byName.values()].some(({ name }) => name === soleKey) &&
      !byName.has(key);
    const properties = isKey
      ? this.valuesFor(entity, attributes, words, { [soleKey]: { column: key.name } })
      : this.valuesFor(entity, all, words);
    if (entity.key?.some((part) => !Object.hasOwn(properties, part))) return undefined;
    return this.addNode(meaningOf(entity.name), {
      entity: entity.name,
      ...(soleKey ? {} : { action: 'create' }),
      properties,
    });
  }

  private addReference(reference: Reference, subjectEntity = ''): MappedNode | undefined {
    const { words, key, attributes, isSameKind } = reference;
    const entity = isSameKind ? named(this.ontology.entities, subjectEntity) : this.entityFor(reference);
    const [keyName, ...moreKey] = entity?.key ?? [];
    if (!entity || !keyName || moreKey.length) return undefined;
    const isListed = isSameKind || this.options.listedEntities.includes(entity.name);
    const byName =
      !isSameKind && !asIdentifier(key) && holdsNames(key) && keyName !== 'name' && named(entity.properties, 'name');
    const properties = this.valuesFor(entity, attributes, words, { [byName ? 'name' : keyName]: { column: key.name } });
    const matches = byName || (isListed && attributes.length === 0);
    return this.addNode(words, {
      entity: entity.name,
      ...(matches && { action: 'match' }),
      ...(byName && { match: { property: 'name', rule: 'ignore-case' } }),
      properties,
    });
  }

  private link(
    near: MappedNode,
    far: MappedNode,
    role: string[],
    cardinality: Link['cardinality'],
    columns: ColumnProfile[] = [],
  ): boolean {
    const link = { from: near.entity, to: far.entity, role, cardinality };
    const taken = this.relations.map(({ relationship }) => relationship);
    let relationship = findRelationship(this.ontology, link, taken);
    if (!relationship && this.options.extend) {
      relationship = newRelationship(this.ontology, link);
      this.ontology.relationships.push(relationship);
    }
    if (!relationship) return false;
    const properties = this.valuesFor(relationship, columns, []);
    if (relationship.key?.some((part) => !Object.hasOwn(properties, part))) return false;
    const [from, to] = relationship.from === near.entity ? [near, far] : [far, near];
    this.relations.push({ relationship: relationship.name, from: from.id, to: to.id, properties });
    return true;
  }
}

export function automap(outline: Outline, ontology: Ontology, options: AutomapOptions): Automapped {
  const mapper = new Automapper(ontology, options);
  const { nodes, relations } = mapper.map(outline);
  const used = new Set(
    [...nodes, ...relations].flatMap(({ properties }) => Object.values(properties).map(({ column }) => column)),
  );
  const columns = [outline.subject, ...outline.references].flatMap(({ key, attributes }) =>
    key ? [key, ...attributes] : attributes,
  );
  return { ontology: mapper.ontology, nodes, relations, unmapped: columns.filter(({ name }) => !used.has(name)) };
}

/** Whether the ontology already has a place for the table: all that it links, and most of what it says. */
export function isWellCovered({ subject, references }: Outline, { nodes, unmapped }: Automapped): boolean {
  const attributes = sum([subject, ...references].map((thing) => thing.attributes.length));
  const lacksLink = references.some(({ key }) => unmapped.includes(key));
  return nodes.length > 0 && !lacksLink && unmapped.length * 2 <= attributes;
}
