import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { prepareTable } from '../intake/prepare';
import { BATCHES_FOLDER, FOLDER_SCHEMAS, type FolderDocument, SCRIPT_FOLDERS, SOURCE_FILE } from '../model/folder';
import type { Preparation } from '../model/importer';
import { LIMITS } from '../model/limits';
import { named } from '../model/ontology';
import { PREPARER_KINDS, type Preparer, type PreparerKind } from '../model/preparer';
import { Refusal } from '../model/refusal';
import type { SourceSettings } from '../model/source';
import { type Source, snapshotTimeInName } from '../model/source';
import { didYouMean, quoted } from '../model/wording';
import { dataFilesIn, filesIn } from './entries';
import { type DeletedMapping, type FolderFile, type Reader, readBatches } from './read-batches';
import { readOrRefuse } from './read-document';

const UNDATED = '1970-01-01T00:00:00.000Z';

export interface FolderSource extends Source {
  /** Excluded ones too. Those that are listed come first. */
  files: FolderFile[];
  deleted: DeletedMapping[];
}

function snapshotTimes(source: string, fileNames: readonly string[]): string[] {
  const times = fileNames.map(snapshotTimeInName);
  if (times.includes(null))
    throw new Refusal(`${fileNames[times.indexOf(null)]} starts with a date that does not exist.`);
  if (times.includes(undefined) && times.some(Boolean)) {
    const undated = fileNames[times.indexOf(undefined)];
    throw new Refusal(
      `The source ${quoted(source)} mixes dated and undated file names. Start ${undated} with its date, as YYYY-MM-DD.`,
    );
  }
  return times.map((time) => time ?? UNDATED);
}

export async function readPreparers(
  root: string,
  described: FolderDocument<'project'>['preparers'] = [],
): Promise<Preparer[]> {
  const preparers: Preparer[] = [];
  for (const kind of PREPARER_KINDS) {
    const { folder, extension } = SCRIPT_FOLDERS[kind];
    for (const fileName of (await filesIn(join(root, folder))).filter((name) => name.endsWith(extension))) {
      const path = join(root, folder, fileName);
      if ((await stat(path)).size > LIMITS.scriptLength)
        throw new Refusal(`${folder}/${fileName} is larger than ${LIMITS.scriptLength / 1000} kB.`, 'too_large');
      const known = described.find((one) => one.kind === kind && (one.file ?? one.name + extension) === fileName);
      const { name = fileName.slice(0, -extension.length), description = '', entity } = known ?? {};
      preparers.push({ kind, name, description, entity, text: iconv.decode(await readFile(path), 'utf-8') });
    }
  }
  return preparers;
}

function preparationOf(preparers: readonly Preparer[], { importer, transformer }: SourceSettings): Preparation {
  const textOf = (kind: PreparerKind, name: string): string => {
    const known = preparers.filter((one) => one.kind === kind);
    const { folder, extension } = SCRIPT_FOLDERS[kind];
    const found = named(known, name);
    if (found) return found.text;
    throw new Refusal(
      `There is no ${folder}/${name}${extension}.${didYouMean(
        name + extension,
        known.map((one) => one.name + extension),
      )}`,
      'missing',
    );
  };
  return {
    importer: importer ? { name: importer, rules: textOf('importer', importer) } : undefined,
    transformer: transformer ? { name: transformer, code: textOf('transformer', transformer) } : undefined,
  };
}

/** Files that are not listed are parsed only if the source `isWanted`. */
export async function readSource(
  reader: Reader,
  folderName: string,
  preparers: readonly Preparer[],
  isWanted: (name: string) => boolean,
): Promise<FolderSource> {
  const { engine, root, stage } = reader;
  const folder = join(root, 'sources', folderName);
  const { name = folderName, ...settings } =
    (await readOrRefuse(root, join(folder, SOURCE_FILE), FOLDER_SCHEMAS.source)) ?? {};
  const { files, deleted } = await readBatches(reader, join(folder, BATCHES_FOLDER));
  if (!isWanted(name)) return { name, settings, files, deleted };
  const fileNames = await dataFilesIn(folder);
  const times = snapshotTimes(name, fileNames);
  const preparation = preparationOf(preparers, settings);
  const { importer, transformer } = settings;
  await engine.write(async (session) => {
    const staged = await session.each(fileNames, async (fileName, index) => ({
      ...(await stage(session, join(folder, fileName), fileName, settings)),
      name: fileName,
      snapshotTime: times[index] as string,
    }));
    // One at a time, since a transformer takes every core.
    for (const file of staged)
      files.push({
        ...file,
        table: await prepareTable(session, file.staged, preparation, { settings }),
        importer,
        transformer,
      });
  });
  return { name, settings, files, deleted };
}
