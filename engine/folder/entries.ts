// What a folder on disk has in it.
import { existsSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { compareText } from '../model/collections';
import { BATCHES_FOLDER, SOURCE_FILE } from '../model/folder';
import { Refusal } from '../model/refusal';

/** Hidden files, and what Office, macOS and Windows leave beside a file. */
const LITTER = /^\.|^~\$|^(?:thumbs\.db|desktop\.ini|__MACOSX)$/i;

const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

export function refuseFileAt(folder: string): void {
  if (existsSync(folder) && !isFolder(folder)) throw new Refusal(`${folder} is a file, where a folder is expected.`);
}

export async function entriesOf(folder: string): Promise<string[]> {
  refuseFileAt(folder);
  const names = existsSync(folder) ? await readdir(folder) : [];
  return names.filter((name) => !LITTER.test(name)).sort(compareText);
}

export const foldersIn = async (folder: string): Promise<string[]> =>
  (await entriesOf(folder)).filter((name) => isFolder(join(folder, name)));

export const filesIn = async (folder: string): Promise<string[]> =>
  (await entriesOf(folder)).filter((name) => !isFolder(join(folder, name)));

/** What a source's folder has besides its settings and its listed batches. */
export const dataFilesIn = async (sourceFolder: string): Promise<string[]> =>
  (await entriesOf(sourceFolder)).filter((name) => name !== SOURCE_FILE && name !== BATCHES_FOLDER);

export const isProjectFolder = (root: string): boolean => existsSync(join(root, 'ontology.json'));

export function requireProjectFolder(root: string): void {
  if (!isProjectFolder(root)) throw new Refusal(`${root} is no project folder: it has no ontology.json.`, 'missing');
}
