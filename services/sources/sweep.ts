import { rm } from 'node:fs/promises';
import type { Store } from '../../engine/run/store';
import type { Db } from '../runtime/runtime';
import { storedFile } from './files';

/** Long enough for a draft that holds an upload to be saved. */
const GRACE_MS = 7 * 86_400_000;

/** Removes uploads that no source or conversation has. Run it only while no upload can be under way. */
export async function sweepUnusedFiles(db: Db, store: Store): Promise<void> {
  const where = {
    placements: { none: {} },
    attachments: { none: {} },
    createdAt: { lt: new Date(Date.now() - GRACE_MS) },
  };
  const unused = (await db.file.findMany({ where })).map(storedFile);
  if (unused.length === 0) return;
  await db.file.deleteMany({ where });
  const kept = new Set((await db.file.findMany({ select: { hash: true } })).map(({ hash }) => hash));
  for (const { hash, table } of unused.filter((file) => !kept.has(file.hash))) {
    await rm(store.originalPath(hash), { force: true });
    await rm(store.tablePath(table.id), { force: true });
  }
}
