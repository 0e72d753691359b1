// Gives a workspace a project folder's sources and files. No source or file is ever taken away.

import type { FolderFile } from '../../engine/folder/read-batches';
import type { FolderSource } from '../../engine/folder/read-source';
import { sameDocument } from '../../engine/model/document';
import { layoutSettingsIn } from '../../engine/model/layout';
import type { PreparerChoice, PreparerKind } from '../../engine/model/preparer';
import { PREPARER_KINDS } from '../../engine/model/preparer';
import { counted, listed, quoted } from '../../engine/model/wording';
import type { Actor } from '../access/scope';
import { orMissing } from '../access/scope';
import { pinOf } from '../loads/source-pins';
import type { Db } from '../runtime/runtime';
import { readingSettingsSchema } from '../sources/change-source';
import { fingerprintOf } from '../sources/files';
import { batchIdFor, sourceIdFor } from '../sources/place-files';
import type { FileReading } from '../sources/read-sources';
import { allFilesOf, type PlacedFile, preparedFields, readSource, type StoredSource } from '../sources/read-sources';
import type { Change, Step } from './apply-documents';

const isSame = (file: FolderFile, placed: PlacedFile): boolean =>
  fingerprintOf({ hash: file.hash as string, table: file.staged }) ===
  fingerprintOf({ hash: placed.hash, table: placed.staged });

/** Which stored file each of the folder's is: one with its bytes and time, or else one that was given another time. */
function pairFiles(files: readonly FolderFile[], stored: readonly PlacedFile[]): Map<FolderFile, PlacedFile> {
  const [pairs, free] = [new Map<FolderFile, PlacedFile>(), new Set(stored)];
  const tests: ((file: FolderFile, placed: PlacedFile) => boolean)[] = [
    (file, placed) => file.snapshotTime === placed.snapshotTime,
    // A dated name with the same bytes is a new snapshot in which nothing changed.
    (file, placed) => file.name === placed.name,
  ];
  for (const isPair of tests)
    for (const file of files.filter((one) => !pairs.has(one))) {
      const placed = [...free].find((one) => isSame(file, one) && isPair(file, one));
      if (placed && free.delete(placed)) pairs.set(file, placed);
    }
  return pairs;
}

async function choiceOf(
  tx: Db,
  { workspaceId }: Actor,
  names: Partial<Record<PreparerKind, string>>,
): Promise<PreparerChoice> {
  const idOf = async (kind: PreparerKind): Promise<string | undefined> =>
    (await tx.preparer.findFirst({ where: { workspaceId, kind, name: names[kind] ?? '' } }))?.id;
  return { importerId: await idOf('importer'), transformerId: await idOf('transformer') };
}

/** Files that are stored stay as they were read. */
async function applyReading(tx: Db, actor: Actor, { name, settings }: FolderSource): Promise<string[]> {
  const { id, usual } = orMissing(await readSource(tx, { workspaceId: actor.workspaceId, name }), 'source');
  const wanted: FileReading = { layout: layoutSettingsIn(settings), preparedWith: await choiceOf(tx, actor, settings) };
  if (sameDocument(usual, wanted)) return [];
  await tx.source.update({ where: { id }, data: { nextFile: JSON.stringify(wanted) } });
  const ways = [
    wanted.layout ? `the layout ${JSON.stringify(wanted.layout)}` : 'the layout that is detected',
    ...PREPARER_KINDS.map((kind) => (settings[kind] ? `the ${kind} ${quoted(settings[kind])}` : `no ${kind}`)),
  ];
  return [`Read its next file with ${listed(ways)}.`];
}

async function addFile(tx: Db, actor: Actor, sourceId: string, file: FolderFile): Promise<string> {
  const { workspaceId, userId } = actor;
  const { name, hash, bytes, staged, table, isExcluded, lockedRows = [] } = file;
  const stored = {
    workspaceId,
    name,
    hash: hash as string,
    bytes: bytes ?? 0,
    hasOriginal: bytes !== undefined,
    table: JSON.stringify(staged),
    uploaderId: userId,
  };
  const data = {
    workspaceId,
    isExcluded,
    lockedRows: JSON.stringify(lockedRows),
    fileId: (await tx.file.create({ data: stored })).id,
    batchId: await batchIdFor(tx, actor, sourceId, file.snapshotTime),
    ...preparedFields(table, await choiceOf(tx, actor, file)),
  };
  return (await tx.batchFile.create({ data })).id;
}

