import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { copyFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { stageFile } from '../intake/stage';
import { Refusal } from '../model/refusal';
import type { Engine } from '../run/engine';
import { originalKey, Store } from '../run/store';
import { foldersIn, isProjectFolder } from './entries';
import type { Reader } from './read-batches';
import { type ProjectFolder, readProjectFolder } from './read-project';
import { unzip } from './zip';

export interface UnpackTask {
  kind: 'unpack';
  /** Of a zip file. */
  path: string;
  /** The root of a store of its own, so that a folder that is not applied leaves nothing in the workspace's. */
  storeRoot: string;
}

/** Reads a zipped project folder, and keeps its files as uploads are kept. */
export async function unpackProject(own: Engine, { path: zip, storeRoot }: UnpackTask): Promise<ProjectFolder> {
  const store = new Store({ root: storeRoot, durable: true });
  const engine = own.over(store);
  const unpacked = store.scratchPath();
  await unzip(zip, unpacked);
  // Zipping a folder puts the folder itself in.
  const root = [unpacked, ...(await foldersIn(unpacked)).map((name) => join(unpacked, name))].find(isProjectFolder);
  if (!root) throw new Refusal('That is no project folder: it has no ontology.json.');
  const stage: Reader['stage'] = async (session, path, name, settings) => {
    const stats = await stat(path).catch(() => undefined);
    if (!stats?.isFile()) throw new Refusal(`The folder has no file for ${name}.`);
    const digest = createHash('sha256');
    for await (const chunk of createReadStream(path)) digest.update(chunk);
    const [hash, copy] = [digest.digest('hex'), store.scratchPath()];
    const staged = await stageFile(session, { path, name, identity: hash, settings });
    await copyFile(path, copy);
    await store.keep(copy, originalKey(hash));
    return { staged, hash, bytes: stats.size };
  };
  return readProjectFolder({ engine, root, stage }, true);
}
