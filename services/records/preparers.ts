import { z } from 'zod';
import { type Verified, verifyOnSample } from '../../engine/intake/verify';
import { describeImporterProblem, type Preparation, parseImporter } from '../../engine/model/importer';
import { LIMITS } from '../../engine/model/limits';
import { named, namesOf, type Ontology } from '../../engine/model/ontology';
import {
  importerFits,
  type Preparer,
  type PreparerChoice,
  type PreparerKind,
  preparerSchema,
} from '../../engine/model/preparer';
import { Refusal } from '../../engine/model/refusal';
import { quoted } from '../../engine/model/wording';
import type { Preparer as PreparerRow } from '../../prisma/generated/client';
import { audit, orMissing, requireGrant, type Scope } from '../access/scope';
import { currentOntology } from '../ontology/read-ontology';
import type { Db } from '../runtime/runtime';
import { ownUpload } from '../sources/files';
import { allFilesOf, readSource } from '../sources/read-sources';

export interface SavedPreparer extends Preparer {
  id: string;
  revision: number;
  /** How many files were last prepared with it. */
  files: number;
}

export const preparerSaveSchema = preparerSchema.extend({
  saved: z.object({ id: z.string(), revision: z.int() }).optional(),
});

export const verificationSchema = z.object({
  code: preparerSchema.shape.text,
  sample: z.string().max(LIMITS.scriptLength),
  importerId: z.string().optional(),
});

export const offerRequestSchema = z.object({
  source: z.string(),
  /** The uploads that are being imported. */
  fileIds: z.array(z.string()).max(1_000).default([]),
  /** Or the source's file that is being reprocessed. */
  placementId: z.string().optional(),
});

export interface PreparerOffer extends Record<PreparerKind, Pick<SavedPreparer, 'id' | 'name' | 'description'>[]> {
  /** What that file was prepared with, or else what the source's next one is. */
  usual: PreparerChoice;
}

const asPreparer = ({ kind, name, description, entityId, text }: PreparerRow, { entities }: Ontology): Preparer => ({
  kind: kind as PreparerKind,
  name,
  description,
  text,
  entity: entities.find(({ id }) => id === entityId)?.name,
});

const findPreparer = async (db: Db, workspaceId: string, kind: PreparerKind, id: string): Promise<PreparerRow> =>
  orMissing(await db.preparer.findFirst({ where: { id, kind, workspaceId } }), kind);

export async function listPreparers(scope: Scope): Promise<SavedPreparer[]> {
  requireGrant(scope, 'sources', 'read');
  return savedPreparers(scope.db, scope.actor.workspaceId);
}

export async function savedPreparers(db: Db, workspaceId: string): Promise<SavedPreparer[]> {
  const { ontology } = await currentOntology(db, workspaceId);
  const rows = await db.preparer.findMany({
    where: { workspaceId },
    include: { _count: true },
    orderBy: { name: 'asc' },
  });
  return rows.map((row) => ({
    ...asPreparer(row, ontology),
    id: row.id,
    revision: row.revision,
    files: row._count.imported + row._count.transformed,
  }));
}

/** The chosen ones as they are now. */
export async function preparationFor(
  db: Db,
  workspaceId: string,
  { importerId, transformerId }: PreparerChoice,
): Promise<Preparation> {
  const importer = importerId ? await findPreparer(db, workspaceId, 'importer', importerId) : undefined;
  const transformer = transformerId ? await findPreparer(db, workspaceId, 'transformer', transformerId) : undefined;
  return {
    importer: importer && { name: importer.name, rules: importer.text },
    transformer: transformer && { name: transformer.name, code: transformer.text },
  };
}

export function checkImporter({ text, entity = '' }: Preparer, { entities }: Ontology): string | undefined {
  const { renames, problems } = parseImporter(text);
  if (problems.length) throw new Refusal(problems.slice(0, 20).map(describeImporterProblem).join('\n'));
  if (renames.length === 0) throw new Refusal('An importer needs at least one line, as source=target.');
  const found = named(entities, entity);
  if (!found) throw new Refusal('Choose the entity that this importer is for.');
  return found.id;
}

