import { readRows, type TableRow } from '../../engine/intake/preview';
import { profileTable } from '../../engine/intake/profile';
import { sum } from '../../engine/model/collections';
import type { Mapping } from '../../engine/model/mapping';
import { PAGE_SIZE, windowOfPage } from '../../engine/model/paging';
import type { SourceSettings } from '../../engine/model/source';
import type { Status } from '../../engine/model/status';
import { type ColumnSummary, haveSameColumns, type StagedTable, type TableColumn } from '../../engine/model/table';
import { describeDrift, findDrift, isLaterFileOf } from '../../engine/suggest/drift';
import { driftFor } from '../../engine/suggest/repair-drift';
import { can, orMissing, requireGrant, requireSourceAccess, type Scope } from '../access/scope';
import { visibleTo } from '../mappings/mapping-rows';
import { ownUpload, type StoredFile, storedFile } from './files';
import { readSource, readSources, type StoredSource } from './read-sources';
import { requireUploading } from './upload';

export interface SourceRow {
  id: string;
  name: string;
  files: number;
  rows: number;
  newest?: string;
  mappings: number;
  hasDrift: boolean;
  isConnected: boolean;
  hasFailedPull: boolean;
}

export interface SourceDrift {
  file: string;
  changes: string[];
  /** The mappings that have not followed yet. */
  behind: string[];
}

export interface SourceDetail extends StoredSource {
  mappings: { id: string; name: string; status: Status; revision: number; mapping: Mapping }[];
  drift?: SourceDrift;
}

function driftOf({ files }: StoredSource, mappings: readonly Mapping[]): SourceDrift | undefined {
  const newest = files.at(-1);
  const previous = files.findLast(({ table }) => newest && !haveSameColumns(table.columns, newest.table.columns));
  if (!newest || !previous) return undefined;
  const [now, before] = [newest.table.columns, previous.table.columns];
  const earlier = files.slice(0, -1).map(({ table }) => table.columns);
  const behind = mappings
    .filter((mapping) => Object.values(driftFor(mapping, now, earlier)).flat().length > 0)
    .map(({ name }) => name);
  const isNews = behind.length > 0 || (mappings.length === 0 && previous === files.at(-2));
  return isNews ? { file: newest.name, changes: describeDrift(findDrift(before, now)), behind } : undefined;
}

async function withMappings(scope: Scope, source: StoredSource): Promise<SourceDetail> {
  const rows = can(scope, 'sources', 'read')
    ? await scope.db.mapping.findMany({ where: { sourceId: source.id }, orderBy: { name: 'asc' }, take: 100 })
    : [];
  const mappings = rows.map(({ id, name, status, revision, document }) => ({
    id,
    name,
    revision,
    status: status as Status,
    mapping: visibleTo(scope, JSON.parse(document)),
  }));
  return {
    ...source,
    mappings,
    drift: driftOf(
      source,
      mappings.map(({ mapping }) => mapping),
    ),
  };
}

export async function listSources(scope: Scope): Promise<SourceRow[]> {
  requireSourceAccess(scope);
  const { workspaceId } = scope.actor;
  const counts = await scope.db.mapping.groupBy({ by: ['sourceId'], where: { workspaceId }, _count: true });
  const mappingCount = new Map(counts.map(({ sourceId, _count }) => [sourceId, _count]));
  const failed = await scope.db.job.findMany({ where: { workspaceId, kind: 'pull', state: 'failed' } });
  const rows: SourceRow[] = [];
  for (const source of await readSources(scope.db, { workspaceId })) {
    const { id, name, files, isConnected } = source;
    const varies = files.some(({ table }) => !haveSameColumns(table.columns, files[0]?.table.columns ?? []));
    const hasDrift = varies && (await withMappings(scope, source)).drift !== undefined;
    const records = sum(files.map(({ table }) => table.rowCount));
    rows.push({
      id,
      name,
      files: files.length,
      rows: records,
      newest: files.at(-1)?.snapshotTime,
      mappings: mappingCount.get(id) ?? 0,
      hasDrift,
      isConnected,
      hasFailedPull: isConnected && failed.some(({ subjectId }) => subjectId === id),
    });
  }
  return rows;
}

export async function sourceNames(scope: Scope): Promise<{ id: string; name: string; isConnected: boolean }[]> {
  requireSourceAccess(scope);
  const sources = await scope.db.source.findMany({
    where: { workspaceId: scope.actor.workspaceId },
    select: { id: true, name: true, connection: true },
    orderBy: { name: 'asc' },
  });
  return sources.map(({ id, name, connection }) => ({ id, name, isConnected: connection !== null }));
}