async function applySource(tx: Db, actor: Actor, source: FolderSource, before?: StoredSource): Promise<string[]> {
  const { workspaceId } = actor;
  const sourceId = await sourceIdFor(tx, actor, source.name);
  const details: string[] = [];
  const settings = readingSettingsSchema.strip().parse(source.settings);
  if (!sameDocument(settings, before?.settings ?? {})) {
    await tx.source.update({
      where: { id: sourceId },
      data: { settings: JSON.stringify(settings), revision: { increment: 1 } },
    });
    details.push(`Read values with ${JSON.stringify(settings)}, not ${JSON.stringify(before?.settings ?? {})}.`);
  }
  const isPaired = (stored: PlacedFile): boolean => [...pairs.values()].includes(stored);
  const pairs = pairFiles(source.files, before ? allFilesOf(before) : []);
  const placementIds: string[] = [];
  for (const file of source.files) {
    const { name, snapshotTime, isExcluded } = file;
    const placed = pairs.get(file);
    placementIds.push(placed?.placementId ?? (await addFile(tx, actor, sourceId, file)));
    if (!placed)
      details.push(
        `Add ${name}, ${counted(file.table.rowCount, 'record')} of ${snapshotTime.slice(0, 10)}${isExcluded ? ', excluded' : ''}.`,
      );
    // A file that was edited in the folder takes the place of what it was.
    const replaced =
      isExcluded === undefined &&
      before?.files.find((one) => one.name === name && one.snapshotTime === snapshotTime && !isPaired(one));
    if (replaced) {
      await tx.batchFile.update({ where: { id: replaced.placementId }, data: { isExcluded: true } });
      await tx.batchFile.update({ where: { id: placementIds.at(-1) }, data: { isExcluded: false } });
      details.push(`Exclude the stored ${name}, which the folder’s replaces.`);
    }
    if (!placed || isExcluded === undefined) continue;
    if (isExcluded !== placed.isExcluded) details.push(`${isExcluded ? 'Exclude' : 'Include'} ${name}.`);
    if (snapshotTime !== placed.snapshotTime) details.push(`Move ${name} to ${snapshotTime}.`);
    await tx.batchFile.update({
      where: { id: placed.placementId },
      data: { isExcluded, batchId: await batchIdFor(tx, actor, sourceId, snapshotTime) },
    });
  }
  const known = (await tx.retiredMapping.findMany({ where: { workspaceId, sourcePin: { contains: sourceId } } })).map(
    ({ document }) => JSON.parse(document).name,
  );
  for (const { mapping, deletedAt, files, settings: then } of source.deleted) {
    // Two deleted mappings may have one name, so each stored one stands for one of the folder's.
    const at = known.indexOf(mapping.name);
    if (at >= 0) {
      known.splice(at, 1);
      continue;
    }
    const pinned = files.map((file) => ({ ...file, placementId: placementIds[file.position] }));
    const pin = pinOf({ id: sourceId, name: source.name, settings: then, files: pinned });
    await tx.retiredMapping.create({
      data: { workspaceId, deletedAt, document: JSON.stringify(mapping), sourcePin: JSON.stringify(pin) },
    });
    details.push(`Keep what the deleted mapping ${quoted(mapping.name)} had loaded.`);
  }
  return [...details, ...(await applyReading(tx, actor, source))];
}

export const applySources: Step = async (tx, actor, { sources }) => {
  const changes: Change[] = [];
  for (const source of sources) {
    const before = await readSource(tx, { workspaceId: actor.workspaceId, name: source.name });
    const details = await applySource(tx, actor, source, before);
    if (!before || details.length)
      changes.push({ subject: `Source ${quoted(source.name)}`, action: before ? 'change' : 'add', details });
  }
  return changes;
};
