import { z } from 'zod';
import { distinct } from '../../engine/model/collections';
import { LIMITS } from '../../engine/model/limits';
import { type Page, windowOfPage } from '../../engine/model/paging';
import { Refusal } from '../../engine/model/refusal';
import type { RecordFilter } from '../../engine/model/table';
import { formatCount, listed } from '../../engine/model/wording';
import { countLocked, type RecordRow, readRecordRows } from '../../engine/query/records';
import { audit, requireAdmin, requireGrant, type Scope } from '../access/scope';
import { type JobRun, type JobState, runOf } from '../jobs/job';
import { type PlacedFile, readPlacement } from '../sources/read-sources';
import { preparationFor } from './preparers';
import type { RecordsOutcome, RecordsRequest } from './records-job';

export const lockSchema = z.object({
  placementId: z.string(),
  rows: z
    .array(
      z
        .int()
        .min(1)
        .max(2 ** 31 - 1),
    )
    .max(LIMITS.lockedRows),
  isLocked: z.boolean(),
});

export interface RecordsRun extends JobRun<RecordsOutcome> {
  action: RecordsRequest['action'];
}

export interface FileRecords extends Page<RecordRow> {
  source: { id: string; name: string };
  file: PlacedFile;
  /** By hand or by a destination. */
  locked: number;
  importer?: string;
  transformer?: string;
  /** The latest job on this file. */
  run?: RecordsRun;
}

export async function getRecords(
  scope: Scope,
  placementId: string,
  filter: RecordFilter,
  page: number,
): Promise<FileRecords> {
  requireGrant(scope, 'data', 'read');
  const { workspaceId } = scope.actor;
  // The job first: if it shows as ended, the file that is read after it has its result.
  const job = await scope.db.job.findFirst({ where: { workspaceId, kind: 'records', subjectId: placementId } });
  const { source, file } = await readPlacement(scope.db, workspaceId, placementId);
  const { importer, transformer } = await preparationFor(scope.db, workspaceId, file.preparedWith);
  return {
    ...(await scope.engine.read(async (session) => ({
      ...(await readRecordRows(session, file, filter, windowOfPage(page))),
      locked: await countLocked(session, file),
    }))),
    source: { id: source.id, name: source.name },
    file,
    importer: importer?.name,
    transformer: transformer?.name,
    run: job ? { ...runOf<RecordsOutcome>(job), action: (JSON.parse(job.input) as RecordsRequest).action } : undefined,
  };
}

/** A locked record keeps its prepared values when the file is reprocessed. */
export async function lockRecords(
  scope: Scope,
  { placementId, rows, isLocked }: z.infer<typeof lockSchema>,
): Promise<void> {
  requireGrant(scope, 'data', 'write');
  const { actor } = scope;
  await scope.db.$transaction(async (tx) => {
    const { name, table, lockedRows } = (await readPlacement(tx, actor.workspaceId, placementId)).file;
    const outside = rows.find((row) => row <= table.layout.headerRow || row > table.lastRow);
    if (outside !== undefined) throw new Refusal(`${name} has no record in row ${outside}.`);
    const chosen = new Set(rows);
    const next = isLocked ? distinct([...lockedRows, ...rows]) : lockedRows.filter((row) => !chosen.has(row));
    if (next.length > LIMITS.lockedRows)
      throw new Refusal(`A file can have at most ${formatCount(LIMITS.lockedRows)} locked records.`);
    await tx.batchFile.update({
      where: { id: placementId },
      data: { lockedRows: JSON.stringify(next.sort((a, b) => a - b)) },
    });
    await audit(tx, actor, isLocked ? 'source.lock' : 'source.unlock', `${name}, rows ${listed(rows.map(String))}`);
  });
}

/** Lifts the locks that destinations have put on a file, until the next push. */
export async function releaseReceived(scope: Scope, placementId: string): Promise<void> {
  requireAdmin(scope);
  await scope.db.$transaction(async (tx) => {
    const { name } = (await readPlacement(tx, scope.actor.workspaceId, placementId)).file;
    await tx.batchFile.update({ where: { id: placementId }, data: { received: null } });
    await audit(tx, scope.actor, 'source.unlock', `${name}, all that destinations received`);
  });
}

/** By file, for the jobs that have not ended well. Ask before reading the files, so that an ended job's result is there. */
export async function recordsJobStates({ db, actor }: Scope): Promise<Map<string | null, JobState>> {
  const jobs = await db.job.findMany({
    where: { workspaceId: actor.workspaceId, kind: 'records', state: { not: 'done' } },
  });
  return new Map(jobs.map(({ subjectId, state }) => [subjectId, state as JobState]));
}
