// Which of a workspace's stored files the database still names. A backup takes these, and all others may go.

import { readdir } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { distinct } from '../../engine/model/collections';
import type { Manifest } from '../../engine/model/version';
import type { Store } from '../../engine/run/store';
import type { Recipe } from '../loads/recipes';
import { sortedCopiesInUse } from '../loads/sort-job';
import type { SourcePin } from '../loads/source-pins';
import type { Db } from '../runtime/runtime';
import { storedFile } from '../sources/files';

export interface NamedFiles {
  originals: Set<string>;
  tables: Set<string>;
  /** Tables that may not be there, and can be made again. */
  copies: string[];
}

/** Sources as the versions that still have their tables, and the deleted mappings, have read them. */
export async function pinsInUse(
  db: Db,
  workspaceId: string,
  exceptVersionIds: readonly string[] = [],
): Promise<SourcePin[]> {
  const recipes = (await db.recipe.findMany({ where: { version: { workspaceId } } })).filter(
    ({ versionId }) => !exceptVersionIds.includes(versionId),
  );
  const retired = await db.retiredMapping.findMany({ where: { workspaceId } });
  return [
    ...distinct(recipes.map(({ document }) => document)).flatMap((document) => {
      const { sources, frozen }: Recipe = JSON.parse(document);
      return [...sources, ...frozen.map(({ source }) => source)];
    }),
    ...retired.map(({ sourcePin }): SourcePin => JSON.parse(sourcePin)),
  ];
}

export async function namedFiles(
  db: Db,
  workspaceId: string,
  exceptVersionIds: readonly string[] = [],
): Promise<NamedFiles> {
  const where = { workspaceId };
  const versions = (await db.version.findMany({ where: { workspaceId, isCleanedUp: false } })).filter(
    ({ id }) => !exceptVersionIds.includes(id),
  );
  const files = (await db.file.findMany({ where })).map(storedFile);
  const tables: (string | undefined)[] = [
    ...versions.flatMap(({ manifest }) => (JSON.parse(manifest) as Manifest).storedIds),
    ...(await db.destination.findMany({ where })).flatMap(({ tableIds }): string[] => JSON.parse(tableIds)),
    ...files.map(({ table }) => table.id),
    ...(await db.batchFile.findMany({ where })).flatMap(({ prepared, received, validation }) => [
      JSON.parse(prepared ?? '{}').id,
      JSON.parse(received ?? '{}').tableId,
      JSON.parse(validation ?? '{}').tableId,
    ]),
    ...(await pinsInUse(db, workspaceId, exceptVersionIds)).flatMap((pin) =>
      pin.files.map(({ prepared }) => prepared?.id),
    ),
  ];
  return {
    copies: await sortedCopiesInUse(db, workspaceId),
    originals: new Set(files.flatMap(({ hash, hasOriginal }) => (hasOriginal ? hash : []))),
    tables: new Set(tables.filter((id) => id !== undefined)),
  };
}

/** The paths of the store's other files. */
export async function unnamedPaths(store: Store, { originals, tables, copies }: NamedFiles): Promise<string[]> {
  const beside = async (folder: string, names: Set<string>): Promise<string[]> =>
    (await readdir(folder)).filter((name) => !names.has(parse(name).name)).map((name) => join(folder, name));
  return [
    ...(await beside(store.originalsFolder, originals)),
    ...(await beside(store.tablesFolder, new Set([...tables, ...copies]))),
  ];
}
