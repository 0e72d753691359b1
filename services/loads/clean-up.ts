// Frees the tables of old versions. Original files and the tables that they were parsed into are never touched.

import { readdir, rm, stat } from 'node:fs/promises';
import { parse } from 'node:path';
import { z } from 'zod';
import { distinct } from '../../engine/model/collections';
import type { Manifest } from '../../engine/model/version';
import type { Store } from '../../engine/run/store';
import type { Version } from '../../prisma/generated/client';
import { audit, requireAdmin, type Scope } from '../access/scope';
import type { JobHandler } from '../jobs/job';
import { runJob } from '../jobs/run-job';
import type { Db } from '../runtime/runtime';
import { storedFile } from '../sources/files';
import type { SourcePin } from './source-pins';
import { currentVersion, isWaiting, stateOf } from './versions';

export const cleanUpSchema = z.object({ keep: z.int().min(1).max(100_000) });

export interface CleanUp {
  versions: number;
  bytes: number;
}

/** A table that nothing names may belong to an upload that is being parsed. */
const GRACE_MS = 86_400_000;

const tablesOf = ({ manifest }: Version): string[] => (JSON.parse(manifest) as Manifest).storedIds;

/** All but the newest `keep`, the current one, the one that it would roll back to, and those that wait. */
async function oldVersions(db: Db, workspaceId: string, keep: number): Promise<Version[]> {
  const current = await currentVersion(db, workspaceId);
  const versions = await db.version.findMany({
    where: { workspaceId, isCleanedUp: false },
    orderBy: { number: 'desc' },
  });
  return versions
    .slice(keep)
    .filter(
      (version) =>
        version.id !== current?.id && version.number !== current?.baseNumber && !isWaiting(stateOf(version, current)),
    );
}

/** Files' tables as parsed, as prepared now, and as the versions and deleted mappings that stay have read them. */
async function sourceTables(db: Db, kept: readonly Version[]): Promise<string[]> {
  const keptIds = new Set(kept.map(({ id }) => id));
  const runs = await db.mappingRun.findMany({ select: { versionId: true, sourcePin: true } });
  const pins = [...runs.filter(({ versionId }) => keptIds.has(versionId)), ...(await db.retiredMapping.findMany())];
  return [
    ...(await db.file.findMany()).map((file) => storedFile(file).table.id),
    ...(await db.batchFile.findMany()).flatMap(({ prepared, received, validation }) => [
      JSON.parse(prepared ?? '{}').id,
      JSON.parse(received ?? '{}').tableId,
      JSON.parse(validation ?? '{}').tableId,
    ]),
    ...distinct(pins.map(({ sourcePin }) => sourcePin)).flatMap((pin) =>
      (JSON.parse(pin) as SourcePin).files.flatMap(({ prepared }) => prepared?.id ?? []),
    ),
  ];
}

/** The store is shared, so every workspace's versions and files count. */
async function unusedTables(db: Db, store: Store, old: readonly Version[]): Promise<{ path: string; bytes: number }[]> {
  const oldIds = new Set(old.map(({ id }) => id));
  const kept = (await db.version.findMany({ where: { isCleanedUp: false } })).filter(({ id }) => !oldIds.has(id));
  const delivered = (await db.destination.findMany()).flatMap(({ tableIds }): string[] => JSON.parse(tableIds));
  const used = new Set([...kept.flatMap(tablesOf), ...delivered, ...(await sourceTables(db, kept))]);
  const released = new Set(old.flatMap(tablesOf));
  const unused: { path: string; bytes: number }[] = [];
  for (const { name: id } of (await readdir(store.tablesFolder)).map(parse).filter(({ name }) => !used.has(name))) {
    const { size, mtimeMs } = await stat(store.tablePath(id));
    if (released.has(id) || mtimeMs < Date.now() - GRACE_MS) unused.push({ path: store.tablePath(id), bytes: size });
  }
  return unused;
}

const totalOf = (old: readonly Version[], tables: readonly { bytes: number }[]): CleanUp => ({
  versions: old.length,
  bytes: tables.reduce((total, { bytes }) => total + bytes, 0),
});

export async function previewCleanUp(scope: Scope, { keep }: z.infer<typeof cleanUpSchema>): Promise<CleanUp> {
  requireAdmin(scope);
  const old = await oldVersions(scope.db, scope.actor.workspaceId, keep);
  return totalOf(old, await unusedTables(scope.db, scope.engine.store, old));
}

/** The versions are marked before their tables go, so a crash leaves nothing that names a missing table. */
export const cleanUpJob =
  (store: Store): JobHandler =>
  async ({ workspaceId, input }, db) => {
    const old = await db.$transaction(async (tx) => {
      const versions = await oldVersions(tx, workspaceId, JSON.parse(input).keep);
      for (const { id } of versions) await tx.version.update({ where: { id }, data: { isCleanedUp: true } });
      return versions;
    });
    const tables = await unusedTables(db, store, old);
    for (const { path } of tables) await rm(path, { force: true });
    return async () => JSON.stringify(totalOf(old, tables));
  };

/** Waits for its turn after any load that is under way. */
export async function cleanUp(scope: Scope, request: z.infer<typeof cleanUpSchema>): Promise<CleanUp> {
  requireAdmin(scope);
  await audit(scope.db, scope.actor, 'version.clean-up', `all but ${request.keep}`);
  return JSON.parse(await runJob(scope, 'clean-up', request));
}
