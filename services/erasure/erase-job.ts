// The one exception to immutability: it writes replacements, repoints what used them in one transaction, and deletes.

import type { Erased } from '../../engine/erase/erase';
import { sum } from '../../engine/model/collections';
import { sameDocument } from '../../engine/model/document';
import type { ErasureTarget } from '../../engine/model/erasure';
import { isRefusal, Refusal } from '../../engine/model/refusal';
import type { StagedTable } from '../../engine/model/table';
import { type Manifest, rejectsOf } from '../../engine/model/version';
import { counted, quoted } from '../../engine/model/wording';
import type { Job, PrismaClient } from '../../prisma/generated/client';
import { type Author, audit } from '../access/scope';
import type { JobHandler, RunTask } from '../jobs/job';
import { projectOf, type Recipe } from '../loads/recipes';
import type { SourcePin } from '../loads/source-pins';
import { currentVersion, markCleanedUp } from '../loads/versions';
import { inputsOf } from '../loads/workspace-project';
import { ontologyAt } from '../ontology/read-ontology';
import { compact } from '../runtime/database';
import type { Db } from '../runtime/runtime';
import { allFilesOf, type PlacedFile, type StoredSource } from '../sources/read-sources';
import { removeUnnamedFiles } from '../storage/tidy';
import { type Findings, findingsOf, type Stock, takeStock } from './findings';
import { scrubbed, textsOf, tracesIn } from './traces';

export interface ErasureOrder {
  target: ErasureTarget;
  digest: string;
  author: Author;
}

export interface ErasureOutcome {
  summary: string;
  /** Old versions that could not be made again without the rows, and so keep only their counts. */
  cleanedUp: number[];
}

interface Repointing {
  sources: StoredSource[];
  pin(pin: SourcePin): SourcePin;
}

function repointing({ sources, doomedPlacements }: Stock, { replacements }: Erased): Repointing {
  const fileIds = new Map(sources.flatMap(allFilesOf).map(({ placementId, id }) => [placementId, id]));
  const replaced = (placementId: string, table: StagedTable): StagedTable =>
    replacements[`${fileIds.get(placementId)} ${table.id}`] ?? table;
  const staying = <T extends { placementId: string }>(files: readonly T[]): T[] =>
    files.filter(({ placementId }) => !doomedPlacements.includes(placementId));
  const repoint = (files: readonly PlacedFile[]): PlacedFile[] =>
    staying(files).map((file) => ({
      ...file,
      staged: replaced(file.placementId, file.staged),
      table: replaced(file.placementId, file.table),
    }));
  return {
    sources: sources.map((source) => ({ ...source, files: repoint(source.files), excluded: repoint(source.excluded) })),
    pin: (pin) => ({
      ...pin,
      files: staying(pin.files).map((file) => ({
        ...file,
        prepared: file.prepared && replaced(file.placementId, file.prepared),
      })),
    }),
  };
}

interface Remade {
  id: string;
  number: number;
  /** Absent where the load was refused. */
  made?: { recipe: Recipe; manifest: Manifest; inputs: string };
}

async function remake(
  db: Db,
  workspaceId: string,
  { versions }: Findings,
  { sources, pin }: Repointing,
  runTask: RunTask,
): Promise<Remade[]> {
  const current = await currentVersion(db, workspaceId);
  const remade: Remade[] = [];
  for (const { id, number, ontologyRevision, recipe: old } of versions) {
    const recipe = {
      ...old,
      sources: old.sources.map(pin),
      frozen: old.frozen.map((entry) => ({ ...entry, source: pin(entry.source) })),
    };
    const project = projectOf(recipe, await ontologyAt(db, workspaceId, ontologyRevision), sources);
    const loaded = await runTask({ kind: 'load', project }).catch((error) => {
      if (!isRefusal(error) || error.kind === 'disk_full' || error.kind === 'unavailable') throw error;
      if (id === current?.id)
        throw new Refusal(
          `Nothing was erased, since the current version cannot be made without those rows. ${error.message}`,
        );
    });
    remade.push({
      id,
      number,
      made: loaded ? { recipe, manifest: loaded.manifest, inputs: inputsOf(project) } : undefined,
    });
  }
  return remade;
}

async function replaceFiles(
  tx: Db,
  workspaceId: string,
  stock: Stock,
  { removedIds, hashes }: Findings,
  { sources }: Repointing,
): Promise<void> {
  await tx.batchFile.deleteMany({ where: { id: { in: stock.doomedPlacements } } });
  await tx.job.deleteMany({ where: { subjectId: { in: stock.doomedPlacements } } });
  await tx.batch.deleteMany({ where: { workspaceId, files: { none: {} } } });
  await tx.attachment.updateMany({
    where: { fileId: { in: removedIds } },
    data: { fileId: null, problem: 'This file was erased.' },
  });
  await tx.file.deleteMany({ where: { id: { in: removedIds } } });
  await tx.file.updateMany({ where: { workspaceId, hash: { in: hashes } }, data: { hasOriginal: false } });
  for (const { id, placementId, hash, staged, table } of sources.flatMap(allFilesOf)) {
    if (!hashes.includes(hash)) continue;
    await tx.file.update({ where: { id }, data: { table: JSON.stringify(staged) } });
    // A validation lists cells.
    await tx.batchFile.update({
      where: { id: placementId },
      data: { prepared: table.isPrepared ? JSON.stringify(table) : null, validation: null },
    });
  }
}

