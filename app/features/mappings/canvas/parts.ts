// A mapping's nodes, relations and events as one kind of thing: what fields can be wired to.
import { eventKey, relationKey } from '~/engine/model/check-mapping';
import { actionOf, type Mapping, type Value, type Values } from '~/engine/model/mapping';
import type { MappingEdit } from '~/engine/model/mapping-edit';
import { named, type Ontology, type Owner } from '~/engine/model/ontology';
import type { Box } from '../../diagram/shapes';

export interface Part extends Pick<Box, 'id' | 'title' | 'subtitle'> {
  kind: 'entity' | 'link' | 'event';
  /** Its place in the mapping, as `nodes.0`. */
  path: string;
  owner?: Owner;
  values: Values;
  /** The properties that it cannot do without. */
  needs: readonly string[];
  /** The ids of the node parts that it hangs on. */
  ends: string[];
  editFor(property: string, value: Value | null): MappingEdit;
  removal: MappingEdit;
}

export const nodePartId = (node: string): string => `node:${node}`;
export const fieldId = (column: string): string => `field:${column}`;

/** The name in an id of that kind. */
export const nameIn = (id: string, kind: 'node' | 'field' | 'entity'): string | undefined =>
  id.startsWith(`${kind}:`) ? id.slice(kind.length + 1) : undefined;

export function partsOf({ nodes, relations, events }: Mapping, ontology: Ontology): Part[] {
  return [
    ...nodes.map((mapped, index): Part => {
      const { id: node, entity, match, properties: values } = mapped;
      const owner = named(ontology.entities, entity);
      return {
        id: nodePartId(node),
        kind: 'entity',
        title: node,
        subtitle: [entity, actionOf(mapped), index === 0 && 'subject'].filter(Boolean).join(' · '),
        path: `nodes.${index}`,
        owner,
        values,
        needs: match && actionOf(mapped) === 'match' ? [match.property] : (owner?.key ?? []),
        ends: [],
        editFor: (property, value) => ({ op: value ? 'map_property' : 'unmap_property', node, property, ...value }),
        removal: { op: 'remove_node', node },
      };
    }),
    ...relations.map(({ properties: values, ...link }, index): Part => {
      const owner = named(ontology.relationships, link.relationship);
      return {
        id: `relation:${encodeURIComponent(relationKey(link))}`,
        kind: 'link',
        title: link.relationship,
        subtitle: `${link.from} → ${link.to}`,
        path: `relations.${index}`,
        owner,
        values,
        needs: owner?.key ?? [],
        ends: [link.from, link.to].map(nodePartId),
        editFor: (property, value) => ({
          op: value ? 'map_relation_property' : 'unmap_relation_property',
          ...link,
          property,
          ...value,
        }),
        removal: { op: 'remove_relation', ...link },
      };
    }),
    ...events.map(
      ({ properties: values, ...happening }, index): Part => ({
        id: eventPartId(happening),
        kind: 'event',
        title: happening.event,
        subtitle: `happens to ${happening.subject}`,
        path: `events.${index}`,
        owner: named(ontology.events, happening.event),
        values,
        needs: [],
        ends: [nodePartId(happening.subject)],
        editFor: (property, value) => ({
          op: value ? 'map_event_property' : 'unmap_event_property',
          ...happening,
          property,
          ...value,
        }),
        removal: { op: 'remove_event', ...happening },
      }),
    ),
  ];
}

export const eventPartId = (happening: Parameters<typeof eventKey>[0]): string =>
  `event:${encodeURIComponent(eventKey(happening))}`;
