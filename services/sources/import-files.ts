// Adding uploads to a source: prepared first, then placed, and validated if that is asked for.
import { z } from 'zod';
import { nameSchema } from '../../engine/model/names';
import { preparerChoiceSchema } from '../../engine/model/preparer';
import type { PrepareTask } from '../../engine/run/batch-task';
import { audit, requireGrant, type Scope } from '../access/scope';
import type { JobHandler } from '../jobs/job';
import { runJob } from '../jobs/run-job';
import { preparationFor } from '../records/preparers';
import { queueRecordsJob } from '../records/records-job';
import { ownUpload, type StoredFile } from './files';
import { makeRoom, onSameDate, placeFile, proposedSnapshotTime, sourceIdFor, thisSecond } from './place-files';
import { readSource } from './read-sources';

export const newFilesSchema = preparerChoiceSchema.extend({
  source: nameSchema.pipe(z.string().trim().min(1, 'The source needs a name.')),
  files: z
    .array(z.object({ id: z.string(), snapshotTime: z.iso.datetime().optional() }))
    .min(1)
    .max(1_000),
  onSameDate,
  /** The files hold the full history, so all that came before is excluded. */
  restates: z.boolean().optional(),
  validates: z.boolean().optional(),
});

/** Gives the prepared table as JSON. */
export const prepareJob: JobHandler = async ({ input }, _db, runTask) => {
  const { table } = await runTask(JSON.parse(input) as PrepareTask);
  return async () => JSON.stringify(table);
};

/** Adds uploads to a source, which is created if it is new. Gives the source's id. */
export async function addFiles(scope: Scope, input: z.infer<typeof newFilesSchema>): Promise<string> {
  requireGrant(scope, 'data', 'write');
  const { db, actor } = scope;
  const source = await readSource(db, { workspaceId: actor.workspaceId, name: input.source });
  if (!source) requireGrant(scope, 'sources', 'write');
  const preparation = await preparationFor(db, actor.workspaceId, input);
  const now = thisSecond();
  const files: (StoredFile & { time: string })[] = [];
  for (const { id, snapshotTime } of input.files) {
    const file = await ownUpload(db, actor, id);
    const task: PrepareTask = { kind: 'prepare', table: file.table, preparation, settings: source?.settings ?? {} };
    const table =
      preparation.importer || preparation.transformer ? JSON.parse(await runJob(scope, 'prepare', task)) : file.table;
    files.push({ ...file, table, time: snapshotTime ?? proposedSnapshotTime(file.name, now) });
  }

  const id = await db.$transaction(async (tx) => {
    const sourceId = await sourceIdFor(tx, actor, input.source);
    if (input.restates) {
      await tx.batchFile.updateMany({ where: { batch: { sourceId } }, data: { isExcluded: true } });
      await audit(tx, actor, 'source.restate', input.source);
    }
    await makeRoom(
      tx,
      actor,
      sourceId,
      files.map(({ time }) => time),
      input.onSameDate,
    );
    for (const file of files) {
      const placementId = await placeFile(tx, actor, sourceId, file, file.time, input);
      if (input.validates) await queueRecordsJob(tx, actor, { action: 'validate', placementId });
    }
    return sourceId;
  });
  scope.jobs.wake();
  return id;
}
