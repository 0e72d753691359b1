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
  const ended = { kind: 'erase', state: { notIn: UNFINISHED } };
  const workspaces = await db.workspace.findMany({
    select: { id: true, jobs: { where: ended, select: { id: true }, orderBy: { finishedAt: 'desc' }, take: 1 } },
  });
  const kept: StoredObject[] = [];
  for (const id of folders) {
    const workspace = workspaces.find((one) => one.id === id);
    if (!workspace) {
      await rm(join(root, id), { recursive: true, force: true });
      continue;
    }
    const objects = [...(await objectsIn(root, `${id}/originals`)), ...(await objectsIn(root, `${id}/tables`))];
    const [note, erasure] = [join(root, id, ERASURE_NOTE), workspace.jobs[0]?.id ?? ''];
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
