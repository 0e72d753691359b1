import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { open, rm } from 'node:fs/promises';
import { finished } from 'node:stream/promises';
import type { LayoutSettings } from '../../engine/model/layout';
import { LIMITS, tooLarge } from '../../engine/model/limits';
import { Refusal } from '../../engine/model/refusal';
import { originalKey } from '../../engine/run/store';
import { can, requireGrant, type Scope } from '../access/scope';
import type { JobHandler } from '../jobs/job';
import { runJob } from '../jobs/run-job';
import { ownUpload, type StoredFile } from './files';

const LONGEST_NAME = 255;

export interface Received {
  /** Absent for bytes that the store has already. */
  path?: string;
  layout?: LayoutSettings;
  name: string;
  hash: string;
  bytes: number;
  uploaderId: string;
}

export interface Upload {
  name: string;
  body: AsyncIterable<Uint8Array>;
  /** What the sender says, so that a file past the limit is refused before it is sent. */
  statedBytes?: number;
}

export const stageJob: JobHandler = async ({ workspaceId, input }, _db, runTask, store) => {
  const { path, layout = {}, ...file }: Received = JSON.parse(input);
  const original = path === undefined ? await store.borrow(originalKey(file.hash)) : { path, release: undefined };
  const table = await runTask({
    kind: 'stage',
    file: { path: original.path, name: file.name, identity: file.hash, settings: layout },
  }).finally(original.release);
  if (path) await store.keep(path, originalKey(file.hash));
  return async (tx) => (await tx.file.create({ data: { workspaceId, ...file, table: JSON.stringify(table) } })).id;
};

export async function writeToDisk({ name, body }: Upload, path: string): Promise<Pick<Received, 'hash' | 'bytes'>> {
  const hash = createHash('sha256');
  let bytes = 0;
  // Opened first, or a sender that breaks off at once would have the file appear after its removal.
  const file = (await open(path, 'w')).createWriteStream();
  const written = finished(file).then(
    () => undefined,
    (error: Error) => error,
  );
  try {
    for await (const chunk of body) {
      bytes += chunk.length;
      if (bytes > LIMITS.fileBytes) throw tooLarge(name);
      hash.update(chunk);
      // When the disk is full the rest is still read, or the sender would see a broken connection and not the reason.
      if (!file.errored && !file.write(chunk)) await once(file, 'drain').catch(() => {});
    }
  } finally {
    file.end();
  }
  const failure = await written;
  if (failure) throw failure;
  return { hash: hash.digest('hex'), bytes };
}

/** Whoever may edit mappings may bring a sample; adding it to a source is checked there. */
export function requireUploading(scope: Scope): void {
  if (!can(scope, 'sources', 'write')) requireGrant(scope, 'data', 'write');
}

/** Streams a file to disk and has a worker parse it. A file that cannot be read is refused, and nothing is kept. */
export async function receiveFile(scope: Scope, upload: Upload): Promise<StoredFile> {
  requireUploading(scope);
  const { db, actor, engine } = scope;
  const name = upload.name.replace(/\p{Cc}/gu, '').trim();
  if (!name || name.length > LONGEST_NAME)
    throw new Refusal(`A file needs a name of at most ${LONGEST_NAME} characters.`);
  if ((upload.statedBytes ?? 0) > LIMITS.fileBytes) throw tooLarge(name);

  const path = engine.store.scratchPath();
  try {
    const received: Received = {
      path,
      name,
      uploaderId: actor.userId,
      ...(await writeToDisk({ ...upload, name }, path)),
    };
    return await ownUpload(db, actor, await runJob(scope, 'stage', received));
  } finally {
    await rm(path, { force: true });
  }
}
