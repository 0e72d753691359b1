// A workspace as a project folder. Members, connections, destinations and schedules belong to the installation, and stay out.

import type { Readable } from 'node:stream';
import { type Entries, zipped } from '../../engine/folder/zip';
import {
  BATCHES_FILE,
  BATCHES_FOLDER,
  type DocumentKind,
  type FolderDocument,
  type KeptTable,
  SCRIPT_FOLDERS,
  SOURCE_FILE,
  schemaFiles,
} from '../../engine/model/folder';
import { withoutSamples } from '../../engine/model/mapping';
import { distinctNames, ignoringCase } from '../../engine/model/names';
import { PREPARER_KINDS } from '../../engine/model/preparer';
import type { StagedTable } from '../../engine/model/table';
import type { Store } from '../../engine/run/store';
import { originalKey, tableKey } from '../../engine/run/store';
import type { RetiredMapping } from '../../prisma/generated/client';
import { audit, requireGrant, type Scope } from '../access/scope';
import { pinnedSource, type SourcePin } from '../loads/source-pins';
import { currentOntology } from '../ontology/read-ontology';
import { type SavedPreparer, savedPreparers } from '../records/preparers';
import { currentRules, rulesIn } from '../rules/stored-rules';
import { allFilesOf, type PlacedFile, readSources, type StoredSource } from '../sources/read-sources';

/** As every system takes it. A name is any text, so a document that it had to change for says the name itself. */
const portable = (name: string): string =>
  [
    ...name
      .normalize('NFC')
      .replace(/[\p{C}<>:"/\\|?*]|^[.~ ]|[. ]$/gu, '_')
      .replace(/^(?:con|prn|aux|nul|com\d|lpt\d|__macosx|thumbs\.db|desktop\.ini)$|^$/i, '_$&'),
  ]
    .slice(0, 55)
    .join('');

const withFileNames = <T extends { name: string }>(items: readonly T[]): [T, string][] =>
  distinctNames(
    items.map(({ name }) => portable(name)),
    ignoringCase,
  ).map((fileName, index) => [items[index] as T, fileName]);

function put<Kind extends DocumentKind>(
  entries: Entries,
  path: string,
  kind: Kind,
  document: FolderDocument<Kind>,
): void {
  const $schema = `${'../'.repeat(path.split('/').length - 1) || './'}schemas/${kind}.json`;
  entries.set(path, `${JSON.stringify(Array.isArray(document) ? document : { $schema, ...document }, null, 2)}\n`);
}

const preparerNames = (
  { preparedWith }: Pick<PlacedFile, 'preparedWith'>,
  preparers: readonly SavedPreparer[],
): { importer?: string; transformer?: string } => ({
  importer: preparers.find(({ id }) => id === preparedWith.importerId)?.name,
  transformer: preparers.find(({ id }) => id === preparedWith.transformerId)?.name,
});

/** Prepared tables go as they are, since a transformer may have been edited since, or read the clock. */
function putBatches(
  entries: Entries,
  folder: string,
  store: Store,
  source: StoredSource,
  retired: readonly RetiredMapping[],
  preparers: readonly SavedPreparer[],
): void {
  const keep = ({ id, layout, stated, columns, lastRow, hasGaps, warnings }: StagedTable): KeptTable => {
    entries.set(`${folder}/${id}.parquet`, () => store.read(tableKey(id)));
    return { file: `${id}.parquet`, layout, stated, columns, lastRow, hasGaps, warnings };
  };
  const all = allFilesOf(source);
  const files = all.map((file) => {
    const { name, snapshotTime, hash, staged, table, isExcluded, lockedRows } = file;
    // A pull shortens headers as the pulls before it did, which the file alone does not say.
    const isRereadable = file.hasOriginal && !staged.stated?.dropPath && !staged.stated?.dropPrefix;
    const copy = `${hash.slice(0, 12)} ${portable(name)}`;
    if (isRereadable) entries.set(`${folder}/${copy}`, () => store.read(originalKey(hash)));
    return {
      name,
      snapshotTime,
      original: isRereadable ? { file: copy, layout: staged.stated } : { hash, table: keep(staged) },
      excluded: isExcluded || undefined,
      ...preparerNames(file, preparers),
      prepared: table.isPrepared ? keep(table) : undefined,
      lockedRows: lockedRows.length ? lockedRows : undefined,
    };
  });
  const deleted = retired.flatMap(({ document, sourcePin, deletedAt }) => {
    const pin: SourcePin = JSON.parse(sourcePin);
    if (pin.sourceId !== source.id) return [];
    const pinned = pinnedSource(pin, [source]);
    return {
      mapping: withoutSamples(JSON.parse(document)),
      deletedAt: deletedAt.toISOString(),
      settings: pinned.settings,
      files: pinned.files.map(({ placementId, snapshotTime, table }) => ({
        position: all.findIndex((file) => file.placementId === placementId),
        snapshotTime,
        prepared: table.isPrepared ? keep(table) : undefined,
      })),
    };
  });
  put(entries, `${folder}/${BATCHES_FILE}`, 'batches', { files, deleted });
}

/** Gives a zip file. Without data it holds no cell, and so no samples. */
export async function exportProject(scope: Scope, withData: boolean): Promise<Readable> {
  requireGrant(scope, 'ontology', 'read');
  requireGrant(scope, 'sources', 'read');
  if (withData) requireGrant(scope, 'data', 'read');
  const { workspaceId } = scope.actor;
  const where = { workspaceId };
  const entries: Entries = new Map(schemaFiles());
  await scope.db.$transaction(async (tx) => {
    put(entries, 'ontology.json', 'ontology', (await currentOntology(tx, workspaceId)).ontology);
    put(entries, 'rules.json', 'rules', rulesIn(await currentRules(tx, workspaceId)));
    for (const [{ document }, fileName] of withFileNames(
      await tx.mapping.findMany({ where, orderBy: { name: 'asc' } }),
    ))
      put(entries, `mappings/${fileName}.json`, 'mapping', withoutSamples(JSON.parse(document)));

    const preparers = await savedPreparers(tx, workspaceId);
    const described = PREPARER_KINDS.flatMap((kind) =>
      withFileNames(preparers.filter((one) => one.kind === kind)).map(
        ([{ name, description, entity, text }, fileName]) => {
          const { folder, extension } = SCRIPT_FOLDERS[kind];
          entries.set(`${folder}/${fileName}${extension}`, text);
          return { kind, name, description, entity, file: fileName === name ? undefined : fileName + extension };
        },
      ),
    );
    const { tenantCode, vaultSettings } = await tx.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
    put(entries, 'project.json', 'project', {
      tenantCode: tenantCode ?? undefined,
      vault: JSON.parse(vaultSettings),
      preparers: described,
    });

    const retired = await tx.retiredMapping.findMany({ where, orderBy: { deletedAt: 'asc' } });
    for (const [source, fileName] of withFileNames(await readSources(tx, where))) {
      const usual = { ...source.usual.layout, ...preparerNames(source.usual, preparers) };
      put(entries, `sources/${fileName}/${SOURCE_FILE}`, 'source', {
        name: fileName === source.name ? undefined : source.name,
        ...usual,
        ...source.settings,
      });
      if (withData)
        putBatches(entries, `sources/${fileName}/${BATCHES_FOLDER}`, scope.engine.store, source, retired, preparers);
    }
    await audit(tx, scope.actor, 'project.export', withData ? 'with data' : 'without data');
  });
  return zipped(entries);
}
