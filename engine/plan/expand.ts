// Lookups and intermediate properties become ordinary entities and properties, so that the same steps build their
// timelines. None of them is published.

import { intermediatesOf, isLookup, lookupMembers, lookupProperties } from '../model/lookups';
import { isGiven } from '../model/mapped-values';
import { feedsGraph, fileTypeOf, type Mapping, type TypedValues, type Value, type Values } from '../model/mapping';
import { freeName } from '../model/names';
import { type Entity, named, type Ontology } from '../model/ontology';
import type { Project } from '../model/project';

export interface LookupSource {
  entity: Entity;
  members: Mapping[];
  isStatic: boolean;
}

export interface Expanded extends Project {
  published: Ontology;
  lookups: Map<string, LookupSource>;
}

const untyped = (values: TypedValues = {}): Values =>
  Object.fromEntries(
    Object.entries(values).flatMap(([name, { type: _, ...value }]) => (isGiven(value) ? [[name, value]] : [])),
  );

function lookupEntity(members: readonly Mapping[], taken: readonly Entity[]): Entity {
  const { name, targetGroup = name } = members[0] as Mapping;
  const properties = lookupProperties(members);
  const key = freeName('key', (candidate) => named(properties, candidate) !== undefined);
  return {
    name: freeName(targetGroup, (candidate) => named(taken, candidate) !== undefined),
    key: [key],
    properties: [{ name: key, type: 'text' }, ...properties],
  };
}

function asRegular({ lookup, ...mapping }: Mapping, { name: entity, key = [] }: Entity): Mapping {
  const properties = { [key[0] as string]: lookup?.key as Value, ...untyped(lookup?.properties) };
  const timeless = fileTypeOf(mapping) === 'static-map' && { fileType: undefined, eventDate: undefined };
  return { ...mapping, ...timeless, type: undefined, graph: undefined, nodes: [{ id: 'lookup', entity, properties }] };
}

/** `project` has passed its checks and has no disabled mappings. They keep their order. */
export function expand(project: Project): Expanded {
  const { ontology, mappings } = project;
  const entities = ontology.entities.map((entity) => ({
    ...entity,
    properties: [...entity.properties, ...intermediatesOf(mappings, entity.name)],
  }));
  const entityOf = new Map<Mapping, Entity>();
  for (const members of Map.groupBy(mappings.filter(isLookup), (mapping) => mapping.targetGroup || mapping).values()) {
    const entity = lookupEntity(members, entities);
    entities.push(entity);
    for (const member of members) entityOf.set(member, entity);
  }
  const rewritten = mappings.map((mapping) => {
    const entity = entityOf.get(mapping);
    if (entity) return asRegular(mapping, entity);
    return {
      ...mapping,
      nodes: mapping.nodes.map(({ intermediate, ...node }) => ({
        ...node,
        properties: { ...node.properties, ...untyped(feedsGraph(mapping) ? intermediate : {}) },
      })),
    };
  });
  const lookups = [...lookupMembers(mappings)].map(([name, members]): [string, LookupSource] => [
    name,
    {
      entity: entityOf.get(members[0] as Mapping) as Entity,
      members: members.map((member) => rewritten[mappings.indexOf(member)] as Mapping),
      isStatic: members.every((member) => fileTypeOf(member) === 'static-map'),
    },
  ]);
  return {
    ...project,
    ontology: { ...ontology, entities },
    mappings: rewritten,
    published: ontology,
    lookups: new Map(lookups),
  };
}
