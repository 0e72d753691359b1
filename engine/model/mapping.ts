import { z } from 'zod';
import { documentObject } from './document';
import { LIMITS } from './limits';
import { nameSchema } from './names';
import { hasFullLoad, hasParts, vaultSchema } from './vault';

export const COLUMN_TYPES = ['text', 'number', 'date', 'boolean', 'email', 'url'] as const;
export type ColumnType = (typeof COLUMN_TYPES)[number];

export const MAPPING_TYPES = ['regular', 'auxiliary', 'correction', 'lookup'] as const;
export const FILE_TYPES = [
  'transactional-profile',
  'temporal',
  'transactional-log',
  'validity-range',
  'static-map',
] as const;
export const CORRECTIONS = ['insert', 'edit', 'delete', 'restatement', 'delete-subjects'] as const;
export const OVERRIDES = ['none', 'event-date', 'event-date-and-id', 'record-period', 'record-period-and-id'] as const;

export type MappingType = (typeof MAPPING_TYPES)[number];
export type FileType = (typeof FILE_TYPES)[number];
export type Correction = (typeof CORRECTIONS)[number];
export type Override = (typeof OVERRIDES)[number];

export const columnSchema = documentObject({
  name: nameSchema,
  displayName: z.string().optional(),
  type: z.enum(COLUMN_TYPES).optional(),
  samples: z.array(z.string()).optional(),
  optional: z.boolean().optional(),
  /** What older files call the column. */
  formerNames: z.array(nameSchema).optional(),
});

const valueFields = { column: z.string().optional(), formula: z.string().optional() };
const countGiven = ({ column, formula }: { column?: string; formula?: string }): number =>
  [column, formula].filter((one) => one !== undefined).length;
const ONE_OF_THEM = 'Give either a column or a formula';

const valueSchema = documentObject(valueFields).refine((value) => countGiven(value) === 1, ONE_OF_THEM);

/** These have no ontology to take a type from. One that is not given yet, or that a log names, has neither column nor formula. */
export const OWN_TYPES = ['text', 'number', 'date', 'datetime', 'boolean', 'list'] as const;

const typedValuesSchema = z.record(
  nameSchema,
  documentObject({ ...valueFields, type: z.enum(OWN_TYPES).default('text') }).refine(
    (value) => countGiven(value) < 2,
    ONE_OF_THEM,
  ),
);

export const meltSchema = documentObject({
  mode: z.enum(['include', 'exclude']),
  columns: z.array(z.string()).max(LIMITS.columns),
});

const valuesSchema = z.record(nameSchema, valueSchema);

export const actionSchema = z.enum(['merge', 'match', 'create']);

export const matchSchema = documentObject({ property: nameSchema, rule: z.enum(['exact', 'ignore-case']).optional() });

const nodeSchema = documentObject({
  id: nameSchema,
  entity: nameSchema,
  action: actionSchema.optional(),
  match: matchSchema.optional(),
  properties: valuesSchema.default({}),
  intermediate: typedValuesSchema.optional(),
});

const relationSchema = documentObject({
  relationship: nameSchema,
  from: nameSchema,
  to: nameSchema,
  properties: valuesSchema.default({}),
});

const eventSchema = documentObject({ event: nameSchema, subject: nameSchema, properties: valuesSchema.default({}) });

export const mappingSchema = documentObject({
  name: nameSchema,
  source: nameSchema,
  description: z.string().optional(),
  category: nameSchema.optional(),
  enabled: z.boolean().optional(),
  type: z.enum(MAPPING_TYPES).optional(),
  fileType: z.enum(FILE_TYPES).optional(),
  correction: z.enum(CORRECTIONS).optional(),
  override: z.enum(OVERRIDES).optional(),
  targetGroup: nameSchema.optional(),
  eventDate: valueSchema.optional(),
  validUntil: valueSchema.optional(),
  recordPeriod: valueSchema.optional(),
  action: valueSchema.optional(),
  log: documentObject({ attribute: valueSchema.optional(), value: valueSchema.optional() }).optional(),
  subjects: documentObject({ entity: valueSchema.optional(), key: valueSchema.optional() }).optional(),
  lookup: documentObject({ key: valueSchema.optional(), properties: typedValuesSchema.optional() }).optional(),
  filter: z.string().optional(),
  melt: meltSchema.optional(),
  recordIdColumn: z.string().optional(),
  timestampColumn: z.string().optional(),
  tenantColumn: z.string().optional(),
  columns: z.array(columnSchema).max(LIMITS.columns).default([]),
  nodes: z.array(nodeSchema).max(LIMITS.nodesPerMapping).default([]),
  relations: z.array(relationSchema).max(LIMITS.nodesPerMapping).default([]),
  events: z.array(eventSchema).max(LIMITS.nodesPerMapping).default([]),
  vault: vaultSchema.optional(),
  /** False to feed the vault alone. */
  graph: z.boolean().optional(),
});

