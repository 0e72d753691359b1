import { compareText } from '../../engine/model/collections';
import type { Source, SourceFile } from '../../engine/model/source';
import type { Prisma } from '../../prisma/generated/client';
import type { Db } from '../runtime/runtime';
import { type StoredFile, storedFile } from './files';

export interface PlacedFile extends StoredFile, SourceFile {
  /** The file's place in this source. */
  placementId: string;
  isExcluded: boolean;
}

export interface StoredSource extends Source {
  id: string;
  revision: number;
  /** Those that loads read, oldest first. */
  files: PlacedFile[];
  excluded: PlacedFile[];
}

export const inLoadOrder = <T extends SourceFile>(files: readonly T[]): T[] =>
  files.toSorted((a, b) => compareText(a.snapshotTime, b.snapshotTime) || compareText(a.name, b.name));

export async function readSources(
  db: Db,
  where: Prisma.SourceWhereInput & { workspaceId: string },
): Promise<StoredSource[]> {
  const sources = await db.source.findMany({
    where,
    include: { batches: { include: { files: { include: { file: true }, orderBy: { id: 'asc' } } } } },
    orderBy: { name: 'asc' },
  });
  return sources.map(({ id, name, revision, settings, batches }) => {
    const all = inLoadOrder(
      batches.flatMap(({ snapshotTime, files }) =>
        files.map(({ id: placementId, isExcluded, file }) => ({
          ...storedFile(file),
          placementId,
          isExcluded,
          snapshotTime: snapshotTime.toISOString(),
        })),
      ),
    );
    return {
      id,
      name,
      revision,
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
