// Adding uploads to a source: prepared first, then placed, and validated if that is asked for.

import { z } from 'zod';
import { nameSchema } from '../../engine/model/names';
import { preparerChoiceSchema } from '../../engine/model/preparer';
import { Refusal } from '../../engine/model/refusal';
import { quoted } from '../../engine/model/wording';
import type { PrepareTask } from '../../engine/run/batch-task';
import { tableKey } from '../../engine/run/store';
import { audit, can, requireGrant, type Scope } from '../access/scope';
import { requireUnerased } from '../erasure/erasures';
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

type NewFiles = z.infer<typeof newFilesSchema>;
type DatedFile = StoredFile & { time: string };

async function prepareFiles(scope: Scope, input: NewFiles, now: string): Promise<DatedFile[]> {
  const { db, actor } = scope;
  const source = await readSource(db, { workspaceId: actor.workspaceId, name: input.source });
  if (!source && !can(scope, 'sources', 'write'))
    throw new Refusal(
      `There is no source ${quoted(input.source)}, and creating one needs write access to data sources.`,
      'forbidden',
    );
  const preparation = await preparationFor(db, actor.workspaceId, input);
  const files: DatedFile[] = [];
  for (const { id, snapshotTime } of input.files) {
    const file = await ownUpload(db, actor, id);
    const task: PrepareTask = {
      kind: 'prepare',
      table: file.table,
      preparation,
      settings: { ...source?.settings, ...file.table.stated },
    };
    const table =
      preparation.importer || preparation.transformer ? JSON.parse(await runJob(scope, 'prepare', task)) : file.table;
    files.push({ ...file, table, time: snapshotTime ?? proposedSnapshotTime(file.name, now) });
  }
  return files;
}

/** Adds uploads to sources, all or none, and creates the sources that are new. Gives their ids. */
export async function addToSources(scope: Scope, imports: readonly NewFiles[]): Promise<string[]> {
  requireGrant(scope, 'data', 'write');
  const { actor } = scope;
  const now = thisSecond();
  const prepared: { input: NewFiles; files: DatedFile[] }[] = [];
  for (const input of imports) prepared.push({ input, files: await prepareFiles(scope, input, now) });

  const ids = await scope.db.$transaction(async (tx) => {
    await requireUnerased(
      tx,
      scope,
      prepared.flatMap(({ files }) => files.map(({ table }) => tableKey(table.id))),
    );
    const sourceIds: string[] = [];
    // Room is made first, so that two sheets for one source do not replace each other.
    for (const { input, files } of prepared) {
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
      sourceIds.push(sourceId);
    }
    for (const [index, { input, files }] of prepared.entries()) {
      for (const file of files) {
        const placementId = await placeFile(tx, actor, sourceIds[index] as string, file, file.time, input);
        if (input.validates) await queueRecordsJob(tx, actor, { action: 'validate', placementId });
      }
    }
    return sourceIds;
  });
  scope.jobs.wake();
  return ids;
}

export const addFiles = async (scope: Scope, input: NewFiles): Promise<string> =>
  (await addToSources(scope, [input]))[0] as string;
