import { createReadStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import type { Engine } from '../../engine/run/engine';
import type { Session } from '../../engine/run/session';

/** Streams the file that `write` makes, and removes it once that has ended or failed. */
export async function streamWritten(
  engine: Engine,
  write: (session: Session, path: string) => Promise<unknown>,
): Promise<Readable> {
  const path = engine.store.scratchPath();
  const remove = (): Promise<void> => rm(path, { force: true });
  try {
    await engine.read((session) => write(session, path));
  } catch (error) {
    await remove();
    throw error;
  }
  return createReadStream(path).once('close', remove);
}
