// Finds versions, and says what state each is in.
import { Refusal } from '../../engine/model/refusal';
import type { GraphVersion } from '../../engine/query/version';
import type { Version } from '../../prisma/generated/client';
import { orMissing } from '../access/scope';
import { ontologyAt } from '../ontology/read-ontology';
import type { Db } from '../runtime/runtime';

export type StoredState = 'trial' | 'held' | 'published' | 'rolled_back' | 'discarded';

/** `outdated`: it was waiting, and another version has become current since. */
export type VersionState = Exclude<StoredState, 'published'> | 'current' | 'earlier' | 'outdated';

export const isWaiting = (state: string): boolean => state === 'trial' || state === 'held';

export function stateOf(version: Version, current: Version | undefined): VersionState {
  const state = version.state as StoredState;
  if (version.id === current?.id) return 'current';
  if (state === 'published') return 'earlier';
  return isWaiting(state) && version.baseNumber !== (current?.number ?? null) ? 'outdated' : state;
}

export async function currentVersion(db: Db, workspaceId: string): Promise<Version | undefined> {
  const { currentVersionId } = await db.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
  return currentVersionId ? db.version.findUniqueOrThrow({ where: { id: currentVersionId } }) : undefined;
}

export const findVersion = async (db: Db, workspaceId: string, number: number): Promise<Version> =>
  orMissing(await db.version.findUnique({ where: { workspaceId_number: { workspaceId, number } } }), 'version');

export function requireTables({ isCleanedUp, number }: Version): void {
  if (isCleanedUp) throw new Refusal(`Version ${number} was cleaned up, so only its counts are left.`, 'missing');
}

/** A version is read with the ontology that it was made with, not today's. */
export async function openVersion(db: Db, version: Version): Promise<GraphVersion> {
  requireTables(version);
  return {
    manifest: JSON.parse(version.manifest),
    ontology: await ontologyAt(db, version.workspaceId, version.ontologyRevision),
  };
}

export async function markCleanedUp(tx: Db, id: string): Promise<void> {
  await tx.version.update({ where: { id }, data: { isCleanedUp: true } });
  await tx.recipe.deleteMany({ where: { versionId: id } });
}
