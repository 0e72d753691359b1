import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync, mkdirSync } from 'node:fs';
import { link, open, readdir, rename, rm, stat, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { sideBySide } from '../model/side-by-side';
import type { Bucket, StoredObject } from './bucket';

export async function sync(path: string, flags: string): Promise<void> {
  const handle = await open(path, flags);
  try {
    await handle.sync();
  } finally {
    await handle.close();
  }
}

const AT_ONCE = 16;

export interface StoreOptions {
  root: string;
  /** False for a store that is thrown away afterwards, which need not survive a power cut. */
  durable: boolean;
  /** A folder on the same disk for unfinished files. A process that may be killed gets its own. */
  scratch?: string;
  /** `s3://…`, where the files are if `root` is only a cache of them. */
  bucket?: string;
}

export const tableKey = (id: string): string => `tables/${id}.parquet`;
export const originalKey = (hash: string): string => `originals/${hash}`;

export async function objectsIn(root: string, folder: string): Promise<StoredObject[]> {
  const keys = (await readdir(join(root, folder))).map((name) => `${folder}/${name}`);
  const found = await Promise.all(
    keys.map((key) =>
      stat(join(root, key)).then(
        ({ size, mtimeMs }) => ({ key, bytes: size, modifiedAt: mtimeMs }),
        () => undefined,
      ),
    ),
  );
  return found.filter((object) => object !== undefined);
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

  async has(key: string): Promise<boolean> {
    // Not the cache's word, since another process may have removed it from the bucket.
    return (await this.bucket())?.has(key) ?? existsSync(join(this.options.root, key));
  }

  async list(): Promise<StoredObject[]> {
    const { root } = this.options;
    return (
      (await this.bucket())?.list() ?? [...(await objectsIn(root, 'originals')), ...(await objectsIn(root, 'tables'))]
    );
  }

  async read(key: string): Promise<Readable> {
    return (await this.bucket())?.read(key) ?? createReadStream(join(this.options.root, key));
  }

  /** A path to read it at, until `release`. With a bucket that is a link, so the cache may drop its own meanwhile. */
  async borrow(key: string): Promise<{ path: string; release(): Promise<void> }> {
    const [cached, bucket] = [join(this.options.root, key), await this.bucket()];
    if (!bucket) return { path: cached, release: async () => {} };
    const path = this.scratchPath();
    const release = (): Promise<void> => rm(path, { force: true });
    try {
      if (
        await link(cached, path).then(
          () => true,
          () => false,
        )
      )
        await utimes(path, new Date(), new Date());
      else {
        await pipeline(await bucket.read(key), createWriteStream(path));
        await sync(path, 'r+');
        // Someone else may have fetched it at the same time.
        await link(path, cached).catch(() => {});
      }
    } catch (error) {
      await release();
      throw error;
    }
    return { path, release };
  }

  /** Moves a finished scratch file to its place, and has it on disk, or in the bucket, before anything can name it. */
  async keep(scratchPath: string, key: string): Promise<void> {
    const path = join(this.options.root, key);
    await (await this.bucket())?.write(key, scratchPath);
    if (this.options.durable) await sync(scratchPath, 'r+');
    if (!this.options.bucket && existsSync(path)) {
      // A query may be reading it, and the same rows need not be the same bytes. Clean-ups spare what is fresh.
      await utimes(path, new Date(), new Date());
      await rm(scratchPath);
    } else await rename(scratchPath, path);
    // Windows cannot sync a folder.
    if (this.options.durable && process.platform !== 'win32') await sync(dirname(path), 'r');
  }

  async remove(keys: readonly string[]): Promise<void> {
    await (await this.bucket())?.remove(keys);
    await Promise.all(keys.map((key) => rm(join(this.options.root, key), { force: true })));
  }

  /** Only while nothing else writes to it. */
  async abortWrites(): Promise<void> {
    await (await this.bucket())?.abortWrites();
  }

  private async bucket(): Promise<Bucket | undefined> {
    const { bucket } = this.options;
    return bucket === undefined ? undefined : new (await import('./bucket')).Bucket(bucket);
  }
}

/** Those of the tables that the store has. */
export async function storedAmong(store: Store, ids: readonly string[]): Promise<string[]> {
  const isThere = await sideBySide(ids, AT_ONCE, (id) => store.has(tableKey(id)));
  return ids.filter((_, index) => isThere[index]);
}
