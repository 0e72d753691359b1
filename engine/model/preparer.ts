// Importers and transformers: what a workspace keeps to prepare files with.
import { z } from 'zod';
import { parseImporter } from './importer';
import { LIMITS } from './limits';
import { nameSchema } from './names';

export const PREPARER_KINDS = ['importer', 'transformer'] as const;
export type PreparerKind = (typeof PREPARER_KINDS)[number];

export const preparerSchema = z.object({
  kind: z.enum(PREPARER_KINDS),
  name: nameSchema,
  description: z.string().max(10_000).default(''),
  /** The entity that an importer is for. */
  entity: nameSchema.optional(),
  /** An importer's rules, or a transformer's code. */
  text: z.string().max(LIMITS.scriptLength),
});

export type Preparer = z.infer<typeof preparerSchema>;

export const preparerChoiceSchema = z.object({
  importerId: z.string().optional(),
  transformerId: z.string().optional(),
});

export type PreparerChoice = z.infer<typeof preparerChoiceSchema>;

/** It renames a field of every file, and is for an entity that the source's mappings feed, if they feed any. */
export function importerFits(
  { text, entity = '' }: Preparer,
  fieldsOfFiles: readonly string[][],
  entities: readonly string[],
): boolean {
  // An API's fields keep their names as sent.
  const renames = [false, true].flatMap((keepNames) => parseImporter(text, keepNames).renames);
  return (
    (entities.length === 0 || entities.includes(entity)) &&
    fieldsOfFiles.every((fields) => renames.some(({ source }) => fields.includes(source)))
  );
}
