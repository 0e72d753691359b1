// A source as one load read it, kept so that later loads can read it the same way.
import type { Source, SourceSettings } from '../../engine/model/source';
import { inLoadOrder, type StoredSource } from '../sources/read-sources';

export interface SourcePin {
  sourceId: string;
  settings: SourceSettings;
  files: { placementId: string; snapshotTime: string }[];
}

export const pinOf = ({ id, settings, files }: StoredSource): SourcePin => ({
  sourceId: id,
  settings,
  files: files.map(({ placementId, snapshotTime }) => ({ placementId, snapshotTime })),
});

/** Files that were excluded or given another time since are read as they were. */
export function pinnedSource({ sourceId, settings, files }: SourcePin, sources: readonly StoredSource[]): Source {
  const source = sources.find(({ id }) => id === sourceId) as StoredSource;
  const times = new Map(files.map(({ placementId, snapshotTime }) => [placementId, snapshotTime]));
  const pinned = [...source.files, ...source.excluded].flatMap((file) => {
    const snapshotTime = times.get(file.placementId);
    return snapshotTime ? [{ ...file, snapshotTime }] : [];
  });
  return { name: source.name, settings, files: inLoadOrder(pinned) };
}
