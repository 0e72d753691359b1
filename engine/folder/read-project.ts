import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { z } from 'zod';
import { compareText, distinct } from '../model/collections';
import { usedColumns } from '../model/column-uses';
import { FOLDER_SCHEMAS } from '../model/folder';
import { addDeleted } from '../model/freeze';
import { type Column, isEnabled, type Mapping, mappingSchema } from '../model/mapping';
import { findColumn, normaliseName, withoutExtension } from '../model/names';
import { EMPTY_ONTOLOGY, named, ontologySchema } from '../model/ontology';
import type { Preparer } from '../model/preparer';
import type { Project } from '../model/project';
import { rulesSchema } from '../model/rules';
import { inLoadOrder, type Source } from '../model/source';
import type { ProjectIssue } from '../plan/check-project';
import { filesIn, foldersIn, requireProjectFolder } from './entries';
import type { Reader } from './read-batches';
import { readDocument } from './read-document';
import { type FolderSource, readPreparers, readSource } from './read-source';

/** A mapping that lists no columns has those of its source's files. */
function withColumns(mapping: Mapping, source: Source | undefined): Mapping {
  if (mapping.columns.length > 0) return mapping;
  const found = Map.groupBy(source?.files.flatMap(({ table }) => table.columns) ?? [], ({ name }) => name);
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
  /** Without the deleted mappings. */
  project: Project;
  /** Documents that could not be read. They are left out of `project`. */
  issues: ProjectIssue[];
  sources: FolderSource[];
  preparers: Preparer[];
}

/** Reads a project folder's documents, and stages the files of the sources that its mappings use. */
export async function readProjectFolder(reader: Reader, readsEverySource = false): Promise<ProjectFolder> {
  const { root } = reader;
  requireProjectFolder(root);
  const ontology = await readDocument(root, join(root, 'ontology.json'), ontologySchema);
  const issues: ProjectIssue[] = ontology.issues.map((issue) => ({ mapping: null, ...issue }));

  const readOptional = async <T>(name: string, schema: z.ZodType<T>): Promise<T | undefined> => {
    const read = existsSync(join(root, name)) ? await readDocument(root, join(root, name), schema) : undefined;
    issues.push(...(read?.issues.map((issue) => ({ mapping: null, ...issue })) ?? []));
    return read?.value;
  };
  const [settings, rules] = [
    await readOptional('project.json', FOLDER_SCHEMAS.project),
    await readOptional('rules.json', rulesSchema),
  ];

  const mappings: Mapping[] = [];
  for (const fileName of await filesIn(join(root, 'mappings'))) {
    if (!/\.json$/i.test(fileName)) continue;
    const read = await readDocument(root, join(root, 'mappings', fileName), mappingSchema);
    if (read.value && ontology.value) mappings.push(read.value);
    issues.push(...read.issues.map((issue) => ({ mapping: withoutExtension(fileName), ...issue })));
  }

  const { preparers: described, ...projectSettings } = settings ?? {};
  const preparers = await readPreparers(root, described);
  const isWanted = (name: string): boolean => readsEverySource || mappings.some(({ source }) => source === name);
  const sources: FolderSource[] = [];
  for (const name of await foldersIn(join(root, 'sources')))
    sources.push(await readSource(reader, name, preparers, isWanted));
  const loaded = sources.map(({ name, settings: own, files }) => ({
    name,
    settings: own,
    files: inLoadOrder(files.filter(({ isExcluded }) => !isExcluded)),
  }));
  return {
    project: {
      ...projectSettings,
      rules: ontology.value && rules,
      ontology: ontology.value ?? EMPTY_ONTOLOGY,
      mappings: mappings.map((mapping) => withColumns(mapping, named(loaded, mapping.source))),
      sources: loaded,
    },
    issues,
    sources,
    preparers,
  };
}

/** The project as a load takes it. */
export function withDeletedMappings({ project, sources }: ProjectFolder): Project {
  const deleted = sources.flatMap(({ name, deleted: own }) => own.map((entry) => ({ ...entry, name })));
  if (deleted.length === 0) return project;
  const whole = { ...project, mappings: project.mappings.filter(isEnabled) };
  for (const { mapping, name, settings, files } of deleted.sort((a, b) => compareText(a.deletedAt, b.deletedAt)))
    addDeleted(whole, mapping, { name, settings, files: inLoadOrder(files) });
  return whole;
}
