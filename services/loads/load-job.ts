import { Refusal } from '../../engine/model/refusal';
import { type Manifest, rejectsOf, TABLE_KINDS } from '../../engine/model/version';
import { quoted } from '../../engine/model/wording';
import type { Version } from '../../prisma/generated/client';
import type { JobHandler } from '../jobs/job';
import type { Db } from '../runtime/runtime';
import { setCurrentVersion } from './set-current';
import type { LoadRequest } from './start-load';
import { currentVersion, openVersion, type StoredState } from './versions';
import { type PinnedProject, pinProject } from './workspace-project';

const tablesOf = (manifest: Manifest): string =>
  [
    ...[...TABLE_KINDS, 'vault' as const].flatMap((kind) => manifest[kind].map(({ tableId }) => tableId)),
    manifest.rejectsTableId,
  ].join();

async function requireUnmoved(tx: Db, workspaceId: string, { pins, current }: PinnedProject): Promise<void> {
  const existing = new Set(
    (await tx.mapping.findMany({ where: { workspaceId }, select: { id: true } })).map(({ id }) => id),
  );
  const gone = pins.find(({ mappingId }) => !existing.has(mappingId));
  if (gone) throw new Refusal(`${quoted(gone.mappingName)} was deleted while this load ran. Load again.`);
  if ((await currentVersion(tx, workspaceId))?.id !== current?.id)
    throw new Refusal('Another version was made current while this load ran. Load again.');
}

/** The current version, or one that waits to replace it, if it is just what this load would make. */
async function twinOf(
  tx: Db,
  workspaceId: string,
  { inputs, current, pins }: PinnedProject,
  manifest: Manifest,
  state: StoredState,
): Promise<Version | undefined> {
  const waiting = state === 'published' ? [] : [{ state, baseNumber: current?.number ?? null }];
  const candidates = await tx.version.findMany({
    where: { workspaceId, inputs, isCleanedUp: false, OR: [{ id: current?.id ?? '' }, ...waiting] },
    include: { runs: { select: { mappingId: true } } },
  });
  return candidates.find(
    ({ runs, ...version }) =>
      runs.length === pins.length && tablesOf(JSON.parse(version.manifest)) === tablesOf(manifest),
  );
}

/** Builds a version's tables in a worker, and records it in the transaction that finishes the job. Gives the version's id. */
export const loadJob: JobHandler = async ({ id: jobId, workspaceId, input }, db, runTask) => {
  const { category, isTrial }: LoadRequest = JSON.parse(input);
  const pinned = await db.$transaction((tx) => pinProject(tx, workspaceId, category));
  const { project, ontologyRevision, pins, inputs, current } = pinned;
  const { manifest, holds } = await runTask({
    kind: 'load',
    project,
    current: current && (await openVersion(db, current)),
  });

  return async (tx) => {
    await requireUnmoved(tx, workspaceId, pinned);
    const undone = await tx.version.findFirst({ where: { workspaceId, inputs, state: 'rolled_back' } });
    if (undone) holds.push(`It has the same inputs as version ${undone.number}, which was rolled back.`);
    const state: StoredState = isTrial ? 'trial' : holds.length ? 'held' : 'published';
    const twin = await twinOf(tx, workspaceId, pinned, manifest, state);
    if (twin) return twin.id;

    const latest = await tx.version.aggregate({ where: { workspaceId }, _max: { number: true } });
    const { id: versionId } = await tx.version.create({
      data: {
        workspaceId,
        jobId,
        number: (latest._max.number ?? 0) + 1,
        baseNumber: current?.number,
        ontologyRevision,
        inputs,
        state,
        holds: JSON.stringify(holds),
        manifest: JSON.stringify(manifest),
        recipe: { create: { document: JSON.stringify(pinned.recipe) } },
      },
    });
    await tx.mappingRun.createMany({
      data: pins.map((pin) => ({
        ...pin,
        workspaceId,
        versionId,
        rejects: rejectsOf(manifest.report, pin.mappingName),
      })),
    });
    if (state === 'published') await setCurrentVersion(tx, workspaceId, versionId);
    return versionId;
  };
};
