import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm, statfs, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const BYTES = 4_000_000;

/** Holds some of the disk back, and gives it up when the rest is full, so that a job can still record why it stopped. */
export async function tendReserve(dataFolder: string): Promise<void> {
  const path = join(dataFolder, 'reserve');
  const { bavail, bsize } = await statfs(dataFolder);
  if (bavail * bsize < BYTES / 4) await rm(path, { force: true });
  // Random, since a file system may store zeros in no space.
  else if (bavail * bsize > BYTES * 3 && !existsSync(path)) await writeFile(path, randomBytes(BYTES));
}
