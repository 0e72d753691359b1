import { z } from 'zod';
import { distinct } from './collections';
import { documentObject } from './document';
import { LIMITS } from './limits';
import { nameSchema } from './names';

export const COLUMN_TYPES = ['text', 'number', 'date', 'boolean', 'email', 'url'] as const;
export type ColumnType = (typeof COLUMN_TYPES)[number];

export const columnSchema = documentObject({
  name: nameSchema,
  displayName: z.string().optional(),
  type: z.enum(COLUMN_TYPES).optional(),
  samples: z.array(z.string()).optional(),
  optional: z.boolean().optional(),
  /** What older files call the column. */
  formerNames: z.array(nameSchema).optional(),
});

const valuesSchema = z.record(nameSchema, documentObject({ column: z.string() }));

export const actionSchema = z.enum(['merge', 'match', 'create']);

export const matchSchema = documentObject({ property: nameSchema, rule: z.enum(['exact', 'ignore-case']).optional() });

const nodeSchema = documentObject({
  id: nameSchema,
  entity: nameSchema,
  action: actionSchema.optional(),
  match: matchSchema.optional(),
  properties: valuesSchema.default({}),
});

const relationSchema = documentObject({
  relationship: nameSchema,
  from: nameSchema,
  to: nameSchema,
  properties: valuesSchema.default({}),
});

export const mappingSchema = documentObject({
  name: nameSchema,
  source: nameSchema,
  description: z.string().optional(),
  category: nameSchema.optional(),
  enabled: z.boolean().optional(),
  type: z.literal('regular').optional(),
  fileType: z.literal('transactional-profile').optional(),
  recordIdColumn: z.string().optional(),
  columns: z.array(columnSchema).max(LIMITS.columns).default([]),
  nodes: z.array(nodeSchema).max(LIMITS.nodesPerMapping).default([]),
  relations: z.array(relationSchema).max(LIMITS.nodesPerMapping).default([]),
});

export type Column = z.infer<typeof columnSchema>;
export type Values = z.infer<typeof valuesSchema>;
export type NodeAction = z.infer<typeof actionSchema>;
export type MappedNode = z.infer<typeof nodeSchema>;
export type Relation = z.infer<typeof relationSchema>;
export type Mapping = z.infer<typeof mappingSchema>;

export const emptyMapping = (name = '', source = name): Mapping => ({
  name,
  source,
  columns: [],
  nodes: [],
  relations: [],
});

export const actionOf = (node: MappedNode): NodeAction => node.action ?? 'merge';

export const isEnabled = (mapping: Mapping): boolean => mapping.enabled !== false;

export const nodeWithId = (mapping: Mapping, id: string): MappedNode | undefined =>
  mapping.nodes.find((node) => node.id === id);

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
    ...(mapping.recordIdColumn === undefined
      ? []
      : [{ column: mapping.recordIdColumn, path: 'recordIdColumn', target: 'the record id' }]),
  ];
}

export const usedColumns = (mapping: Mapping): string[] => distinct(columnUses(mapping).map(({ column }) => column));

/** The entities that a mapping's own records bring to life. */
export const entitiesFedBy = (mapping: Mapping): string[] =>
  isEnabled(mapping)
    ? distinct(mapping.nodes.filter((node) => actionOf(node) !== 'match').map(({ entity }) => entity))
    : [];

/** The entity that a mapping has a record for each of, or `''`. */
export const entityListedBy = (mapping: Mapping): string =>
  entitiesFedBy({ ...mapping, nodes: mapping.nodes.slice(0, 1) })[0] ?? '';
