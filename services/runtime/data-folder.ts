import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import lockfile from 'proper-lockfile';
import { Refusal } from '../../engine/model/refusal';

const STALE_LOCK_MS = 10_000;

export interface DataFolder {
  /** Signs sessions and encrypts stored keys. */
  secret: string;
  release(): Promise<void>;
}

/** Takes the folder for this process alone: two processes on one SQLite file lose writes. */
export async function claimDataFolder(folder: string): Promise<DataFolder> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // The retries outlast the lock that a killed server leaves behind.
  const retries = { retries: STALE_LOCK_MS / 1000 + 2, factor: 1, minTimeout: 1000 };
  const release = await lockfile
    .lock(folder, { lockfilePath: join(folder, 'lock'), stale: STALE_LOCK_MS, retries })
    .catch((error) => {
      throw error.code === 'ELOCKED'
        ? new Refusal(`Another Mapwright server is using ${folder}. Stop it, or choose another folder with --data.`)
        : error;
    });
  const secretPath = join(folder, 'secret');
  if (!existsSync(secretPath))
    await writeFile(secretPath, randomBytes(32).toString('hex'), { mode: 0o600, flush: true });
  return { secret: await readFile(secretPath, 'utf8'), release };
}
