import { mkdtempSync, rmSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { constants, tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import type { FileToStage } from '../engine/intake/file-kind';
import { stageFile } from '../engine/intake/stage';
import { Refusal } from '../engine/model/refusal';
import type { SourceSettings } from '../engine/model/source';
import type { StagedTable } from '../engine/model/table';
import { Engine } from '../engine/run/engine';
import { Store } from '../engine/run/store';

/** A new folder that is removed when the process ends, however it ends. */
export function temporaryFolder(prefix: string): string {
  const folder = mkdtempSync(prefix);
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  for (const signal of ['SIGINT', 'SIGTERM'] as const)
    process.once(signal, () => process.exit(128 + constants.signals[signal]));
  return folder;
}

export const openScratchEngine = (): Promise<Engine> =>
  Engine.open(new Store({ root: temporaryFolder(join(tmpdir(), 'mapwright-')), durable: false }));

export async function localFile(file: string, settings: SourceSettings, name = basename(file)): Promise<FileToStage> {
  const path = resolve(file);
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile()) throw new Refusal(`There is no file ${file}.`, 'missing');
  return { path, name, identity: path, settings };
}

export const stageLocalFile = (engine: Engine, file: string, settings: SourceSettings = {}): Promise<StagedTable> =>
  engine.write(async (session) => stageFile(session, await localFile(file, settings)));