export type Column = z.infer<typeof columnSchema>;
export type Value = z.infer<typeof valueSchema>;
export type TypedValues = z.infer<typeof typedValuesSchema>;
export type Values = z.infer<typeof valuesSchema>;
export type NodeAction = z.infer<typeof actionSchema>;
export type MappedNode = z.infer<typeof nodeSchema>;
export type Relation = z.infer<typeof relationSchema>;
export type MappedEvent = z.infer<typeof eventSchema>;
export type Mapping = z.infer<typeof mappingSchema>;

export const emptyMapping = (name = '', source = name): Mapping => ({
  name,
  source,
  columns: [],
  nodes: [],
  relations: [],
  events: [],
});

export const actionOf = (node: MappedNode): NodeAction => node.action ?? 'merge';

export const isEnabled = (mapping: Mapping): boolean => mapping.enabled !== false;

export const nodeWithId = (mapping: Mapping, id: string): MappedNode | undefined =>
  mapping.nodes.find((node) => node.id === id);

export const typeOf = (mapping: Mapping): MappingType => mapping.type ?? 'regular';

export const fileTypeOf = (mapping: Mapping): FileType => mapping.fileType ?? 'transactional-profile';

export const correctionOf = (mapping: Mapping): Correction | undefined =>
  typeOf(mapping) === 'correction' ? mapping.correction : undefined;

export const overrideOf = (mapping: Mapping): Override =>
  mapping.override ?? (fileTypeOf(mapping) === 'temporal' ? 'event-date' : 'none');

export const isErasureList = (mapping: Mapping): boolean => correctionOf(mapping) === 'delete-subjects';

/** Whether what a batch lacks has an effect: a leaver is ended, or an earlier record dropped. */
export const takesBatchesAsWhole = (mapping: Mapping): boolean =>
  (fileTypeOf(mapping) === 'temporal' && !mapping.eventDate) ||
  ['event-date', 'record-period'].includes(overrideOf(mapping)) ||
  isErasureList(mapping) ||
  correctionOf(mapping) === 'restatement' ||
  hasFullLoad(mapping.vault);

/** Lookups and lists of deleted subjects count: they act on the graph. */
export const feedsGraph = (mapping: Mapping): boolean =>
  (mapping.nodes.length > 0 && mapping.graph !== false) || isErasureList(mapping) || mapping.type === 'lookup';

/** Whether it has anything for a load to read. */
export const loadsSomething = (mapping: Mapping): boolean => feedsGraph(mapping) || hasParts(mapping.vault);

/** Whether the node is looked up rather than brought to life. */
export const findsOnly = (mapping: Mapping, node: MappedNode): boolean =>
  actionOf(node) === 'match' || typeOf(mapping) === 'auxiliary' || correctionOf(mapping) === 'edit';

/** The nodes that a mapping writes to: its subject, and the others that it does not just look up. */
export const fedNodes = (mapping: Mapping): MappedNode[] =>
  mapping.nodes.filter((node, index) => index === 0 || !findsOnly(mapping, node));

/** The entity that a mapping has a record for each of, and brings to life, or `''`. */
export function entityListedBy(mapping: Mapping): string {
  const [subject] = mapping.nodes;
  return subject &&
    isEnabled(mapping) &&
    feedsGraph(mapping) &&
    !findsOnly(mapping, subject) &&
    typeOf(mapping) === 'regular'
    ? subject.entity
    : '';
}

/** Samples are data, which a mapping's readers need not be allowed to see. */
export const withoutSamples = (mapping: Mapping): Mapping => ({
  ...mapping,
  columns: mapping.columns.map(({ samples: _, ...column }) => column),
});
