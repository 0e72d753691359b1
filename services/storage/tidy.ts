import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Store } from '../../engine/run/store';
import type { Db } from '../runtime/runtime';
import { unnamedFiles } from './named-files';

/** Long enough for a draft that holds an upload to be saved. */
const GRACE_MS = 7 * 86_400_000;

export async function removeUnnamedFiles(db: Db, workspaceId: string, store: Store): Promise<void> {
  await store.remove((await unnamedFiles(db, workspaceId, store)).map(({ key }) => key));
}

/** Removes unfinished files, and uploads that no source or conversation has. Run it before this process does any work. */
export async function tidyStores(
  db: Db,
  root: string,
  storeOf: (workspaceId: string) => Store,
  isAlone: boolean,
): Promise<void> {
  for (const name of existsSync(root) ? await readdir(root) : [])
    await rm(join(root, name, 'scratch'), { recursive: true, force: true });
  const where = {
    placements: { none: {} },
    attachments: { none: {} },
    createdAt: { lt: new Date(Date.now() - GRACE_MS) },
  };
  for (const { workspaceId } of await db.file.groupBy({ by: ['workspaceId'], where })) {
    await db.file.deleteMany({ where: { ...where, workspaceId } });
    // Others' work may be under way, so there the bytes are left to a clean-up.
    if (isAlone) await removeUnnamedFiles(db, workspaceId, storeOf(workspaceId));
  }
}