export async function getSource(scope: Scope, id: string): Promise<SourceDetail> {
  requireSourceAccess(scope);
  return withMappings(
    scope,
    orMissing(await readSource(scope.db, { workspaceId: scope.actor.workspaceId, id }), 'source'),
  );
}

export async function previewFile(scope: Scope, { table }: StoredFile, page: number): Promise<TableRow[]> {
  requireGrant(scope, 'data', 'read');
  return scope.engine.read((session) => readRows(session, table, windowOfPage(page)));
}

async function summarise(
  scope: Scope,
  { table }: StoredFile,
  settings: SourceSettings,
  showsSamples: boolean,
): Promise<ColumnSummary[]> {
  const { columns } = await scope.engine.read((session) => profileTable(session, table, settings));
  return columns.map(({ header, name, type, samples }) => ({
    header,
    name,
    type,
    samples: showsSamples ? samples : [],
  }));
}

/** The columns of an upload, or else of a source's newest file. */
export async function detectColumns(
  scope: Scope,
  from: { fileId?: string; source?: string },
): Promise<ColumnSummary[]> {
  requireGrant(scope, 'sources', 'read');
  const { db, actor } = scope;
  if (from.fileId) return summarise(scope, await ownUpload(db, actor, from.fileId), {}, can(scope, 'data', 'read'));
  const source = await readSource(db, { workspaceId: actor.workspaceId, name: from.source ?? '' });
  const newest = source?.files.at(-1);
  return source && newest ? summarise(scope, newest, source.settings, can(scope, 'data', 'read')) : [];
}

export interface UploadSummary extends Pick<StagedTable, 'layout' | 'stated'> {
  id: string;
  name: string;
  rowCount: number;
  columnCount: number;
  warnings: string[];
  /** Sources whose newest file has the same columns, or nearly. */
  fits: string[];
  /** Where the same bytes are already. */
  twins: { source: string; name: string; snapshotTime: string; isExcluded: boolean }[];
}

export async function sourcesFitting({ db, actor }: Scope, columns: readonly TableColumn[]): Promise<StoredSource[]> {
  const sources = await readSources(db, { workspaceId: actor.workspaceId, connection: null });
  const newest = ({ files }: StoredSource): TableColumn[] => files.at(-1)?.staged.columns ?? [];
  const same = sources.filter((source) => haveSameColumns(newest(source), columns));
  return same.length ? same : sources.filter((source) => isLaterFileOf(newest(source), columns));
}

export async function describeUpload(scope: Scope, fileId: string): Promise<UploadSummary> {
  requireUploading(scope);
  const { id, name, hash, table } = await ownUpload(scope.db, scope.actor, fileId);
  const fits = (await sourcesFitting(scope, table.columns)).map((source) => source.name);
  const placed = await scope.db.batchFile.findMany({
    where: { workspaceId: scope.actor.workspaceId, file: { hash } },
    include: { file: true, batch: { include: { source: true } } },
    take: 100,
  });
  const twins = placed
    .filter(({ file }) => storedFile(file).table.layout.sheet === table.layout.sheet)
    .map(({ file, batch, isExcluded }) => ({
      source: batch.source.name,
      name: file.name,
      snapshotTime: batch.snapshotTime.toISOString(),
      isExcluded,
    }));
  return {
    id,
    name,
    rowCount: table.rowCount,
    columnCount: table.columns.length,
    warnings: table.warnings,
    layout: table.layout,
    stated: table.stated,
    fits,
    twins,
  };
}

export type IncludedFile = { name: string; snapshotTime: string };

/** The files that loads read, for the questions that a new one raises. None for a source that does not exist. */
export async function includedFiles(scope: Scope, source: string): Promise<IncludedFile[]> {
  requireSourceAccess(scope);
  const { files = [] } = (await readSource(scope.db, { workspaceId: scope.actor.workspaceId, name: source })) ?? {};
  return files.map(({ name, snapshotTime }) => ({ name, snapshotTime }));
}

/** The source that has the file, and the page of its preview that shows the row. */
export async function locateRow(
  scope: Scope,
  placementId: string,
  row: number,
): Promise<{ sourceId: string; page: number }> {
  requireGrant(scope, 'data', 'read');
  const where = { id: placementId, workspaceId: scope.actor.workspaceId };
  const { batch, file } = orMissing(
    await scope.db.batchFile.findFirst({ where, include: { batch: true, file: true } }),
    'file',
  );
  return {
    sourceId: batch.sourceId,
    page: Math.max(Math.ceil((row - storedFile(file).table.layout.headerRow) / PAGE_SIZE), 1),
  };
}
