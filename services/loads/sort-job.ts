// Sorted copies are made when someone first explores a large current version, so that other loads pay nothing for them.

import { readdir, rm } from 'node:fs/promises';
import { parse } from 'node:path';
import type { Manifest } from '../../engine/model/version';
import { SORTED_PREFIX, sortedCopiesOf } from '../../engine/query/sorted-copies';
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
  for (const { name } of (await readdir(store.tablesFolder)).map(parse))
    if (name.startsWith(SORTED_PREFIX) && !inUse.includes(name)) await rm(store.tablePath(name), { force: true });
  const current = await currentVersion(db, workspaceId);
  if (current) await runTask({ kind: 'sort', version: await openVersion(db, current) });
  return async () => '';
};

/** Once for each version, so that one which cannot be sorted is not tried on every page. */
export async function askForSortedCopies(
  { db, actor: { workspaceId }, engine, jobs }: Scope,
  manifest: Manifest,
): Promise<void> {
  const ids = sortedCopiesOf(manifest).map(({ id }) => id);
  const job = { workspaceId, kind: 'sort', input: JSON.stringify(ids) };
  if (ids.every((id) => engine.store.hasTable(id)) || (await db.job.count({ where: job }))) return;
  await db.job.deleteMany({ where: { workspaceId, kind: 'sort', state: { not: 'running' } } });
  await db.job.create({ data: { ...job, author: '' } });
  jobs.wake();
}
