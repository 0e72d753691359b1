// A server's workspace as a project folder, and back.

import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import {
  dataFilesIn,
  entriesOf,
  filesIn,
  foldersIn,
  refuseFileAt,
  requireProjectFolder,
} from '../../engine/folder/entries';
import type { Entries } from '../../engine/folder/zip';
import { entriesIn, unzip, zipped } from '../../engine/folder/zip';
import { BATCHES_FILE, schemaFiles } from '../../engine/model/folder';
import { Refusal } from '../../engine/model/refusal';
import { counted } from '../../engine/model/wording';
import type { ProjectImport } from '../../services/project/import-project';
import { printJson, printLines } from '../print';
import { Remote } from '../remote';
import { temporaryFolder } from '../scratch-engine';

const DOCUMENT_FOLDERS = ['mappings', 'importers', 'transformers'];
const PROJECT_PATH = /^(?:(?:ontology|project|rules)\.json$|(?:mappings|importers|transformers|sources)[/\\])/;

export async function exportCommand(
  root: string,
  options: { url: string; withData?: boolean; overwrite?: boolean },
): Promise<void> {
  const remote = new Remote(options.url);
  if (!options.overwrite && (await entriesOf(root)).length)
    throw new Refusal(`${root} is not empty. With --overwrite, its documents are replaced by the workspace’s.`);
  for (const source of options.withData ? await foldersIn(join(root, 'sources')) : []) {
    const [loose] = await dataFilesIn(join(root, 'sources', source));
    if (loose)
      throw new Refusal(
        `${join(root, 'sources', source, loose)} would be loaded beside the workspace’s own copy. Export the data to a new folder.`,
      );
  }
  refuseFileAt(root);
  await mkdir(root, { recursive: true });
  const pending = temporaryFolder(join(root, '.pending-'));
  const [zip, fresh] = [join(pending, 'project.zip'), join(pending, 'project')];
  await remote.download('project', { withData: options.withData === true }, zip);
  await unzip(zip, fresh);
  const entries = await entriesIn(fresh);
  // Before anything is removed, so that a refusal leaves the folder as it was.
  for (const folder of new Set([...DOCUMENT_FOLDERS, 'sources', ...[...entries.keys()].map(dirname)]))
    refuseFileAt(join(root, folder));
  // What the workspace no longer has must not come back with the next import.
  const replaced = [
    ...DOCUMENT_FOLDERS,
    ...[...entries.keys()].filter((path) => basename(path) === BATCHES_FILE).map(dirname),
  ];
  for (const folder of replaced)
    for (const name of await filesIn(join(root, folder)))
      if (/\.(?:json|rules|js)$/.test(name) || !DOCUMENT_FOLDERS.includes(folder)) await rm(join(root, folder, name));
  for (const path of entries.keys()) {
    await mkdir(dirname(join(root, path)), { recursive: true });
    await rename(join(fresh, path), join(root, path));
  }
  console.error(`${counted(entries.size, 'file')} → ${root}`);
}

export async function importCommand(
  root: string,
  options: { url: string; apply?: boolean | string; json?: boolean },
): Promise<void> {
  const remote = new Remote(options.url);
  requireProjectFolder(root);
  const entries: Entries = new Map([...(await entriesIn(root))].filter(([path]) => PROJECT_PATH.test(path)));
  const send = (digest?: string): Promise<ProjectImport> => remote.sendFile('project', zipped(entries), { digest });
  let result = await send(typeof options.apply === 'string' ? options.apply : undefined);
  if (options.apply === true && result.changes.length) result = await send(result.digest);
  const { changes, digest, isApplied } = result;
  if (options.json) printJson(result);
  else if (changes.length)
    printLines(
      changes.flatMap(({ action, subject, details }) => [
        `${action}: ${subject}`,
        ...details.map((detail) => `  ${detail}`),
      ]),
    );
  if (changes.length === 0) console.error('The workspace is as the folder says.');
  else
    console.error(
      isApplied
        ? 'Applied. The next load will use it.'
        : `Nothing was changed. To apply just this, add --apply ${digest}`,
    );
}

export async function schemasCommand(root: string): Promise<void> {
  await mkdir(join(root, 'schemas'), { recursive: true });
  for (const [path, text] of schemaFiles()) await writeFile(join(root, path), text);
  console.error(`JSON Schemas → ${join(root, 'schemas')}`);
}
