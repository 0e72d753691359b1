// What an erasure would take, for the confirmation and for the erasure itself.

import type { Erased, EraseTask, Sighted } from '../../engine/erase/erase';
import type { ErasableFile } from '../../engine/erase/marks';
import { distinct } from '../../engine/model/collections';
import type { ErasureTarget } from '../../engine/model/erasure';
import type { Mapping } from '../../engine/model/mapping';
import { contentId } from '../../engine/sql/step';
import type { Version } from '../../prisma/generated/client';
import { orMissing } from '../access/scope';
import type { Recipe } from '../loads/recipes';
import { currentOntology } from '../ontology/read-ontology';
import type { Db } from '../runtime/runtime';
import { storedFile } from '../sources/files';
import { allFilesOf, readSources, type StoredSource } from '../sources/read-sources';
import { pinsInUse } from '../storage/named-files';
import { scrubbed, type Trace } from './traces';

export interface Stock extends Pick<EraseTask, 'project' | 'files' | 'subject' | 'doomedIds' | 'distrustedIds'> {
  sources: StoredSource[];
  /** The places in sources that go. */
  doomedPlacements: string[];
}

/** One moment's files and mappings, so call it in a transaction. */
export async function takeStock(tx: Db, workspaceId: string, target: ErasureTarget): Promise<Stock> {
  const where = { workspaceId };
  const sources = await readSources(tx, where);
  const placed = sources.flatMap((source) =>
    allFilesOf(source).map((file) => ({ ...file, sourceId: source.id, source: source.name })),
  );
  const [placesOf, pinned] = [
    Map.groupBy(placed, ({ id }) => id),
    Map.groupBy(
      (await pinsInUse(tx, workspaceId)).flatMap(({ files }) => files),
      ({ placementId }) => placementId,
    ),
  ];
  const files = (await tx.file.findMany({ where, orderBy: { id: 'asc' } }))
    .map(storedFile)
    .map(({ id, name, hash, hasOriginal, table: staged }): ErasableFile => {
      const places = placesOf.get(id) ?? [];
      const read = places.flatMap(({ placementId, table }) => [
        table,
        ...(pinned.get(placementId) ?? []).map(({ prepared = staged }) => prepared),
      ]);
      return {
        id,
        name,
        hash,
        hasOriginal,
        staged,
        sources: distinct(places.map(({ source }) => source)),
        read: [...new Map(read.map((table) => [table.id, table])).values()],
      };
    });
  const documents = [
    ...(await tx.mapping.findMany({ where, orderBy: { id: 'asc' } })),
    ...(await tx.retiredMapping.findMany({ where, orderBy: { id: 'asc' } })),
  ];
  const project = {
    tenantCode: (await tx.workspace.findUniqueOrThrow({ where: { id: workspaceId } })).tenantCode ?? undefined,
    ontology: (await currentOntology(tx, workspaceId)).ontology,
    sources,
    mappings: documents.map(({ document }): Mapping => JSON.parse(document)),
  };
  const { distrustedIds = [] } = target;
  if (target.kind === 'subject')
    return { project, sources, files, distrustedIds, subject: target, doomedIds: [], doomedPlacements: [] };

  const batch = placed.filter(
    ({ sourceId, snapshotTime }) =>
      sourceId === target.sourceId && Date.parse(snapshotTime) === Date.parse(target.snapshotTime),
  );
  const { source } = orMissing(batch[0], 'batch');
  const hashes = new Set(batch.map(({ hash }) => hash));
  const placedHashes = new Set(placed.map(({ hash }) => hash));
  return {
    project,
    sources,
    distrustedIds,
    // Uploads in no source may be copies, unless their bytes stay anyway as another batch's.
    files: files.filter(
      (file) => file.sources.includes(source) || hashes.has(file.hash) || !placedHashes.has(file.hash),
    ),
    doomedIds: distinct(batch.map(({ id }) => id)).filter((id) =>
      placesOf.get(id)?.every((place) => batch.includes(place)),
    ),
    doomedPlacements: batch.map(({ placementId }) => placementId),
  };
}

