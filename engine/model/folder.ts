// The documents of a project folder.
import { z } from 'zod';
import { documentObject } from './document';
import { layoutSettingsSchema } from './layout';
import { LIMITS } from './limits';
import { mappingSchema } from './mapping';
import { nameSchema } from './names';
import { ontologySchema } from './ontology';
import { preparerSchema } from './preparer';
import { rulesSchema } from './rules';
import { sourceSettingsSchema } from './source';
import { vaultSettingsSchema } from './vault';

export const SOURCE_FILE = 'source.json';
export const BATCHES_FOLDER = 'batches';
export const BATCHES_FILE = 'batches.json';
export const SCRIPT_FOLDERS = {
  importer: { folder: 'importers', extension: '.rules' },
  transformer: { folder: 'transformers', extension: '.js' },
} as const;

const fileNameSchema = z.string().regex(/^[^./\\\0][^/\\\0]*$/, 'Give the name of a file, with no folder');

const projectSchema = documentObject({
  tenantCode: nameSchema.optional(),
  vault: vaultSettingsSchema.optional(),
  preparers: z
    .array(documentObject({ ...preparerSchema.omit({ text: true }).shape, file: fileNameSchema.optional() }))
    .optional()
    .describe('What the console knows of an importer or transformer beside its text'),
});

const sourceSchema = documentObject({
  ...sourceSettingsSchema.shape,
  name: nameSchema.optional().describe('Where it is not the folder’s'),
});

/** A table as the store has it: what was prepared, or what is left of a file after an erasure. */
const keptTableSchema = documentObject({
  file: fileNameSchema,
  layout: documentObject({
    format: z.enum(['text', 'workbook', 'json', 'parquet']),
    headerRow: z.int().min(0).max(1e9),
    ...layoutSettingsSchema.pick({ encoding: true, delimiter: true, sheet: true }).shape,
    sheets: z.array(z.string()).optional(),
  }),
  stated: layoutSettingsSchema.optional(),
  columns: z
    .array(
      documentObject({
        name: nameSchema,
        header: z.string(),
        fullHeader: z.string().optional(),
        padded: z.boolean(),
        hasNullWords: z.boolean(),
        hasErrors: z.boolean().optional(),
        hasTypedFractions: z.boolean().optional(),
      }),
    )
    .min(1)
    .max(LIMITS.columns),
  lastRow: z.int().min(0),
  hasGaps: z.boolean(),
  warnings: z.array(z.string()),
});
export type KeptTable = z.infer<typeof keptTableSchema>;

const reading = { snapshotTime: z.iso.datetime(), prepared: keptTableSchema.optional() };

const batchesSchema = documentObject({
  files: z.array(
    documentObject({
      name: z.string().min(1).max(255),
      ...reading,
      original: z.union([
        documentObject({ file: fileNameSchema, layout: layoutSettingsSchema.optional() }),
        documentObject({ hash: z.string().regex(/^[\da-f]{64}$/), table: keptTableSchema }),
      ]),
      excluded: z.boolean().optional(),
      importer: nameSchema.optional(),
      transformer: nameSchema.optional(),
      lockedRows: z.array(z.int().min(1)).max(LIMITS.lockedRows).optional(),
    }),
  ),
  deleted: z
    .array(
      documentObject({
        mapping: mappingSchema,
        deletedAt: z.iso.datetime(),
        settings: sourceSettingsSchema,
        files: z.array(documentObject({ position: z.int().min(0).describe('Among `files`, from 0'), ...reading })),
      }),
    )
    .default([])
    .describe('Deleted mappings, over the files as they had loaded them'),
});

export const FOLDER_SCHEMAS = {
  ontology: ontologySchema,
  mapping: mappingSchema,
  rules: rulesSchema,
  project: projectSchema,
  source: sourceSchema,
  batches: batchesSchema,
};
export type DocumentKind = keyof typeof FOLDER_SCHEMAS;
export type FolderDocument<Kind extends DocumentKind> = z.infer<(typeof FOLDER_SCHEMAS)[Kind]>;

/** For editors. */
export function jsonSchemaOf(kind: DocumentKind): object {
  const schema = z.toJSONSchema(FOLDER_SCHEMAS[kind], { io: 'input', target: 'draft-7' });
  return {
    ...schema,
    title: `Mapwright ${kind}`,
    ...(schema.properties && { properties: { $schema: { type: 'string' }, ...schema.properties } }),
  };
}

export const schemaFiles = (): [path: string, text: string][] =>
  (Object.keys(FOLDER_SCHEMAS) as DocumentKind[]).map((kind) => [
    `schemas/${kind}.json`,
    `${JSON.stringify(jsonSchemaOf(kind), null, 2)}\n`,
  ]);
