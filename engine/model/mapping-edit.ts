import { z } from 'zod';
import {
  actionSchema,
  COLUMN_TYPES,
  CORRECTIONS,
  columnSchema,
  FILE_TYPES,
  MAPPING_TYPES,
  matchSchema,
  meltSchema,
  OVERRIDES,
  OWN_TYPES,
} from './mapping';
import { nameSchema } from './names';
import { ROLES } from './roles';
import { vaultSchema } from './vault';

const column = z.string().describe('A column’s name, or its header as written');
const node = nameSchema.describe('A node’s id');
const link = { relationship: nameSchema, from: node, to: node };
const value = { column: column.optional(), formula: z.string().optional() };
const typedValue = { property: nameSchema, type: z.enum(OWN_TYPES).optional(), ...value };
const happening = { event: nameSchema, subject: node };

/** The only ways in which a mapping changes, for the form and the copilot alike. `null` clears a field. */
export const mappingEditSchema = z.discriminatedUnion('op', [
  z.object({
    op: z.literal('set'),
    name: nameSchema.optional(),
    source: nameSchema.optional(),
    description: z.string().nullish(),
    category: nameSchema.nullish(),
    enabled: z.boolean().optional(),
    filter: z.string().nullish(),
    melt: meltSchema.nullish(),
    graph: z.boolean().optional().describe('False feeds the vault alone'),
  }),
  z.object({
    op: z.literal('configure'),
    type: z.enum(MAPPING_TYPES).optional(),
    fileType: z.enum(FILE_TYPES).optional(),
    correction: z.enum(CORRECTIONS).optional(),
    override: z.enum(OVERRIDES).nullish(),
    targetGroup: nameSchema.nullish(),
  }),
  z.object({ op: z.literal('set_role'), role: z.enum(ROLES), ...value, column: column.nullish() }),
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
  z.object({ op: z.literal('map_property'), node, property: nameSchema, ...value }),
  z.object({ op: z.literal('unmap_property'), node, property: nameSchema }),
  z.object({ op: z.literal('set_intermediate'), node, ...typedValue }),
  z.object({ op: z.literal('remove_intermediate'), node, property: nameSchema }),
  z.object({ op: z.literal('set_lookup_property'), ...typedValue }),
  z.object({ op: z.literal('remove_lookup_property'), property: nameSchema }),
  z.object({ op: z.literal('add_relation'), ...link }),
  z.object({ op: z.literal('remove_relation'), ...link }),
  z.object({ op: z.literal('map_relation_property'), ...link, property: nameSchema, ...value }),
  z.object({ op: z.literal('unmap_relation_property'), ...link, property: nameSchema }),
  z.object({ op: z.literal('add_event'), ...happening }),
  z.object({ op: z.literal('remove_event'), ...happening }),
  z.object({ op: z.literal('map_event_property'), ...happening, property: nameSchema, ...value }),
  z.object({ op: z.literal('unmap_event_property'), ...happening, property: nameSchema }),
  z.object({ op: z.literal('set_vault'), vault: vaultSchema }),
]);

export type MappingEdit = z.infer<typeof mappingEditSchema>;
