// Frees the tables of old versions. Original files and the tables that they were parsed into are never touched.
import { readdir, rm, stat } from 'node:fs/promises';
import { parse } from 'node:path';
import { z } from 'zod';
import { Refusal } from '../../engine/model/refusal';
import type { Manifest } from '../../engine/model/version';
import type { Store } from '../../engine/run/store';
import type { Version } from '../../prisma/generated/client';
import { audit, requireAdmin, type Scope } from '../access/scope';
import type { JobHandler } from '../jobs/job';
import type { Db } from '../runtime/runtime';
import { storedFile } from '../sources/files';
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

/** The store is shared, so every workspace's versions and files count. */
async function unusedTables(db: Db, store: Store, old: readonly Version[]): Promise<{ path: string; bytes: number }[]> {
  const oldIds = new Set(old.map(({ id }) => id));
  const kept = (await db.version.findMany({ where: { isCleanedUp: false } })).filter(({ id }) => !oldIds.has(id));
  const used = new Set([
    ...kept.flatMap(tablesOf),
    ...(await db.file.findMany()).map((file) => storedFile(file).table.id),
  ]);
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
  const { db, actor, jobs } = scope;
  const { id } = await db.$transaction(async (tx) => {
    await audit(tx, actor, 'version.clean-up', `all but ${request.keep}`);
    return tx.job.create({
      data: { workspaceId: actor.workspaceId, kind: 'clean-up', input: JSON.stringify(request), author: actor.name },
    });
  });
  jobs.wake();
  await jobs.settled(id);
  const { output, failure } = await db.job.findUniqueOrThrow({ where: { id } });
  if (output) return JSON.parse(output);
  throw new Refusal(
    failure ? JSON.parse(failure).message : 'The server is stopping. The clean-up goes on when it starts again.',
  );
}
