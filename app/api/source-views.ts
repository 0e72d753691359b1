// Sources and their files as programs see them, without what only the engine needs.

import { namesOf } from '~/engine/model/ontology';
import { inLoadOrder } from '~/engine/model/source';
import type { RecordFilter } from '~/engine/model/table';
import type { Scope } from '~/services/access/scope';
import type { FileRecords } from '~/services/records/records';
import { getRecords } from '~/services/records/records';
import type { SourceDetail } from '~/services/sources/browse-sources';
import { getSource } from '~/services/sources/browse-sources';
import type { ConnectionView } from '~/services/sources/connections';
import { getConnection } from '~/services/sources/connections';
import type { PlacedFile } from '~/services/sources/read-sources';
import { allFilesOf } from '~/services/sources/read-sources';
export interface SourceFileView extends Pick<PlacedFile, 'name' | 'snapshotTime' | 'isExcluded' | 'preparedWith'> {
  id: string;
  records: number;
  rejectedRows: number;
  columns: string[];
  warnings: string[];
  /** What the last validation found. */
  errors?: number;
}

export interface SourceWithFiles extends Pick<SourceDetail, 'id' | 'name' | 'revision' | 'settings' | 'drift'> {
  connection?: ConnectionView;
  mappings: { id: string; name: string }[];
  /** Oldest first. */
  files: SourceFileView[];
}

const fileView = ({
  placementId: id,
  name,
  snapshotTime,
  isExcluded,
  table,
  validation,
  preparedWith,
}: PlacedFile): SourceFileView => ({
  id,
  name,
  snapshotTime,
  isExcluded,
  preparedWith,
  records: table.rowCount,
  rejectedRows: table.rejectedRows,
  columns: namesOf(table.columns),
  warnings: table.warnings,
  errors: validation?.errors,
});

export async function sourceView(scope: Scope, id: string): Promise<SourceWithFiles> {
  const connection = await getConnection(scope, id);
  const source = await getSource(scope, id);
  const { name, revision, settings, drift, mappings } = source;
  return {
    id,
    name,
    revision,
    settings,
    drift,
    connection,
    mappings: mappings.map((mapping) => ({ id: mapping.id, name: mapping.name })),
    files: inLoadOrder(allFilesOf(source)).map(fileView),
  };
}

export async function recordsView(
  scope: Scope,
  id: string,
  show: RecordFilter,
  page: number,
): Promise<Omit<FileRecords, 'file'> & { file: SourceFileView }> {
  const { file, ...records } = await getRecords(scope, id, show, page);
  return { ...records, file: fileView(file) };
}