/** No stored batch changes by this. Gives the id. */
export async function savePreparer(
  scope: Scope,
  { saved, ...preparer }: z.infer<typeof preparerSaveSchema>,
): Promise<string> {
  requireGrant(scope, 'sources', 'write');
  const { kind, description, text } = preparer;
  const { workspaceId } = scope.actor;
  const name = preparer.name.trim();
  if (!name) throw new Refusal(`The ${kind} needs a name.`);
  // Running it once shows that it compiles and defines its function.
  if (kind === 'transformer') await verifyOnSample('{}', { transformer: { name, code: text } });
  return scope.db.$transaction(async (tx) => {
    const entityId =
      kind === 'importer' ? checkImporter(preparer, (await currentOntology(tx, workspaceId)).ontology) : null;
    if (await tx.preparer.count({ where: { workspaceId, kind, name, id: { not: saved?.id ?? '' } } }))
      throw new Refusal(`Another ${kind} is named ${quoted(name)}.`);
    if (saved && (await findPreparer(tx, workspaceId, kind, saved.id)).revision !== saved.revision)
      throw new Refusal(`Someone saved this ${kind} after you opened it, so yours was not saved.`, 'stale');
    const data = { name, description, text, entityId, revision: (saved?.revision ?? 0) + 1 };
    const { id } = saved
      ? await tx.preparer.update({ where: { id: saved.id }, data })
      : await tx.preparer.create({ data: { workspaceId, kind, ...data } });
    await audit(tx, scope.actor, `${kind}.save`, name);
    return id;
  });
}

/** Files that were prepared with it stay as they are. */
export async function deletePreparer(scope: Scope, id: string): Promise<void> {
  requireGrant(scope, 'sources', 'write');
  await scope.db.$transaction(async (tx) => {
    const where = { id, workspaceId: scope.actor.workspaceId };
    const { kind, name } = orMissing(await tx.preparer.findFirst({ where }), 'importer or transformer');
    await tx.preparer.delete({ where });
    await audit(tx, scope.actor, `${kind}.delete`, name);
  });
}

export async function verifyTransformer(
  scope: Scope,
  { code, sample, importerId }: z.infer<typeof verificationSchema>,
): Promise<Verified> {
  requireGrant(scope, 'sources', 'write');
  const { importer } = await preparationFor(scope.db, scope.actor.workspaceId, { importerId });
  return verifyOnSample(sample, { importer, transformer: { name: '', code } });
}

export async function offerPreparers(
  scope: Scope,
  request: z.infer<typeof offerRequestSchema>,
): Promise<PreparerOffer> {
  requireGrant(scope, 'data', 'write');
  const { db, actor } = scope;
  const { workspaceId } = actor;
  const source = await readSource(db, { workspaceId, name: request.source });
  const placed = source && allFilesOf(source).find(({ placementId }) => placementId === request.placementId);
  const tables = placed
    ? [placed.staged]
    : (await Promise.all(request.fileIds.map((fileId) => ownUpload(db, actor, fileId)))).map(({ table }) => table);
  const fed = (await db.mapping.findMany({ where: { sourceId: source?.id ?? '' } })).flatMap(({ entities }): string[] =>
    JSON.parse(entities),
  );
  const { ontology } = await currentOntology(db, workspaceId);
  const rows = await db.preparer.findMany({ where: { workspaceId }, orderBy: { name: 'asc' } });
  const fitting = rows.filter(
    (row) =>
      row.kind === 'transformer' ||
      row.id === placed?.preparedWith.importerId ||
      importerFits(
        asPreparer(row, ontology),
        tables.map(({ columns }) => namesOf(columns)),
        fed,
      ),
  );
  const ofKind = (kind: PreparerKind): PreparerOffer[PreparerKind] =>
    fitting
      .filter((row) => row.kind === kind)
      .map((row) => ({ id: row.id, name: row.name, description: row.description }));
  const { importerId, transformerId } = (placed ?? source?.usual)?.preparedWith ?? {};
  return {
    importer: ofKind('importer'),
    transformer: ofKind('transformer'),
    usual: {
      importerId: fitting.find((row) => row.id === importerId)?.id,
      transformerId: rows.find((row) => row.id === transformerId)?.id,
    },
  };
}
