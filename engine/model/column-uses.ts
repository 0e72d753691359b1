import { distinct } from './collections';
import type { Mapping, Values } from './mapping';
import { findColumn } from './names';
import { assignedRoles, ROLE_NAMES, rolesFor } from './roles';
import { fileColumnFor, type TableColumn } from './table';

export interface ColumnUse {
  column: string;
  path: string;
  /** What the column feeds, in words. */
  target: string;
}

export function columnUses(mapping: Mapping): ColumnUse[] {
  const uses = (values: Values, path: string, owner: string): ColumnUse[] =>
    Object.entries(values).map(([property, { column }]) => ({
      column,
      path: `${path}.properties.${property}`,
      target: `${owner}.${property}`,
    }));
  return [
    ...mapping.nodes.flatMap((node, index) => uses(node.properties, `nodes.${index}`, node.entity)),
    ...mapping.relations.flatMap((edge, index) => uses(edge.properties, `relations.${index}`, edge.relationship)),
    ...mapping.events.flatMap((event, index) => uses(event.properties, `events.${index}`, event.event)),
    ...assignedRoles(mapping)
      .filter(({ role }) => rolesFor(mapping).includes(role))
      .map(({ role, column }) => ({ column, path: role, target: `the ${ROLE_NAMES[role]}` })),
  ];
}

export const usedColumns = (mapping: Mapping): string[] => distinct(columnUses(mapping).map(({ column }) => column));

/** The uses whose column a file must have, and lacks. */
export const lackingColumns = (mapping: Mapping, present: readonly TableColumn[]): (ColumnUse & { name: string })[] =>
  columnUses(mapping).flatMap((use) => {
    const column = findColumn(mapping.columns, use.column);
    return column && !column.optional && !fileColumnFor(present, column) ? [{ ...use, name: column.name }] : [];
  });
