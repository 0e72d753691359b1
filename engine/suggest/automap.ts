// Turns suggestions into a mapping, against the ontology as it is or one extended to hold the rest.
import { sum } from '../model/collections';
import type { MappedNode, Mapping, Relation, Values } from '../model/mapping';
import { freeName } from '../model/names';
import { type Entity, named, type Ontology, type Owner, type Property } from '../model/ontology';
import type { ColumnProfile } from '../model/table';
import { asIdentifier, isLabel } from './identifiers';
import type { Candidate } from './match/candidate';
import type { Reference, Thing } from './outline';
import { findRelationship, type Link, newRelationship } from './relationships';
import type { Suggested } from './suggest';
import { meaningOf, pascalCase, snakeCase, splitWords } from './words';

export interface AutomapOptions {
  /** Whether to add to the ontology what it lacks. */
  extend: boolean;
  /** Entities that another mapping lists as its subject: a reference to one of them matches, and does not create. */
  listedEntities: readonly string[];
  /** Keeps a node that lacks its key or its relationship, for a person to finish. */
  keepsUnfinished?: boolean;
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

const hasKey = ({ key = [] }: Owner, values: Values): boolean => key.every((part) => Object.hasOwn(values, part));

class Automapper {
  private readonly nodes: MappedNode[] = [];
  private relations: Relation[] = [];
  private readonly targets: Map<ColumnProfile, Candidate | undefined>;
  readonly ontology: Ontology;

  constructor(
    private readonly suggested: Suggested,
    ontology: Ontology,
    private readonly options: AutomapOptions,
  ) {
    this.ontology = structuredClone(ontology);
    this.targets = new Map(suggested.suggestions.map(({ column, target }) => [column, target]));
  }

  map(): Pick<Mapping, 'nodes' | 'relations'> {
    const { subject, references, isLinkTable } = this.suggested.outline;
    const [first, second] = references;
    if (isLinkTable && first && second) {
      const [from, to] = [this.addReference(first), this.addReference(second)];
      if (from && to) this.link(from, to, second.words, 'many', subject.attributes);
      if (!this.relations.length && !this.options.keepsUnfinished) return { nodes: [], relations: [] };
    } else {
      const main = this.addSubject(subject);
      if (!main && !this.options.keepsUnfinished) return { nodes: [], relations: [] };
      this.addReferences(references, main);
    }
    if (!this.options.extend) this.addCompanions();
    return { nodes: this.nodes, relations: this.relations };
  }