async function replaceVersions(
  tx: Db,
  workspaceId: string,
  remade: readonly Remade[],
  { pin }: Repointing,
): Promise<void> {
  const repointed = (sourcePin: string): string => JSON.stringify(pin(JSON.parse(sourcePin)));
  for (const { id: versionId, made } of remade) {
    if (!made) {
      await markCleanedUp(tx, versionId);
      continue;
    }
    const { recipe, manifest, inputs } = made;
    await tx.version.update({
      where: { id: versionId },
      data: { inputs, manifest: JSON.stringify(manifest), recipe: { update: { document: JSON.stringify(recipe) } } },
    });
    for (const { mappingId, mappingName, sourcePin } of await tx.mappingRun.findMany({ where: { versionId } }))
      await tx.mappingRun.updateMany({
        where: { versionId, mappingId },
        data: {
          sourcePin: repointed(sourcePin),
          rejects: rejectsOf(manifest.report, mappingName),
        },
      });
  }
  for (const { id, sourcePin } of await tx.retiredMapping.findMany({ where: { workspaceId } }))
    await tx.retiredMapping.update({ where: { id }, data: { sourcePin: repointed(sourcePin) } });
  // What a destination was sent has the rows too, so its next push compares afresh.
  await tx.destination.updateMany({ where: { workspaceId }, data: { tableIds: '[]' } });
}

/** It names no key. */
function summaryOf({ subject }: Stock, { preview: { files } }: Findings): string {
  const rows = counted(sum(files.filter(({ source }) => source !== undefined).map((file) => file.rows)), 'row');
  return `${subject ? `One ${subject.entity}` : `A batch of ${files[0]?.source}`}: ${rows} in ${counted(files.length, 'file')}`;
}

const outdated = (): Refusal =>
  new Refusal('Files or mappings changed after the confirmation, so nothing was erased. Start again.', 'stale');

async function replaceAll(
  { id, attempt, workspaceId }: Job,
  { target, digest, author }: ErasureOrder,
  db: PrismaClient,
  runTask: RunTask,
): Promise<ErasureOutcome> {
  const stock = await db.$transaction((tx) => takeStock(tx, workspaceId, target));
  const texts = textsOf(await tracesIn(db, workspaceId));
  const erased = await runTask({ ...stock, kind: 'erase', texts, writes: true });
  const findings = await findingsOf(db, workspaceId, stock, erased, []);
  if (findings.preview.digest !== digest) throw outdated();
  const open = erased.elsewhere.find(({ treatment }) => !treatment);
  if (open)
    throw new Refusal(
      `Nothing was erased. Say what to do where ${quoted(open.column ?? '')} of ${quoted(open.source)} has the key.`,
    );
  const repoint = repointing(stock, erased);
  const remade = await remake(db, workspaceId, findings, repoint, runTask);
  // People may have gone on talking to the copilot meanwhile.
  const since = textsOf(await tracesIn(db, workspaceId));
  const mentions = sameDocument(since, texts)
    ? erased
    : await runTask({ ...stock, kind: 'erase', texts: since, writes: false });
  const outcome = {
    summary: summaryOf(stock, findings),
    cleanedUp: remade.filter(({ made }) => !made).map(({ number }) => number),
  };
  await db.$transaction(async (tx) => {
    const { count } = await tx.job.updateMany({
      where: { id, attempt, state: 'running' },
      data: { input: JSON.stringify({ outcome }) },
    });
    const current = await currentVersion(tx, workspaceId);
    if (
      !count ||
      !sameDocument(await takeStock(tx, workspaceId, target), stock) ||
      remade.some((one) => one.id === current?.id && !one.made)
    )
      throw outdated();
    await replaceFiles(tx, workspaceId, stock, findings, repoint);
    await replaceVersions(tx, workspaceId, remade, repoint);
    for (const { trace, texts: left } of scrubbed(await tracesIn(tx, workspaceId), mentions)) await trace.replace(left);
    await audit(tx, author, `erasure.${target.kind}`, outcome.summary);
  });
  return outcome;
}

/** Once the replacements are in place, its input holds the outcome and no key, so that after a crash only the deleting is left. */
export const eraseJob: JobHandler = async (job, db, runTask, store) => {
  const order: ErasureOrder | { outcome: ErasureOutcome } = JSON.parse(job.input);
  const outcome = 'outcome' in order ? order.outcome : await replaceAll(job, order, db, runTask);
  try {
    await removeUnnamedFiles(db, job.workspaceId, store);
    await store.abortWrites();
    await compact(db);
  } catch (error) {
    throw new Refusal(
      `The rows are out of use, but some of their bytes are still on the disk. Erase any key again to clear them. ${(error as Error).message}`,
    );
  }
  return async () => JSON.stringify(outcome);
};

/** Gives an `ErasurePreview` as JSON. */
export const searchJob: JobHandler = async ({ workspaceId, input }, db, runTask) => {
  const stock = await db.$transaction((tx) => takeStock(tx, workspaceId, JSON.parse(input)));
  const traces = await tracesIn(db, workspaceId);
  const erased = await runTask({ ...stock, kind: 'erase', texts: textsOf(traces), writes: false });
  const { preview } = await findingsOf(db, workspaceId, stock, erased, traces);
  return async () => JSON.stringify(preview);
};
