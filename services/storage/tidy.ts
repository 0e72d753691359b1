import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Store } from '../../engine/run/store';
import type { Db } from '../runtime/runtime';
import { namedFiles, unnamedPaths } from './named-files';

/** Long enough for a draft that holds an upload to be saved. */
const GRACE_MS = 7 * 86_400_000;

export async function removeUnnamedFiles(db: Db, workspaceId: string, store: Store): Promise<void> {
  for (const path of await unnamedPaths(store, await namedFiles(db, workspaceId))) await rm(path, { force: true });
}

/** Removes unfinished files, and uploads that no source or conversation has. Run it only while no work is under way. */
export async function tidyStores(db: Db, root: string, storeOf: (workspaceId: string) => Store): Promise<void> {
  for (const name of existsSync(root) ? await readdir(root) : [])
    await rm(join(root, name, 'scratch'), { recursive: true, force: true });
  const where = {
    placements: { none: {} },
    attachments: { none: {} },
    createdAt: { lt: new Date(Date.now() - GRACE_MS) },
  };
  for (const { workspaceId } of await db.file.groupBy({ by: ['workspaceId'], where })) {
    await db.file.deleteMany({ where: { ...where, workspaceId } });
    await removeUnnamedFiles(db, workspaceId, storeOf(workspaceId));
  }
}