  get unmapped(): ColumnProfile[] {
    const parts = [...this.nodes, ...this.relations];
    const used = new Set(parts.flatMap(({ properties }) => Object.values(properties).map(({ column }) => column)));
    return [...this.targets.keys()].filter(({ name }) => !used.has(name));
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

  /** Those of the columns that are suggested for the owner's properties. */
  private placed(owner: Owner, columns: readonly ColumnProfile[], taken: Values = {}): Values {
    const values = new Map(Object.entries(taken));
    for (const column of columns) {
      const target = this.targets.get(column);
      if (target?.owner === owner.name && !values.has(target.property))
        values.set(target.property, { column: column.name });
    }
    return Object.fromEntries(values);
  }

  private valuesFor(owner: Owner, columns: readonly ColumnProfile[], words: readonly string[], taken?: Values): Values {
    const added = columns
      .filter((column) => this.options.extend && !this.targets.get(column))
      .map((column) => [addProperty(owner, column, words).name, { column: column.name }]);
    return { ...this.placed(owner, columns, taken), ...Object.fromEntries(added) };
  }

  private addNode(words: readonly string[], node: Omit<MappedNode, 'id'>): MappedNode {
    const added = { id: freeName(snakeCase(words), (taken) => this.nodes.some(({ id }) => id === taken)), ...node };
    this.nodes.push(added);
    return added;
  }

  private addOwnNode(entity: Entity, properties: Values): MappedNode | undefined {
    const isFinished = hasKey(entity, properties) && Object.keys(properties).length > 0;
    if (!isFinished && !this.options.keepsUnfinished) return undefined;
    return this.addNode(meaningOf(entity.name), {
      entity: entity.name,
      ...(entity.key?.length ? {} : { action: 'create' }),
      properties,
    });
  }

  private addSubject(subject: Thing): MappedNode | undefined {
    const entity = this.entityFor(subject);
    if (!entity) return undefined;
    const { key, attributes, words } = subject;
    const [newKey] = subject.entity ? [] : (entity.key ?? []);
    if (key && newKey)
      return this.addOwnNode(entity, this.valuesFor(entity, attributes, words, { [newKey]: { column: key.name } }));
    // A reference to something that the ontology lacks may have taken columns that the subject has a place for.
    const loose = this.suggested.outline.references.flatMap((other) =>
      other.entity || this.options.extend ? [] : [other.key, ...other.attributes],
    );
    return this.addOwnNode(entity, this.valuesFor(entity, [...(key ? [key] : []), ...attributes, ...loose], words));
  }

  private addReference(reference: Reference, subjectEntity = ''): MappedNode | undefined {
    const { words, key, attributes, isSameKind } = reference;
    const entity = isSameKind ? named(this.ontology.entities, subjectEntity) : this.entityFor(reference);
    const [keyName, ...moreKey] = entity?.key ?? [];
    const target = this.targets.get(key);
    const isWanted = reference.entity ? target?.owner === entity?.name : this.options.extend;
    if (!entity || !keyName || moreKey.length || !isWanted) return undefined;
    const by = reference.entity && target ? target.property : keyName;
    const isListed = isSameKind || this.options.listedEntities.includes(entity.name);
    return this.addNode(words, {
      entity: entity.name,
      ...((by !== keyName || (isListed && attributes.length === 0)) && { action: 'match' }),
      ...(by !== keyName && { match: { property: by, rule: 'ignore-case' } }),
      properties: this.valuesFor(entity, attributes, words, { [by]: { column: key.name } }),
    });
  }

  private addReferences(references: readonly Reference[], main?: MappedNode): void {
    const added = references.flatMap((reference) => {
      const node = this.addReference(reference, main?.entity);
      return node ? { reference, node } : [];
    });
    for (const { reference, node } of added) {
      const fitsFrom = (near: MappedNode): boolean =>
        findRelationship(this.ontology, {
          from: near.entity,
          to: node.entity,
          role: this.roleOf(reference, near),
          cardinality: 'one',
        })?.from === near.entity;
      // An enrolment's teacher may be its course's.
      const [holder, another] =
        main && !fitsFrom(main)
          ? added.map((other) => other.node).filter((other) => other.entity !== node.entity && fitsFrom(other))
          : [];
      const near = holder && !another ? holder : main;
      const isLinked = near && this.link(near, node, this.roleOf(reference, near), 'one');
      if (!isLinked && !this.options.keepsUnfinished) this.nodes.splice(this.nodes.indexOf(node), 1);
    }
    const ids = new Set(this.nodes.map(({ id }) => id));
    this.relations = this.relations.filter(({ from }) => ids.has(from));
  }

  /** Columns that describe something besides the subject, with no column that refers to it. */
  private addCompanions(): void {
    const [main] = this.nodes;
    const keys = new Set<ColumnProfile>(this.suggested.outline.references.map(({ key }) => key));
    const left = this.unmapped.filter((column) => this.options.keepsUnfinished || !keys.has(column));
    for (const [owner, columns] of Map.groupBy(left, (column) => this.targets.get(column)?.owner ?? '')) {
      const entity = named(this.ontology.entities, owner);
      const present = this.nodes.find((node) => node.entity === owner);
      if (entity && present) present.properties = this.placed(entity, columns, present.properties);
      const node = entity && !present && this.addOwnNode(entity, this.placed(entity, columns));
      if (main && node) this.link(main, node, meaningOf(owner), 'one');
    }
  }

  /** Where only one relationship joins the two entities, a header that names none means that one. */
  private roleOf({ words, entity, isUnnamed }: Reference, near: MappedNode): string[] {
    const ends = [near.entity, entity?.name].sort().join();
    const between = this.ontology.relationships.filter(({ from, to }) => [from, to].sort().join() === ends);
    const alike = this.suggested.outline.references.filter((other) => other.entity === entity);
    return entity && isUnnamed && between.length === 1 && alike.length === 1 ? meaningOf(entity.name) : words;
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
    const properties = this.valuesFor(relationship, columns, [], this.placed(relationship, this.unmapped));
    if (!hasKey(relationship, properties)) return false;
    const [from, to] = relationship.from === near.entity ? [near, far] : [far, near];
    this.relations.push({ relationship: relationship.name, from: from.id, to: to.id, properties });
    return true;
  }
}

export function automap(suggested: Suggested, ontology: Ontology, options: AutomapOptions): Automapped {
  const mapper = new Automapper(suggested, ontology, options);
  const { nodes, relations } = mapper.map();
  const unmapped = nodes.length ? mapper.unmapped : suggested.suggestions.map(({ column }) => column);
  return { ontology: mapper.ontology, nodes, relations, unmapped };
}

/** Whether the ontology already has a place for the table: all that it links, and most of what it says. */
export function isWellCovered({ outline, isGuess }: Suggested, { nodes, unmapped }: Automapped): boolean {
  const { subject, references } = outline;
  const attributes = sum([subject, ...references].map((thing) => thing.attributes.length));
  const lacksLink = references.some(({ key }) => unmapped.includes(key));
  return nodes.length > 0 && !isGuess && !lacksLink && unmapped.length * 2 <= attributes;
}
