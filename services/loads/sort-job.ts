// Sorted copies are made when someone first explores a large current version, so that other loads pay nothing for them.

import { SORTED_PREFIX, sortedCopiesOf } from '../../engine/query/sorted-copies';
import { tableKey } from '../../engine/run/store';
import type { Scope } from '../access/scope';
import type { JobHandler } from '../jobs/job';
import type { Db } from '../runtime/runtime';
import { currentVersion, openVersion } from './versions';

/** Of the current version and the one before it, which someone may still be reading. */
export async function sortedCopiesInUse(db: Db, workspaceId: string): Promise<string[]> {
  const current = await currentVersion(db, workspaceId);
  const versions = await db.version.findMany({
    where: { workspaceId, isCleanedUp: false, number: { in: [current?.number ?? 0, current?.baseNumber ?? 0] } },
  });
  return versions.flatMap(({ manifest }) => sortedCopiesOf(JSON.parse(manifest)).map(({ id }) => id));
}

export const sortJob: JobHandler = async ({ workspaceId }, db, runTask, store) => {
  const inUse = await sortedCopiesInUse(db, workspaceId);
  const keys = (await store.list()).map(({ key }) => key);
  await store.remove(keys.filter((key) => key.includes(SORTED_PREFIX) && !inUse.map(tableKey).includes(key)));
  const current = await currentVersion(db, workspaceId);
  if (current) await runTask({ kind: 'sort', version: await openVersion(db, current) });
  return async () => '';
};

/** Once for each version, so that one which cannot be sorted is not tried on every page. */
export async function askForSortedCopies(
  { db, actor: { workspaceId }, jobs }: Scope,
  ids: readonly string[],
): Promise<void> {
  const job = { workspaceId, kind: 'sort', input: JSON.stringify(ids) };
  if (await db.job.count({ where: job })) return;
  await db.job.deleteMany({ where: { workspaceId, kind: 'sort', state: { not: 'running' } } });
  await db.job.create({ data: { ...job, author: '' } });
  jobs.wake();
}
