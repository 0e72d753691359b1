// Which of a workspace's stored files the database still names. A backup takes these, and all others may go.

import { distinct } from '../../engine/model/collections';
import type { Manifest } from '../../engine/model/version';
import type { StoredObject } from '../../engine/run/bucket';
import type { Store } from '../../engine/run/store';
import { originalKey, tableKey } from '../../engine/run/store';
import type { Recipe } from '../loads/recipes';
import { sortedCopiesInUse } from '../loads/sort-job';
import type { SourcePin } from '../loads/source-pins';
import type { Db } from '../runtime/runtime';
import { storedFile } from '../sources/files';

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

/** Their keys in the store. */
export async function namedFiles(
  db: Db,
  workspaceId: string,
  exceptVersionIds: readonly string[] = [],
): Promise<string[]> {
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
  return distinct([
    ...files.flatMap(({ hash, hasOriginal }) => (hasOriginal ? originalKey(hash) : [])),
    ...tables.flatMap((id) => (id === undefined ? [] : tableKey(id))),
  ]);
}

/** The store's other files, but for the sorted copies that are in use. */
export async function unnamedFiles(
  db: Db,
  workspaceId: string,
  store: Store,
  exceptVersionIds: readonly string[] = [],
): Promise<StoredObject[]> {
  const stored = await store.list();
  const named = new Set([
    ...(await namedFiles(db, workspaceId, exceptVersionIds)),
    ...(await sortedCopiesInUse(db, workspaceId)).map(tableKey),
  ]);
  return stored.filter(({ key }) => !named.has(key));
}
