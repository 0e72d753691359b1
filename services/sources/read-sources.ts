import { compareText } from '../../engine/model/collections';
import type { LayoutSettings } from '../../engine/model/layout';
import type { PreparerChoice } from '../../engine/model/preparer';
import type { Source, SourceFile } from '../../engine/model/source';
import { inLoadOrder } from '../../engine/model/source';
import type { ReceivedRows, StagedTable } from '../../engine/model/table';
import type { Validation } from '../../engine/model/version';
import type { BatchFile, File, Prisma } from '../../prisma/generated/client';
import { orMissing } from '../access/scope';
import type { Db } from '../runtime/runtime';
import { type StoredFile, storedFile } from './files';

export interface PlacedFile extends StoredFile, SourceFile {
  /** The file's place in this source. */
  placementId: string;
  isExcluded: boolean;
  /** As it was parsed. `table` is what loads read: this one, or the one prepared from it. */
  staged: StagedTable;
  preparedWith: PreparerChoice;
  lockedRows: number[];
  received?: ReceivedRows;
  validation?: Validation;
}

export interface FileReading {
  layout?: LayoutSettings;
  preparedWith: PreparerChoice;
}

export interface StoredSource extends Source {
  id: string;
  revision: number;
  isConnected: boolean;
  /** Those that loads read, oldest first. */
  files: PlacedFile[];
  excluded: PlacedFile[];
  /** How its next file is read, unless someone says otherwise. */
  usual: FileReading;
}

/** The excluded ones too. */
export const allFilesOf = ({ files, excluded }: Pick<StoredSource, 'files' | 'excluded'>): PlacedFile[] => [
  ...files,
  ...excluded,
];

function placedFile(placement: BatchFile & { file: File }, snapshotTime: Date): PlacedFile {
  const { id, isExcluded, prepared, importerId, transformerId, lockedRows, received, validation } = placement;
  const file = storedFile(placement.file);
  return {
    ...file,
    placementId: id,
    isExcluded,
    snapshotTime: snapshotTime.toISOString(),
    staged: file.table,
    table: prepared ? JSON.parse(prepared) : file.table,
    preparedWith: { importerId: importerId ?? undefined, transformerId: transformerId ?? undefined },
    lockedRows: JSON.parse(lockedRows),
    received: received ? JSON.parse(received) : undefined,
    validation: validation ? JSON.parse(validation) : undefined,
  };
}

export const preparedFields = (
  table: StagedTable,
  { importerId, transformerId }: PreparerChoice,
): Pick<BatchFile, 'prepared' | 'importerId' | 'transformerId'> => ({
  prepared: table.isPrepared ? JSON.stringify(table) : null,
  importerId: importerId || null,
  transformerId: transformerId || null,
});

export async function readSources(
  db: Db,
  where: Prisma.SourceWhereInput & { workspaceId: string },
): Promise<StoredSource[]> {
  const sources = await db.source.findMany({
    where,
    // Prisma splits a list of more than 999 batches over several queries, but refuses to if those are ordered.
    include: { batches: { include: { files: { include: { file: true } } } } },
    orderBy: { name: 'asc' },
  });
  return sources.map(({ id, name, revision, settings, connection, nextFile, batches }) => {
    const all = inLoadOrder(
      batches.flatMap(({ snapshotTime, files }) =>
        files.sort((a, b) => compareText(a.id, b.id)).map((placement) => placedFile(placement, snapshotTime)),
      ),
    );
    const newest = all.findLast((file) => !file.isExcluded);
    return {
      usual: nextFile
        ? JSON.parse(nextFile)
        : { layout: newest?.staged.stated, preparedWith: newest?.preparedWith ?? {} },
      id,
      name,
      revision,
      isConnected: connection !== null,
      settings: JSON.parse(settings),
      files: all.filter((file) => !file.isExcluded),
      excluded: all.filter((file) => file.isExcluded),
    };
  });
}

export const readSource = async (
  db: Db,
  where: { workspaceId: string; id?: string; name?: string },
): Promise<StoredSource | undefined> => (await readSources(db, where))[0];

export interface Placement {
  source: StoredSource;
  file: PlacedFile;
}

export async function readPlacement(db: Db, workspaceId: string, id: string): Promise<Placement> {
  const [found] = await readSources(db, { workspaceId, batches: { some: { files: { some: { id } } } } });
  const source = orMissing(found, 'file');
  return {
    source,
    file: allFilesOf(source).find(({ placementId }) => placementId === id) as PlacedFile,
  };
}
