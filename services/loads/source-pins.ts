// A source as one load read it, kept so that later loads can read it the same way.

import type { Source, SourceSettings } from '../../engine/model/source';
import { inLoadOrder } from '../../engine/model/source';
import type { StagedTable } from '../../engine/model/table';
import { allFilesOf, type StoredSource } from '../sources/read-sources';

export interface SourcePin {
  sourceId: string;
  settings: SourceSettings;
  files: { placementId: string; snapshotTime: string; prepared?: StagedTable }[];
}

export const pinOf = ({ id, settings, files }: Source & { id: string }): SourcePin => ({
  sourceId: id,
  settings,
  files: files.map(({ placementId, snapshotTime, table }) => ({
    placementId: placementId as string,
    snapshotTime,
    prepared: table.isPrepared ? table : undefined,
  })),
});

/** Files that were excluded, reprocessed or given another time since are read as they were. */
export function pinnedSource({ sourceId, settings, files }: SourcePin, sources: readonly StoredSource[]): Source {
  const source = sources.find(({ id }) => id === sourceId) as StoredSource;
  const pins = new Map(files.map((pin) => [pin.placementId, pin]));
  const pinned = allFilesOf(source).flatMap((file) => {
    const pin = pins.get(file.placementId);
    return pin ? [{ ...file, snapshotTime: pin.snapshotTime, table: pin.prepared ?? file.staged }] : [];
  });
  // A question that was answered since is answered for the pinned files too.
  return {
    name: source.name,
    settings: { dateOrder: source.settings.dateOrder, decimal: source.settings.decimal, ...settings },
    files: inLoadOrder(pinned),
  };
}
