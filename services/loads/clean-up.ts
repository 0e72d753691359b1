// Frees the tables of old versions. Original files and the tables that they were parsed into are never touched.

import { z } from 'zod';
import type { Manifest } from '../../engine/model/version';
import type { StoredObject } from '../../engine/run/bucket';
import type { Store } from '../../engine/run/store';
import { tableKey } from '../../engine/run/store';
import type { Version } from '../../prisma/generated/client';
import { type Author, audit, authorOf, requireAdmin, type Scope } from '../access/scope';
import type { JobHandler } from '../jobs/job';
import { runJob } from '../jobs/run-job';
import type { Db } from '../runtime/runtime';
import { unnamedFiles } from '../storage/named-files';
import { currentVersion, isWaiting, markCleanedUp, stateOf } from './versions';

export const cleanUpSchema = z.object({ keep: z.int().min(1).max(100_000) });

export interface CleanUp {
  versions: number;
  bytes: number;
}

interface CleanUpOrder {
  keep: number;
  author: Author;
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

async function unusedTables(
  db: Db,
  workspaceId: string,
  store: Store,
  old: readonly Version[],
): Promise<StoredObject[]> {
  const released = new Set(old.flatMap(tablesOf).map(tableKey));
  const unnamed = await unnamedFiles(
    db,
    workspaceId,
    store,
    old.map(({ id }) => id),
  );
  return unnamed.filter(({ key, modifiedAt }) => released.has(key) || modifiedAt < Date.now() - GRACE_MS);
}

const totalOf = (old: readonly Version[], tables: readonly { bytes: number }[]): CleanUp => ({
  versions: old.length,
  bytes: tables.reduce((total, { bytes }) => total + bytes, 0),
});

export async function previewCleanUp(scope: Scope, { keep }: z.infer<typeof cleanUpSchema>): Promise<CleanUp> {
  requireAdmin(scope);
  const old = await oldVersions(scope.db, scope.actor.workspaceId, keep);
  return totalOf(old, await unusedTables(scope.db, scope.actor.workspaceId, scope.engine.store, old));
}

/** The versions are marked before their tables go, so a crash leaves nothing that names a missing table. */
export const cleanUpJob: JobHandler = async ({ workspaceId, input }, db, _runTask, store) => {
  const { keep, author }: CleanUpOrder = JSON.parse(input);
  const old = await db.$transaction(async (tx) => {
    const versions = await oldVersions(tx, workspaceId, keep);
    for (const { id } of versions) await markCleanedUp(tx, id);
    await audit(tx, author, 'version.clean-up', `all but ${keep}`);
    return versions;
  });
  const tables = await unusedTables(db, workspaceId, store, old);
  await store.remove(tables.map(({ key }) => key));
  return async () => JSON.stringify(totalOf(old, tables));
};

/** Waits for its turn after any load that is under way. */
export async function cleanUp(scope: Scope, { keep }: z.infer<typeof cleanUpSchema>): Promise<CleanUp> {
  requireAdmin(scope);
  const order: CleanUpOrder = { keep, author: authorOf(scope.actor) };
  return JSON.parse(await runJob(scope, 'clean-up', order));
}
