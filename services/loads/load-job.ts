import { groupBy, sum } from '../../engine/model/collections';
import { Refusal } from '../../engine/model/refusal';
import { quoted } from '../../engine/model/wording';
import type { JobHandler } from '../jobs/job';
import { pinProject } from './workspace-project';

/** Builds a version's tables in a worker, then makes it current in the transaction that finishes the job. */
export const loadJob: JobHandler = async ({ id: jobId, workspaceId }, db, runTask) => {
  const { project, ontologyRevision, pins } = await db.$transaction((tx) => pinProject(tx, workspaceId));
  const manifest = await runTask({ kind: 'load', project });
  const accounts = groupBy(manifest.report.files, ({ mapping }) => mapping);

  return async (tx) => {
    const existing = new Set(
      (await tx.mapping.findMany({ where: { workspaceId }, select: { id: true } })).map(({ id }) => id),
    );
    const gone = pins.find(({ mappingId }) => !existing.has(mappingId));
    if (gone) throw new Refusal(`${quoted(gone.mappingName)} was deleted while this load ran. Load again.`);

    const latest = await tx.version.aggregate({ where: { workspaceId }, _max: { number: true } });
    const number = (latest._max.number ?? 0) + 1;
    const { id: versionId } = await tx.version.create({
      data: { workspaceId, jobId, number, ontologyRevision, manifest: JSON.stringify(manifest) },
    });
    await tx.mappingRun.createMany({
      data: pins.map(({ placementIds, ...pin }) => ({
        ...pin,
        workspaceId,
        versionId,
        placementIds: JSON.stringify(placementIds),
        rejects: sum(accounts.get(pin.mappingName)?.map(({ rejects }) => rejects) ?? []),
      })),
    });
    await tx.workspace.update({ where: { id: workspaceId }, data: { currentVersionId: versionId } });
    return versionId;
  };
};
