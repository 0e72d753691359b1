// Reading an upload again, another way.

import { z } from 'zod';
import { readRows, type TableRow } from '../../engine/intake/preview';
import { sameDocument } from '../../engine/model/document';
import { hasLeftOutUnits, type LayoutSettings, layoutSettingsSchema } from '../../engine/model/layout';
import { named } from '../../engine/model/ontology';
import { isRefusal, Refusal } from '../../engine/model/refusal';
import { haveSameColumns } from '../../engine/model/table';
import type { Scope } from '../access/scope';
import { runJob } from '../jobs/run-job';
import { ownUpload, type StoredFile } from './files';
import { readSource, readSources } from './read-sources';
import { type Received, requireUploading } from './upload';

export const restagingSchema = z.object({ id: z.string(), layout: layoutSettingsSchema });

const PREVIEWED_ROWS = 8;

/** Gives another upload, of the same bytes. */
export async function restage(scope: Scope, id: string, layout: LayoutSettings): Promise<StoredFile> {
  requireUploading(scope);
  const { db, actor } = scope;
  const { name, hash, bytes, hasOriginal } = await ownUpload(db, actor, id);
  if (!hasOriginal) throw new Refusal(`Rows of ${name} were erased, so it cannot be read another way.`);
  const received: Received = { name, hash, bytes, uploaderId: actor.userId, layout };
  return ownUpload(db, actor, await runJob(scope, 'stage', received));
}

/** The upload as an imported folder says, or as the source's newest file was read if that was corrected and suits this one. */
export async function readAsSourceDoes(scope: Scope, upload: StoredFile, source: string): Promise<StoredFile> {
  const { files = [], usual } =
    (await readSource(scope.db, { workspaceId: scope.actor.workspaceId, name: source })) ?? {};
  if (!usual?.layout) return upload;
  const newest = files.at(-1)?.staged;
  if (!newest?.stated || !sameDocument(newest.stated, usual.layout)) return restage(scope, upload.id, usual.layout);
  const { sheet, keepUnits } = newest.stated;
  const isOtherSheet =
    sheet !== undefined && sheet !== upload.table.layout.sheet && upload.table.layout.sheets?.includes(sheet);
  const lostRecord = keepUnits && hasLeftOutUnits(upload.table);
  if (!isOtherSheet && !lostRecord && haveSameColumns(newest.columns, upload.table.columns)) return upload;
  const again = await restage(scope, upload.id, newest.stated).catch((error) =>
    isRefusal(error) ? upload : Promise.reject(error),
  );
  const shared = ({ table }: StoredFile): number =>
    table.columns.filter(({ name }) => named(newest.columns, name)).length;
  return isOtherSheet || lostRecord || shared(again) > shared(upload) ? again : upload;
}

/** One sheet of an uploaded workbook, read as the source that has had this sheet before reads it. */
export async function sheetOf(scope: Scope, id: string, sheet: string): Promise<StoredFile> {
  requireUploading(scope);
  const sources = await readSources(scope.db, { workspaceId: scope.actor.workspaceId });
  const upload = await restage(scope, id, { sheet });
  const usual = sources.find(({ files }) => files.at(-1)?.staged.stated?.sheet === sheet);
  return usual ? readAsSourceDoes(scope, upload, usual.name) : upload;
}

export async function previewUpload(scope: Scope, id: string): Promise<{ headers: string[]; rows: TableRow[] }> {
  requireUploading(scope);
  const { table } = await ownUpload(scope.db, scope.actor, id);
  return {
    headers: table.columns.map(({ header, name }) => header.trim() || name),
    rows: await scope.engine.read((session) => readRows(session, table, { offset: 0, limit: PREVIEWED_ROWS })),
  };
}
