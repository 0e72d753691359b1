import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { open, rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';

export async function sync(path: string, flags: string): Promise<void> {
  const handle = await open(path, flags);
  try {
    await handle.sync();
  } finally {
    await handle.close();
  }
}

export interface StoreOptions {
  root: string;
  /** False for a store that is thrown away afterwards, which need not survive a power cut. */
  durable: boolean;
  /** A folder on the same disk for unfinished files. A process that may be killed gets its own. */
  scratch?: string;
}

/** Immutable files, each named by a hash of what it was made from. A file is either whole or not there. */
export class Store {
  constructor(readonly options: StoreOptions) {
    for (const folder of [this.tablesFolder, this.originalsFolder, this.scratchFolder])
      mkdirSync(folder, { recursive: true });
  }

  get tablesFolder(): string {
    return join(this.options.root, 'tables');
  }

  get originalsFolder(): string {
    return join(this.options.root, 'originals');
  }

  get scratchFolder(): string {
    return this.options.scratch ?? join(this.options.root, 'scratch');
  }

  scratchPath(): string {
    return join(this.scratchFolder, randomUUID());
  }

  tablePath(id: string): string {
    return join(this.tablesFolder, `${id}.parquet`);
  }

  originalPath(hash: string): string {
    return join(this.originalsFolder, hash);
  }

  hasTable(id: string): boolean {
    return existsSync(this.tablePath(id));
  }

  /** Moves a finished scratch file to its place, and has it on disk before anything can name it. */
  async keep(scratchPath: string, path: string): Promise<void> {
    if (this.options.durable) await sync(scratchPath, 'r+');
    await rename(scratchPath, path);
    // Windows cannot sync a folder.
    if (this.options.durable && process.platform !== 'win32') await sync(dirname(path), 'r');
  }
}