export interface ErasurePreview {
  /** `removed`: the file goes. `changed`: rows or cells go, and with them the file as it was uploaded. */
  files: { name: string; source?: string; fate: 'removed' | 'changed'; rows: number; references: number }[];
  /** Cells that have the key where no mapping says that it stands for the subject. */
  elsewhere: Sighted[];
  /** Files in which nothing was found, but a sheet could not be read. They stay, unless `distrustedIds` has them. */
  unsearched: { id: string; name: string; source?: string }[];
  /** Other batches that have the same bytes, and stay. */
  copies: string[];
  /** Those that are made again. */
  versions: number[];
  /** In mappings and their revisions. */
  samples: number;
  messages: number;
  cards: number;
  /** Confirms this erasure, and no other. */
  digest: string;
}

export interface Findings {
  preview: ErasurePreview;
  removedIds: string[];
  /** Of the originals that go. */
  hashes: string[];
  versions: (Version & { recipe: Recipe })[];
}

export async function findingsOf(
  db: Db,
  workspaceId: string,
  stock: Stock,
  erased: Erased,
  traces: readonly Trace[],
): Promise<Findings> {
  const fates = new Map(erased.files.map((fate) => [fate.id, fate]));
  const hashes = distinct(stock.files.filter(({ id }) => fates.has(id)).map(({ hash }) => hash));
  const placements = stock.sources.flatMap((source) =>
    allFilesOf(source).map((file) => ({ ...file, source: source.name })),
  );
  const gone = placements.filter(({ placementId }) => stock.doomedPlacements.includes(placementId));
  // Another reading of the same bytes is of no use without them.
  const isSpare = ({ sources, hash }: ErasableFile): boolean => sources.length === 0 && hashes.includes(hash);
  const files: ErasurePreview['files'] = [
    ...gone.map(({ name, source, table }) => ({
      name,
      source,
      fate: 'removed' as const,
      rows: table.rowCount,
      references: 0,
    })),
    ...stock.files.flatMap((file) => {
      const {
        fate,
        rows = 0,
        references = 0,
      } = isSpare(file) ? { fate: 'removed' as const, rows: file.staged.rowCount } : (fates.get(file.id) ?? {});
      return fate && !stock.doomedIds.includes(file.id)
        ? [{ name: file.name, source: file.sources[0], fate, rows, references }]
        : [];
    }),
  ];
  const touched = new Set([
    ...stock.doomedPlacements,
    ...placements
      .filter(({ id }) => fates.get(id)?.rows || fates.get(id)?.references)
      .map(({ placementId }) => placementId),
  ]);
  const versions = (
    await db.version.findMany({
      where: { workspaceId, isCleanedUp: false },
      include: { recipe: true },
      orderBy: { number: 'asc' },
    })
  )
    .map((version) => ({ ...version, recipe: JSON.parse(orMissing(version.recipe, 'version').document) as Recipe }))
    .filter(({ recipe }) =>
      [...recipe.sources, ...recipe.frozen.map(({ source }) => source)].some((pin) =>
        pin.files.some(({ placementId }) => touched.has(placementId)),
      ),
    );
  const changed = scrubbed(traces, erased);
  const count = (kind: Trace['kind']): number => changed.filter(({ trace }) => trace.kind === kind).length;
  const { elsewhere } = erased;
  return {
    hashes,
    versions,
    removedIds: stock.files
      .filter((file) => isSpare(file) || fates.get(file.id)?.fate === 'removed')
      .map(({ id }) => id),
    preview: {
      files,
      elsewhere,
      unsearched: stock.files
        .filter(({ id }) => erased.unsearchedIds.includes(id))
        // Bytes that go for another reason leave nothing to choose.
        .filter(({ id, hash }) => fates.has(id) || !hashes.includes(hash))
        .map(({ id, name, sources }) => ({ id, name, source: sources[0] })),
      copies: placements
        .filter(
          (one) =>
            !gone.includes(one) &&
            gone.some(({ hash, staged }) => hash === one.hash && staged.layout.sheet === one.staged.layout.sheet),
        )
        .map(({ name, source }) => `${name} in ${source}`),
      versions: versions.map(({ number }) => number),
      samples: distinct(
        changed.flatMap(({ trace, texts }) => trace.texts.filter((_, index) => texts[index] === undefined)),
      ).length,
      messages: count('messages'),
      cards: count('cards'),
      digest: contentId(
        stock.subject?.entity,
        stock.subject?.key,
        stock.doomedPlacements,
        files,
        elsewhere,
        erased.unsearchedIds,
      ),
    },
  };
}
