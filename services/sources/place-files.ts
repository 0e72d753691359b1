// Which files a source has, and under which snapshot times.

import { z } from 'zod';
import { sameDocument } from '../../engine/model/document';
import type { PreparerChoice } from '../../engine/model/preparer';
import { Refusal } from '../../engine/model/refusal';
import { proposedTimeInName } from '../../engine/model/source';
import { listed } from '../../engine/model/wording';
import type { BatchFile, File } from '../../prisma/generated/client';
import { type Actor, type Author, audit, orMissing, requireGrant, type Scope } from '../access/scope';
import type { Db } from '../runtime/runtime';
import { fingerprintOf, type StoredFile, storedFile } from './files';
import { preparedFields } from './read-sources';

/** What to do where the source has files of that date already: exclude them, or become another part of their batch. */
export const onSameDate = z.enum(['replace', 'add']).optional();

export const fileMoveSchema = z.object({ id: z.string(), snapshotTime: z.iso.datetime(), onSameDate });

export const thisSecond = (): string => new Date(Math.floor(Date.now() / 1000) * 1000).toISOString();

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

export async function batchIdFor(tx: Db, { workspaceId }: Author, sourceId: string, time: string): Promise<string> {
  const key = { sourceId, snapshotTime: new Date(time) };
  return (await tx.batch.upsert({ where: { sourceId_snapshotTime: key }, create: { workspaceId, ...key }, update: {} }))
    .id;
}

/** The batch's excluded file with these bytes. One that is included would count twice, and is refused. */
async function excludedTwin(
  tx: Db,
  batchId: string,
  sought: StoredFile,
): Promise<(BatchFile & { file: File }) | undefined> {
  const { name, hash } = sought;
  const alike = await tx.batchFile.findMany({ where: { batchId, file: { hash } }, include: { file: true } });
  const twins = alike.filter(({ file }) => fingerprintOf(storedFile(file)) === fingerprintOf(sought));
  const included = twins.find(({ isExcluded }) => !isExcluded);
  if (included) throw new Refusal(`${name} is in this batch already, as ${included.file.name}.`);
  return twins[0];
}

/** `file.table` is what loads will read. Gives the placement's id. */
export async function placeFile(
  tx: Db,
  actor: Author,
  sourceId: string,
  file: StoredFile,
  time: string,
  preparedWith: PreparerChoice = {},
): Promise<string> {
  const batchId = await batchIdFor(tx, actor, sourceId, time);
  const twin = await excludedTwin(tx, batchId, file);
  await tx.source.update({ where: { id: sourceId }, data: { nextFile: null } });
  await audit(tx, actor, 'source.add-file', file.name);
  if (twin && !twin.prepared && sameDocument(storedFile(twin.file).table, file.table))
    return (await tx.batchFile.update({ where: { id: twin.id }, data: { isExcluded: false } })).id;
  const data = {
    workspaceId: actor.workspaceId,
    batchId,
    fileId: file.id,
    ...preparedFields(file.table, preparedWith),
  };
  if (await tx.batchFile.count({ where: { batchId, fileId: file.id } }))
    throw new Refusal(`${file.name} is in this batch already, excluded. Include it, and reprocess it there.`);
  return (await tx.batchFile.create({ data })).id;
}

export async function makeRoom(
  tx: Db,
  actor: Actor,
  sourceId: string,
  times: readonly string[],
  choice: z.infer<typeof onSameDate>,
): Promise<void> {
  const where = { isExcluded: false, batch: { sourceId, snapshotTime: { in: times.map((time) => new Date(time)) } } };
  const names = (await tx.batchFile.findMany({ where, include: { file: true } })).map(({ file }) => file.name);
  if (names.length === 0 || choice === 'add') return;
  if (!choice)
    throw new Refusal(
      `The source has ${listed(names)} for that date already. Choose whether to replace or to add.`,
      'stale',
    );
  await tx.batchFile.updateMany({ where, data: { isExcluded: true } });
  await audit(tx, actor, 'source.exclude-file', listed(names));
}

const PLACEMENT = { file: true, batch: true } as const;

/** Gives a file another snapshot time. Versions that were made before keep the old one. */
export async function moveFile(
  scope: Scope,
  { id, snapshotTime, ...input }: z.infer<typeof fileMoveSchema>,
): Promise<void> {
  requireGrant(scope, 'data', 'write');
  const { actor } = scope;
  await scope.db.$transaction(async (tx) => {
    const where = { id, workspaceId: actor.workspaceId };
    const { file, batch, isExcluded } = orMissing(await tx.batchFile.findFirst({ where, include: PLACEMENT }), 'file');
    const batchId = await batchIdFor(tx, actor, batch.sourceId, snapshotTime);
    if (batchId === batch.id) return;
    if (!isExcluded) await makeRoom(tx, actor, batch.sourceId, [snapshotTime], input.onSameDate);
    if ((await excludedTwin(tx, batchId, storedFile(file)))?.fileId === file.id)
      throw new Refusal(`${file.name} is in that batch already, excluded. Include it there instead.`);
    await tx.batchFile.update({ where, data: { batchId } });
    await audit(tx, actor, 'source.move-file', `${file.name} to ${snapshotTime}`);
  });
}

/** An excluded file stays stored, and is left out of later loads. */
export async function setExcluded(scope: Scope, placementId: string, isExcluded: boolean): Promise<void> {
  requireGrant(scope, 'data', 'write');
  const { actor } = scope;
  await scope.db.$transaction(async (tx) => {
    const where = { id: placementId, workspaceId: actor.workspaceId };
    const placement = orMissing(await tx.batchFile.findFirst({ where, include: PLACEMENT }), 'file');
    if (placement.isExcluded && !isExcluded) await excludedTwin(tx, placement.batchId, storedFile(placement.file));
    await tx.batchFile.update({ where, data: { isExcluded } });
    await audit(tx, actor, isExcluded ? 'source.exclude-file' : 'source.include-file', placement.file.name);
  });
}
