import { rm, stat } from 'node:fs/promises';
import { layoutSettingsIn } from '../model/layout';
import { LIMITS, tooLarge } from '../model/limits';
import { isRefusal, Refusal } from '../model/refusal';
import type { StagedTable } from '../model/table';
import type { Session } from '../run/session';
import { type FileToStage, kindOf } from './file-kind';
import { gunzip } from './gunzip';
import { stageJson } from './stage-json';
import { stageParquet } from './stage-parquet';
import { stageText } from './stage-text';

async function stageByKind(session: Session, file: FileToStage, isUnpacked = false): Promise<StagedTable> {
  const kind = await kindOf(file);
  if (kind === 'workbook') return (await import('./workbook/stage-workbook')).stageWorkbook(session, file);
  if (kind !== 'gzip') return { text: stageText, json: stageJson, parquet: stageParquet }[kind](session, file);
  if (isUnpacked) throw new Refusal('It is packed twice. Unpack it once, and use that file.');
  const path = session.store.scratchPath();
  try {
    await gunzip(file.path, path);
    return await stageByKind(session, { ...file, path, name: file.name.replace(/\.gz(?:ip)?$/i, '') }, true);
  } finally {
    await rm(path, { force: true });
  }
}

/** Parses a file, once, into a stored table of text. Previews, cards and loads all read that table. */
export async function stageFile(session: Session, file: FileToStage): Promise<StagedTable> {
  if ((await stat(file.path)).size > LIMITS.fileBytes) throw tooLarge(file.name);
  try {
    return { ...(await stageByKind(session, file)), stated: layoutSettingsIn(file.settings) };
  } catch (error) {
    throw isRefusal(error) ? new Refusal(`${file.name} cannot be used. ${error.message}`, error.kind) : error;
  }
}
