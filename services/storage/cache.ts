// This process's copies of the bucket's files: a folder for each workspace, under one root.

import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { sum } from '../../engine/model/collections';
import type { StoredObject } from '../../engine/run/bucket';
import { objectsIn } from '../../engine/run/store';
import { UNFINISHED } from '../jobs/job';
import { SHARED_FOLDER } from '../runtime/data-folder';
import type { Db } from '../runtime/runtime';

/** Holds the id of the last erasure that the folder has been emptied for. */
const ERASURE_NOTE = 'erasure';

/** Drops what an erasure or a deletion elsewhere has outdated, and then the least recently used past the limit. */
export async function trimCache(db: Db, root: string, limitBytes: number): Promise<void> {
  const folders = (await readdir(root)).filter((name) => name !== SHARED_FOLDER);
  const workspaceIds = new Set((await db.workspace.findMany({ select: { id: true } })).map(({ id }) => id));
  // Not a relation of the workspaces, which would bind a parameter for each.
  const erasures = await db.job.findMany({
    where: { kind: 'erase', state: { notIn: UNFINISHED } },
    select: { id: true, workspaceId: true },
    orderBy: { finishedAt: 'asc' },
  });
  const lastErasures = new Map(erasures.map(({ id, workspaceId }) => [workspaceId, id]));
  const kept: StoredObject[] = [];
  for (const id of folders) {
    if (!workspaceIds.has(id)) {
      await rm(join(root, id), { recursive: true, force: true });
      continue;
    }
    const objects = [...(await objectsIn(root, `${id}/originals`)), ...(await objectsIn(root, `${id}/tables`))];
    const [note, erasure] = [join(root, id, ERASURE_NOTE), lastErasures.get(id) ?? ''];
    if (erasure === (await readFile(note, 'utf8').catch(() => ''))) kept.push(...objects);
    else {
      for (const { key } of objects) await rm(join(root, key), { force: true });
      await writeFile(note, erasure);
    }
  }
  let excess = sum(kept.map(({ bytes }) => bytes)) - limitBytes;
  for (const { key, bytes } of kept.sort((a, b) => a.modifiedAt - b.modifiedAt)) {
    if (excess <= 0) break;
    await rm(join(root, key), { force: true });
    excess -= bytes;
  }
}
