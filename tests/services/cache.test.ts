import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { entriesIn } from '~/engine/folder/zip';
import { trimCache } from '~/services/storage/cache';
import { testFolders } from '../support/engine';
import { testWorkspaces } from '../support/workspace';

const workspace = await testWorkspaces();
const folder = testFolders();

test('among a thousand workspaces, the cache drops a deleted one, and another’s files once for each erasure', async () => {
  const { db } = (await workspace()).scope;
  const ids = Array.from({ length: 1_100 }, () => randomUUID());
  await db.workspace.createMany({ data: ids.map((id) => ({ id, name: id })) });
  const [erased, untouched, deleted] = [ids[0], ids[1], 'deleted'].map((id) => `${id}/tables/a.parquet`);
  const originals = Object.fromEntries(ids.slice(0, 2).map((id) => [`${id}/originals/a`, 'a']));
  const root = folder({ ...originals, [erased]: 'a', [untouched]: 'b', [deleted]: 'c' });
  const trimmed = async () => {
    await trimCache(db, root, 1e6);
    return [...(await entriesIn(root)).keys()].filter((key) => key.endsWith('.parquet')).sort();
  };
  for (const time of [1, 2]) {
    await db.job.create({
      data: {
        workspaceId: ids[0],
        kind: 'erase',
        state: 'done',
        input: '{}',
        author: 'Admin',
        finishedAt: new Date(time),
      },
    });
    expect(await trimmed()).toEqual([untouched]);
    await writeFile(join(root, erased), 'a');
    expect(await trimmed()).toEqual([erased, untouched].sort());
  }
});
