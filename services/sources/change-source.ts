import { z } from 'zod';
import { nameSchema } from '../../engine/model/names';
import { Refusal } from '../../engine/model/refusal';
import { proposedTimeInName, sourceSettingsSchema } from '../../engine/model/source';
import { quoted } from '../../engine/model/wording';
import { type Actor, audit, orMissing, requireGrant, type Scope } from '../access/scope';
import type { Db } from '../runtime/runtime';
import { ownUpload, type StoredFile } from './files';

/** The settings that say how values are read. The layout ones are fixed when a file is staged. */
export const readingSettingsSchema = sourceSettingsSchema.pick({
  dateOrder: true,
  decimal: true,
  timeZone: true,
  nullValues: true,
});

export const newFilesSchema = z.object({
  source: nameSchema.pipe(z.string().trim().min(1, 'The source needs a name.')),
  files: z
    .array(z.object({ id: z.string(), snapshotTime: z.iso.datetime().optional() }))
    .min(1)
    .max(1_000),
});

const thisSecond = (): string => new Date(Math.floor(Date.now() / 1000) * 1000).toISOString();

/** The date in its name, else `now`. Files that are added together share one `now`, and so one batch. */
export const proposedSnapshotTime = (fileName: string, now = thisSecond()): string =>
  proposedTimeInName(fileName) ?? now;

export async function sourceIdFor(tx: Db, { workspaceId }: Actor, name: string): Promise<string> {
  return (
    await tx.source.upsert({
      where: { workspaceId_name: { workspaceId, name } },
      create: { workspaceId, name },
      update: {},
    })
  ).id;
}

export async function placeFile(tx: Db, actor: Actor, sourceId: string, file: StoredFile, time: string): Promise<void> {
  const { workspaceId } = actor;
  const key = { sourceId, snapshotTime: new Date(time) };
  const batch = await tx.batch.upsert({
    where: { sourceId_snapshotTime: key },
    create: { workspaceId, ...key },
    update: {},
  });
  const twin = await tx.batchFile.findFirst({
    where: { batchId: batch.id, file: { hash: file.hash } },
    include: { file: true },
  });
  if (twin)
    throw new Refusal(
      `${file.name} is in this batch already, as ${twin.file.name}${twin.isExcluded ? ', which is excluded' : ''}.`,
    );
  await tx.batchFile.create({ data: { workspaceId, batchId: batch.id, fileId: file.id } });
  await audit(tx, actor, 'source.add-file', file.name);
}

/** Adds uploads to a source, which is created if it is new. Gives the source's id. */
export async function addFiles(scope: Scope, { source, files }: z.infer<typeof newFilesSchema>): Promise<string> {
  requireGrant(scope, 'data', 'write');
  const { actor } = scope;
  const now = thisSecond();
  return scope.db.$transaction(async (tx) => {
    if (!(await tx.source.count({ where: { workspaceId: actor.workspaceId, name: source } })))
      requireGrant(scope, 'sources', 'write');
    const sourceId = await sourceIdFor(tx, actor, source);
    for (const { id, snapshotTime } of files) {
      const file = await ownUpload(tx, actor, id);
      await placeFile(tx, actor, sourceId, file, snapshotTime ?? proposedSnapshotTime(file.name, now));
    }
    return sourceId;
  });
}

/** An excluded file stays stored, and is left out of later loads. */
export async function setExcluded(scope: Scope, placementId: string, isExcluded: boolean): Promise<void> {
  requireGrant(scope, 'data', 'write');
  const { actor } = scope;
  await scope.db.$transaction(async (tx) => {
    const where = { id: placementId, workspaceId: actor.workspaceId };
    const { file } = orMissing(await tx.batchFile.findFirst({ where, include: { file: true } }), 'file');
    await tx.batchFile.update({ where, data: { isExcluded } });
    await audit(tx, actor, isExcluded ? 'source.exclude-file' : 'source.include-file', file.name);
  });
}

type ReadingSettings = z.infer<typeof readingSettingsSchema>;

async function changeSettings(
  scope: Scope,
  which: { id: string } | { name: string },
  change: (current: ReadingSettings, revision: number) => ReadingSettings,
): Promise<void> {
  requireGrant(scope, 'sources', 'write');
  await scope.db.$transaction(async (tx) => {
    const { id, name, settings, revision } = orMissing(
      await tx.source.findFirst({ where: { ...which, workspaceId: scope.actor.workspaceId } }),
      'source',
    );
    await tx.source.update({
      where: { id },
      data: { settings: JSON.stringify(change(JSON.parse(settings), revision)), revision: revision + 1 },
    });
    await audit(tx, scope.actor, 'source.settings', name);
  });
}

export const saveSettings = (
  scope: Scope,
  id: string,
  baseRevision: number,
  settings: ReadingSettings,
): Promise<void> =>
  changeSettings(scope, { id }, (_, revision) => {
    if (revision !== baseRevision)
      throw new Refusal('Someone changed these settings after you opened them. Reload to see theirs.', 'stale');
    return settings;
  });

/** Records the answer to a question that a load asked. */
export const answerQuestion = (scope: Scope, source: string, answer: ReadingSettings): Promise<void> =>
  changeSettings(scope, { name: source }, (current) => {
    const isSettled = Object.entries(answer).some(
      ([setting, value]) => (Reflect.get(current, setting) ?? value) !== value,
    );
    if (isSettled)
      throw new Refusal(
        `That has been answered otherwise since. Change it in the settings of ${quoted(source)}.`,
        'stale',
      );
    return { ...current, ...answer };
  });
