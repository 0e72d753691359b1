// Edits that make a mapping fit the ontology again, where there is one sensible way.
import { applyEdits } from '../model/apply-edits';
import { own } from '../model/collections';
import {
  actionOf,
  type MappedEvent,
  type MappedNode,
  type Mapping,
  nodeWithId,
  type Relation,
  type Value,
  type Values,
} from '../model/mapping';
import type { MappingEdit } from '../model/mapping-edit';
import type { Owner } from '../model/ontology';
import { named, type Ontology } from '../model/ontology';
import { losesAim } from '../model/prune';
import { entityCalled } from './identifiers';
import { matchProperties } from './match-properties';
import { meaningOf } from './words';

interface ValueChanges {
  unmap: string[];
  map: [property: string, value: Value][];
}

/** Moves the columns of vanished properties to like-named ones, and finds columns for key parts that have none. */
function repairValues(values: Values, owner: Owner, needed: readonly string[], mapping: Mapping): ValueChanges {
  const context = meaningOf(owner.name);
  const open = owner.properties.filter(({ name }) => !own(values, name));
  const orphans = Object.entries(values)
    .filter(([property]) => !named(owner.properties, property))
    .map(([property, value]) => ({ name: value.column ?? property, header: property, value }));
  const moved = [...matchProperties(orphans, open, context)].map(([{ value }, property]): [string, Value] => [
    property.name,
    value,
  ]);
  const missing = open.filter(({ name }) => needed.includes(name) && !moved.some(([property]) => property === name));
  const columns = mapping.columns.map(({ name, displayName = name }) => ({ name, header: displayName }));
  const found = [...matchProperties(columns, missing, context)].map(([{ name }, property]): [string, Value] => [
    property.name,
    { column: name },
  ]);
  return { unmap: orphans.map(({ header }) => header), map: [...moved, ...found] };
}

function repairNode(node: MappedNode, mapping: Mapping, ontology: Ontology): MappingEdit[] {
  const entity = named(ontology.entities, node.entity) ?? entityCalled(ontology, meaningOf(node.entity));
  // Without its subject a mapping is about something else; that is for a person to decide.
  if (!entity) return node === mapping.nodes[0] ? [] : [{ op: 'remove_node', node: node.id }];

  const key = entity.key ?? [];
  const keepsMatch = node.match && named(entity.properties, node.match.property);
  const wanted = actionOf(node) === 'match' ? 'match' : key.length ? 'merge' : 'create';
  const { unmap, map } = repairValues(node.properties, entity, keepsMatch ? [] : key, mapping);
  const movedMatch = map.find(([, value]) => value === own(node.properties, node.match?.property ?? ''))?.[0];
  const match = node.match && !keepsMatch && movedMatch ? { ...node.match, property: movedMatch } : undefined;
  return [
    { op: 'update_node', node: node.id, entity: entity.name, action: wanted, match },
    ...unmap.map((property): MappingEdit => ({ op: 'unmap_property', node: node.id, property })),
    ...map.map(([property, value]): MappingEdit => ({ op: 'map_property', node: node.id, property, ...value })),
  ];
}

function repairRelation(relation: Relation, mapping: Mapping, ontology: Ontology): MappingEdit[] {
  const [from, to] = [relation.from, relation.to].map((id) => nodeWithId(mapping, id)?.entity);
  const current = { relationship: relation.relationship, from: relation.from, to: relation.to };
  const relationship = named(ontology.relationships, relation.relationship);
  const goes = (start?: string, end?: string): boolean => relationship?.from === start && relationship?.to === end;
  if (!relationship || (!goes(from, to) && !goes(to, from))) return [{ op: 'remove_relation', ...current }];

  const link = goes(from, to) ? current : { ...current, from: current.to, to: current.from };
  const { unmap, map } = repairValues(relation.properties, relationship, relationship.key ?? [], mapping);
  const kept = Object.entries(relation.properties).filter(([property]) => !unmap.includes(property));
  if (link === current && unmap.length + map.length === 0) return [];
  return [
    { op: 'remove_relation', ...current },
    { op: 'add_relation', ...link },
    ...[...kept, ...map].map(
      ([property, value]): MappingEdit => ({ op: 'map_relation_property', ...link, property, ...value }),
    ),
  ];
}

function repairEvent({ properties, ...happening }: MappedEvent, mapping: Mapping, ontology: Ontology): MappingEdit[] {
  const event = named(ontology.events, happening.event);
  if (!event || event.subject !== nodeWithId(mapping, happening.subject)?.entity)
    return [{ op: 'remove_event', ...happening }];
  const { unmap, map } = repairValues(properties, event, [], mapping);
  return [
    ...unmap.map((property): MappingEdit => ({ op: 'unmap_event_property', ...happening, property })),
    ...map.map(([property, value]): MappingEdit => ({ op: 'map_event_property', ...happening, property, ...value })),
  ];
}

export function fitEdits(mapping: Mapping, ontology: Ontology): MappingEdit[] {
  const nodeEdits = mapping.nodes.flatMap((node) => repairNode(node, mapping, ontology));
  const withNodes = applyEdits(mapping, nodeEdits);
  const edits = [
    ...nodeEdits,
    ...withNodes.relations.flatMap((relation) => repairRelation(relation, withNodes, ontology)),
    ...withNodes.events.flatMap((event) => repairEvent(event, withNodes, ontology)),
  ];
  return losesAim(mapping, applyEdits(mapping, edits)) ? [] : edits;
}
