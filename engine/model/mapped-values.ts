import type { Mapping, Value } from './mapping';
import { named, type Ontology, type Owner, type Property, type PropertyType } from './ontology';
import { assignedRoles, assignRole, ROLE_NAMES, ROLE_TYPES, rolesFor } from './roles';

export interface MappedValue {
  value: Value;
  path: string;
  /** What it feeds, in words. */
  target: string;
  /** Undefined for a property that the ontology lacks, or when none was given. */
  type?: PropertyType | 'filter';
  property?: Property;
  /** Changes the mapping in place. `null` unmaps. */
  set(value: Value | null): void;
}

export function mappedValues(mapping: Mapping, ontology?: Ontology): MappedValue[] {
  const within = (
    values: Record<string, Value & { type?: PropertyType }> = {},
    path: string,
    name: string,
    owners: readonly Owner[] = [],
  ): MappedValue[] =>
    Object.entries(values).map(([property, value]) => ({
      value,
      path: `${path}.${property}`,
      target: `${name}.${property}`,
      type: value.type ?? named(named(owners, name)?.properties ?? [], property)?.type,
      property: named(named(owners, name)?.properties ?? [], property),
      set(next) {
        if (next) values[property] = { ...next, ...(value.type && { type: value.type }) };
        else delete values[property];
      },
    }));
  const filter: MappedValue = {
    value: { formula: mapping.filter },
    path: 'filter',
    target: 'the filter',
    type: 'filter',
    set(next) {
      mapping.filter = next?.formula;
    },
  };
  return [
    ...mapping.nodes.flatMap(({ entity, properties, intermediate }, index) => [
      ...within(properties, `nodes.${index}.properties`, entity, ontology?.entities),
      ...within(intermediate, `nodes.${index}.intermediate`, entity),
    ]),
    ...mapping.relations.flatMap(({ relationship, properties }, index) =>
      within(properties, `relations.${index}.properties`, relationship, ontology?.relationships),
    ),
    ...mapping.events.flatMap(({ event, properties }, index) =>
      within(properties, `events.${index}.properties`, event, ontology?.events),
    ),
    ...assignedRoles(mapping)
      .filter(({ role }) => rolesFor(mapping).includes(role))
      .map(
        ({ role, value }): MappedValue => ({
          value,
          path: role,
          target: `the ${ROLE_NAMES[role]}`,
          type: ROLE_TYPES[role] ?? 'text',
          set: (next) => assignRole(mapping, role, next),
        }),
      ),
    ...(mapping.type === 'lookup' ? within(mapping.lookup?.properties, 'lookup.properties', 'lookup') : []),
    filter,
  ].filter(({ value }) => isGiven(value));
}

export const isGiven = ({ column, formula }: Value): boolean => column !== undefined || formula !== undefined;
