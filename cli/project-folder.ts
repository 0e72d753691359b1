import { existsSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import type { z } from 'zod';
import { prepareTable } from '../engine/intake/prepare';
import { compareText, distinct, groupBy } from '../engine/model/collections';
import { usedColumns } from '../engine/model/column-uses';
import { refuseIssues } from '../engine/model/document';
import type { Preparation } from '../engine/model/importer';
import { LIMITS } from '../engine/model/limits';
import { type Column, type Mapping, mappingSchema } from '../engine/model/mapping';
import { findColumn, normaliseName, withoutExtension } from '../engine/model/names';
import { EMPTY_ONTOLOGY, named, ontologySchema } from '../engine/model/ontology';
import { type Project, projectSettingsSchema } from '../engine/model/project';
import { Refusal } from '../engine/model/refusal';
import { rulesSchema } from '../engine/model/rules';
import type { SourceSettings } from '../engine/model/source';
import { type Source, type SourceFile, snapshotTimeInName, sourceSettingsSchema } from '../engine/model/source';
import { didYouMean, quoted } from '../engine/model/wording';
import type { ProjectIssue } from '../engine/plan/check-project';
import type { Engine } from '../engine/run/engine';
import { readDocument } from './read-document';
import { stageLocalFile } from './scratch-engine';

const SETTINGS_FILE = 'source.json';
const UNDATED = '1970-01-01T00:00:00.000Z';
/** Hidden files, and what Office and Windows leave beside a file. */
const LITTER = /^\.|^~\$|^(?:thumbs\.db|desktop\.ini)$/i;

async function entriesOf(folder: string): Promise<string[]> {
  const names = existsSync(folder) ? await readdir(folder) : [];
  return names.filter((name) => !LITTER.test(name)).sort(compareText);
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

async function readScript(root: string, folder: string, fileName: string): Promise<string> {
  const known = await entriesOf(join(root, folder));
  if (!known.includes(fileName))
    throw new Refusal(`There is no ${folder}/${fileName}.${didYouMean(fileName, known)}`, 'missing');
  const path = join(root, folder, fileName);
  if ((await stat(path)).size > LIMITS.scriptLength)
    throw new Refusal(`${folder}/${fileName} is larger than ${LIMITS.scriptLength / 1000} kB.`, 'too_large');
  return iconv.decode(await readFile(path), 'utf-8');
}

const readPreparation = async (root: string, { importer, transformer }: SourceSettings): Promise<Preparation> => ({
  importer: importer ? { name: importer, rules: await readScript(root, 'importers', `${importer}.rules`) } : undefined,
  transformer: transformer
    ? { name: transformer, code: await readScript(root, 'transformers', `${transformer}.js`) }
    : undefined,
});

async function readSource(engine: Engine, root: string, name: string): Promise<Source> {
  const folder = join(root, 'sources', name);
  const entries = await entriesOf(folder);
  const { value: settings = {}, issues } = entries.includes(SETTINGS_FILE)
    ? await readDocument(root, join(folder, SETTINGS_FILE), sourceSettingsSchema)
    : { issues: [] };
  if (issues[0]) throw new Refusal(issues[0].message);

  const fileNames = entries.filter((entry) => entry !== SETTINGS_FILE);
  const times = snapshotTimes(name, fileNames);
  const preparation = await readPreparation(root, settings);
  const files: SourceFile[] = [];
  for (const [index, fileName] of fileNames.entries()) {
    const staged = await stageLocalFile(engine, join(folder, fileName), settings);
    const table = await engine.write((session) => prepareTable(session, staged, preparation, { settings }));
    files.push({ name: fileName, snapshotTime: times[index] as string, table });
  }
  return { name, settings, files };
}

/** A mapping that lists no columns has those of its source's files. */
function withColumns(mapping: Mapping, source: Source | undefined): Mapping {
  if (mapping.columns.length > 0) return mapping;
  const found = groupBy(source?.files.flatMap(({ table }) => table.columns) ?? [], ({ name }) => name);
  const columns = [...found].map(([name, [first]]): Column => ({ name, displayName: first?.header || name }));
  // One that no file has is listed too, so that the check names the file that lacks it.
  const absent = distinct(
    usedColumns(mapping)
      .filter((name) => !findColumn(columns, name))
      .map((name) => normaliseName(name) || name),
  );
  return { ...mapping, columns: [...columns, ...absent.map((name) => ({ name }))] };
}

export interface ProjectFolder {
  project: Project;
  /** Documents that could not be read. They are left out of `project`. */
  issues: ProjectIssue[];
}

/** Reads a project folder's documents, and stages the files of the sources that its mappings use. */
export async function readProjectFolder(engine: Engine, root: string): Promise<ProjectFolder> {
  const ontologyPath = join(root, 'ontology.json');
  if (!existsSync(ontologyPath)) throw new Refusal(`${root} is no project folder: it has no ontology.json.`, 'missing');
  const ontology = await readDocument(root, ontologyPath, ontologySchema);
  const issues: ProjectIssue[] = ontology.issues.map((issue) => ({ mapping: null, ...issue }));

  const readOptional = async <T>(name: string, schema: z.ZodType<T>): Promise<T | undefined> => {
    const read = existsSync(join(root, name)) ? await readDocument(root, join(root, name), schema) : undefined;
    issues.push(...(read?.issues.map((issue) => ({ mapping: null, ...issue })) ?? []));
    return read?.value;
  };
  const [settings, rules] = [
    await readOptional('project.json', projectSettingsSchema),
    await readOptional('rules.json', rulesSchema),
  ];

  const mappings: Mapping[] = [];
  for (const fileName of await entriesOf(join(root, 'mappings'))) {
    if (!/\.json$/i.test(fileName)) continue;
    const read = await readDocument(root, join(root, 'mappings', fileName), mappingSchema);
    if (read.value && ontology.value) mappings.push(read.value);
    issues.push(...read.issues.map((issue) => ({ mapping: withoutExtension(fileName), ...issue })));
  }

  const used = distinct(mappings.map(({ source }) => source));
  const sources: Source[] = [];
  for (const name of await entriesOf(join(root, 'sources'))) {
    sources.push(used.includes(name) ? await readSource(engine, root, name) : { name, settings: {}, files: [] });
  }
  return {
    project: {
      ...settings,
      rules: ontology.value && rules,
      ontology: ontology.value ?? EMPTY_ONTOLOGY,
      mappings: mappings.map((mapping) => withColumns(mapping, named(sources, mapping.source))),
      sources,
    },
    issues,
  };
}

export async function readProject(engine: Engine, root: string): Promise<Project> {
  const { project, issues } = await readProjectFolder(engine, root);
  refuseIssues(issues);
  return project;
}
