import { z } from 'zod';
import { actionSchema, COLUMN_TYPES, columnSchema, matchSchema } from './mapping';
import { nameSchema } from './names';

const column = z.string().describe('A column’s name, or its header as written');
const node = nameSchema.describe('A node’s id');
const link = { relationship: nameSchema, from: node, to: node };

/** The only ways in which a mapping changes, for the form and the copilot alike. `null` clears a field. */
export const mappingEditSchema = z.discriminatedUnion('op', [
  z.object({
    op: z.literal('set'),
    name: nameSchema.optional(),
    source: nameSchema.optional(),
    description: z.string().nullish(),
    category: nameSchema.nullish(),
    enabled: z.boolean().optional(),
    recordIdColumn: column.nullish(),
  }),
  z.object({ op: z.literal('add_column'), column: columnSchema }),
  z.object({
    op: z.literal('update_column'),
    column,
    type: z.enum(COLUMN_TYPES).optional(),
    optional: z.boolean().optional(),
  }),
  z.object({ op: z.literal('rename_column'), column, name: nameSchema, displayName: z.string().optional() }),
  z.object({ op: z.literal('remove_column'), column }),
  z.object({
    op: z.literal('add_node'),
    node,
    entity: nameSchema,
    action: actionSchema.optional(),
    match: matchSchema.optional(),
  }),
  z.object({
    op: z.literal('update_node'),
    node,
    entity: nameSchema.optional(),
    action: actionSchema.optional(),
    match: matchSchema.nullish(),
  }),
  z.object({ op: z.literal('make_subject'), node }),
  z.object({ op: z.literal('remove_node'), node }),
  z.object({ op: z.literal('map_property'), node, property: nameSchema, column }),
  z.object({ op: z.literal('unmap_property'), node, property: nameSchema }),
  z.object({ op: z.literal('add_relation'), ...link }),
  z.object({ op: z.literal('remove_relation'), ...link }),
  z.object({ op: z.literal('map_relation_property'), ...link, property: nameSchema, column }),
  z.object({ op: z.literal('unmap_relation_property'), ...link, property: nameSchema }),
]);

export type MappingEdit = z.infer<typeof mappingEditSchema>;
