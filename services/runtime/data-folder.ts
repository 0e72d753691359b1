import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createClient } from '@libsql/client';
import { Refusal } from '../../engine/model/refusal';

export const DATABASE_FILE = 'mapwright.db';
export const SECRET_FILE = 'secret';
export const STORE_FOLDER = 'store';
/** Takes the place of `store` where the files are in a bucket. */
export const CACHE_FOLDER = 'cache';
/** In either, beside the workspaces' folders. */
export const SHARED_FOLDER = 'shared';

/**
 * Takes the folder for this process alone, since two processes on one SQLite file lose writes. Gives the function that
 * releases it. The lock is SQLite's, on an empty database, so the system lifts it the moment the process ends.
 */
export async function claimDataFolder(folder: string): Promise<() => Promise<void>> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const client = createClient({ url: pathToFileURL(join(folder, 'lock')).href });
  try {
    // With no journal, it needs no room on the disk.
    await client.execute('PRAGMA journal_mode = OFF');
    await client.execute('BEGIN EXCLUSIVE');
  } catch (error) {
    client.close();
    throw (error as { code?: string }).code === 'SQLITE_BUSY'
      ? new Refusal(`Another Mapwright server is using ${folder}. Stop it, or choose another folder with --data.`)
      : error;
  }
  return () => client.executeMultiple('ROLLBACK').finally(() => client.close());
}

/** Signs sessions and encrypts stored keys. It is made on first use. */
export async function secretIn(folder: string): Promise<string> {
  const path = join(folder, SECRET_FILE);
  if (!existsSync(path)) {
    await writeFile(`${path}.new`, randomBytes(32).toString('hex'), { mode: 0o600, flush: true });
    await rename(`${path}.new`, path);
  }
  return readFile(path, 'utf8');
}

export function requireDataFolder(folder: string): void {
  if (!existsSync(join(folder, DATABASE_FILE)))
    throw new Refusal(`${folder} is no data folder. Name one with --data.`, 'missing');
}
