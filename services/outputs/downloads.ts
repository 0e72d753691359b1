// A version in one of the open formats, as a zip file.
import { mkdir, rm } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { z } from 'zod';
import { entriesIn, zipped } from '../../engine/folder/zip';
import { EXPORT_FORMATS, type ExportFormat } from '../../engine/model/export';
import { audit, orMissing, type Scope } from '../access/scope';
import type { JobHandler } from '../jobs/job';
import { runJob } from '../jobs/run-job';
import { graphFrom } from '../loads/explore';
import { findVersion, openVersion } from '../loads/versions';

export const downloadSchema = z.object({
  format: z.enum(EXPORT_FORMATS),
  version: z.int().optional(),
  /** `now`, `YYYY-MM-DD`, or absent for the full history. */
  asOf: z.string().optional(),
});

interface ExportOrder {
  version: number;
  asOf?: string;
  format: ExportFormat;
  folder: string;
}

export const exportJob: JobHandler = async ({ workspaceId, input }, db, runTask) => {
  const { version, asOf, format, folder }: ExportOrder = JSON.parse(input);
  const opened = await openVersion(db, await findVersion(db, workspaceId, version));
  await runTask({ kind: 'export', excerpt: { ...opened, asOf }, format, folder });
  return async () => folder;
};

export async function download(
  scope: Scope,
  { format, version, asOf }: z.infer<typeof downloadSchema>,
): Promise<{ name: string; body: Readable }> {
  const { graph, vantage } = orMissing(
    await graphFrom(scope, { version, asOf: asOf === 'now' ? undefined : asOf }),
    'graph',
  );
  const name = `version-${vantage.version}-${asOf ? graph.asOf.slice(0, 10) : 'history'}-${format}.zip`;
  const folder = scope.engine.store.scratchPath();
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true });
  await mkdir(folder);
  try {
    const order: ExportOrder = { version: vantage.version, asOf: asOf ? graph.asOf : undefined, format, folder };
    await runJob(scope, 'export', order);
    await audit(scope.db, scope.actor, 'version.download', name);
    return { name, body: zipped(await entriesIn(folder)).once('close', remove) };
  } catch (error) {
    await remove();
    throw error;
  }
}
