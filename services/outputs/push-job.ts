import { type Destination, describeDestination, type PushOutcome } from '../../engine/model/destination';
import { Refusal } from '../../engine/model/refusal';
import { presentOf } from '../../engine/query/version';
import { orMissing } from '../access/scope';
import { type JobHandler, UNFINISHED } from '../jobs/job';
import { currentVersion, openVersion } from '../loads/versions';
import type { Db } from '../runtime/runtime';
import { readSecret } from '../secrets';
import { allFilesOf, readSources } from '../sources/read-sources';

interface PushRequest {
  /** The version with which an administrator agreed to replace what the destination has. */
  rebuildsWith?: number;
}

/** A push takes whichever version is current when it starts, so one that still waits serves for this one too. */
export async function queuePush(
  tx: Db,
  workspaceId: string,
  destinationId: string,
  author: string,
  request: PushRequest = {},
): Promise<void> {
  const job = { workspaceId, kind: 'push', subjectId: destinationId };
  const input = JSON.stringify(request);
  if (await tx.job.count({ where: { ...job, input, state: 'queued' } })) return;
  await tx.job.deleteMany({ where: { ...job, state: { notIn: UNFINISHED } } });
  await tx.job.create({ data: { ...job, author, input } });
}

/** Call it in the transaction that makes a version current. */
export async function queueAutomaticPushes(tx: Db, workspaceId: string): Promise<void> {
  for (const { id, document } of await tx.destination.findMany({ where: { workspaceId } }))
    if ((JSON.parse(document) as Destination).isAutomatic) await queuePush(tx, workspaceId, id, 'Automatic');
}

/** Gives a `PushOutcome` as JSON. */
export const pushJob =
  (key: string, allowed: string[]): JobHandler =>
  async ({ workspaceId, subjectId, input }, db, runTask) => {
    const { rebuildsWith }: PushRequest = JSON.parse(input);
    const where = { id: subjectId ?? '' };
    const row = orMissing(await db.destination.findUnique({ where }), 'destination');
    const destination: Destination = JSON.parse(row.document);
    const version = orMissing(await currentVersion(db, workspaceId), 'version');
    if (rebuildsWith !== undefined && rebuildsWith !== version.number)
      throw new Refusal(
        `Version ${version.number} has become current since the rebuild was asked for, so nothing was sent.`,
      );
    const opened = await openVersion(db, version);
    const sources = destination.locksRecords ? await readSources(db, { workspaceId }) : [];
    const { tableIds, locks, ...delivery } = await runTask({
      kind: 'push',
      destination,
      allowed,
      secret: await readSecret(key, row.secret),
      graph: { ...opened, asOf: presentOf([opened]) },
      version: version.number,
      owner: workspaceId,
      isRebuild: rebuildsWith !== undefined,
      lockable: sources
        .flatMap(allFilesOf)
        .map(({ placementId, table, received }) => ({ placementId, table, received })),
    });

    return async (tx) => {
      const now = await tx.destination.findUnique({ where });
      const isSamePlace = now && describeDestination(JSON.parse(now.document)) === describeDestination(destination);
      if (isSamePlace && delivery.holds.length === 0)
        await tx.destination.update({ where, data: { version: version.number, tableIds: JSON.stringify(tableIds) } });
      for (const { placementId: id, received } of locks)
        await tx.batchFile.updateMany({ where: { id }, data: { received: JSON.stringify(received) } });
      return JSON.stringify({ version: version.number, ...delivery } satisfies PushOutcome);
    };
  };
