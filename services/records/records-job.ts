// Validating and reprocessing one file of a batch, in the background.
import { z } from 'zod';
import { sameDocument } from '../../engine/model/document';
import type { Mapping } from '../../engine/model/mapping';
import { preparerChoiceSchema } from '../../engine/model/preparer';
import { isRefusal, Refusal } from '../../engine/model/refusal';
import { inLoadOrder } from '../../engine/model/source';
import type { Validation } from '../../engine/model/version';
import { quoted } from '../../engine/model/wording';
import type { Prepared } from '../../engine/run/batch-task';
import { mappingOntoEntity } from '../../engine/suggest/entity-mapping';
import { type Actor, audit, requireGrant, type Scope } from '../access/scope';
import { type JobHandler, type RunTask, UNFINISHED } from '../jobs/job';
import { projectAround } from '../mappings/drafts';
import { currentOntology } from '../ontology/read-ontology';
import type { Db } from '../runtime/runtime';
import { type Placement, preparedFields, readPlacement } from '../sources/read-sources';
import { preparationFor } from './preparers';

export const recordsRequestSchema = preparerChoiceSchema.extend({
  placementId: z.string(),
  /** `reprocess` starts from the stored file, and `transform` from the current records. */
  action: z.enum(['validate', 'reprocess', 'transform']),
});

export type RecordsRequest = z.infer<typeof recordsRequestSchema>;

export interface RecordsOutcome {
  changed?: number;
  /** Records on which the transformer failed. */
  failed?: number;
  /** Records that were skipped for their lock. */
  locked?: number;
  /** Why the new records could not be validated. */
  unvalidated?: string;
}

const mappingsOf = async (db: Db, sourceId: string): Promise<Mapping[]> =>
  (await db.mapping.findMany({ where: { sourceId, isEnabled: true }, orderBy: { name: 'asc' } })).map(({ document }) =>
    JSON.parse(document),
  );

async function validate(
  db: Db,
  workspaceId: string,
  { source, file }: Placement,
  runTask: RunTask,
): Promise<Validation> {
  const { ontology } = await currentOntology(db, workspaceId);
  const mappings = await mappingsOf(db, source.id);
  if (mappings.length === 0) {
    const importer = await db.preparer.findFirst({ where: { workspaceId, id: file.preparedWith.importerId ?? '' } });
    const entity = ontology.entities.find(({ id }) => importer && id === importer.entityId);
    if (!entity)
      throw new Refusal(
        `There is nothing to validate against: no mapping reads ${quoted(source.name)}, and no importer names the file’s entity.`,
      );
    mappings.push(mappingOntoEntity(entity, source.name, file.table.columns));
  }
  const files = [...source.files.filter(({ placementId }) => placementId !== file.placementId), file];
  const project = await projectAround(db, workspaceId, mappings, { ...source, files: inLoadOrder(files) }, ontology);
  return runTask({ kind: 'validate', placementId: file.placementId, mappings, project });
}

async function prepare(
  db: Db,
  workspaceId: string,
  request: RecordsRequest,
  { source, file }: Placement,
  runTask: RunTask,
): Promise<Prepared> {
  const isFromFile = request.action === 'reprocess';
  return runTask({
    kind: 'prepare',
    table: isFromFile ? file.staged : file.table,
    preparation: await preparationFor(db, workspaceId, isFromFile ? request : { transformerId: request.transformerId }),
    settings: { ...source.settings, ...file.staged.stated },
    replaces: {
      current: file.table,
      lockedRows: file.lockedRows,
      received: file.received,
      mappings: await mappingsOf(db, source.id),
      keepsFailed: !isFromFile,
      validation: isFromFile ? undefined : file.validation,
    },
  });
}

/** Gives a `RecordsOutcome` as JSON. */
export const recordsJob: JobHandler = async ({ workspaceId, input }, db, runTask) => {
  const request: RecordsRequest = JSON.parse(input);
  const { action, placementId, importerId, transformerId } = request;
  const { source, file } = await readPlacement(db, workspaceId, placementId);
  const prepared =
    action === 'validate' ? undefined : await prepare(db, workspaceId, request, { source, file }, runTask);
  const table = prepared?.table ?? file.table;
  const preparedWith = action === 'reprocess' ? { importerId, transformerId } : file.preparedWith;
  const outcome: RecordsOutcome = prepared
    ? { changed: prepared.changed, failed: prepared.failed, locked: prepared.locked }
    : {};
  const validation =
    action === 'transform'
      ? prepared?.validation
      : await validate(db, workspaceId, { source, file: { ...file, table, preparedWith } }, runTask).catch((error) => {
          if (!prepared || !isRefusal(error)) throw error;
          outcome.unvalidated = error.message;
        });

  return async (tx) => {
    const now = (await readPlacement(tx, workspaceId, placementId)).file;
    if (
      now.table.id !== file.table.id ||
      (prepared && !sameDocument([now.lockedRows, now.received], [file.lockedRows, file.received]))
    )
      throw new Refusal('The records or their locks changed while this ran, so nothing was saved. Run it again.');
    await tx.batchFile.update({
      where: { id: placementId },
      data: { ...preparedFields(table, preparedWith), validation: validation ? JSON.stringify(validation) : null },
    });
    return JSON.stringify(outcome);
  };
};

export async function queueRecordsJob(
  tx: Db,
  { workspaceId, name: author }: Actor,
  request: RecordsRequest,
): Promise<void> {
  const job = { workspaceId, kind: 'records', subjectId: request.placementId };
  if (await tx.job.count({ where: { ...job, state: { in: UNFINISHED } } }))
    throw new Refusal('This file is being worked on. Wait for that to end, or cancel it.', 'stale');
  await tx.job.deleteMany({ where: job });
  await tx.job.create({ data: { ...job, author, input: JSON.stringify(request) } });
}

export async function startRecordsJob(scope: Scope, request: RecordsRequest): Promise<void> {
  requireGrant(scope, 'data', 'write');
  const { actor } = scope;
  if (request.action === 'transform' && !request.transformerId) throw new Refusal('Choose a transformer to run.');
  await scope.db.$transaction(async (tx) => {
    const { file } = await readPlacement(tx, actor.workspaceId, request.placementId);
    await preparationFor(tx, actor.workspaceId, request);
    await queueRecordsJob(tx, actor, request);
    await audit(tx, actor, `source.${request.action}`, file.name);
  });
  scope.jobs.wake();
}
