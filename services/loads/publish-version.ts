// Approving, rolling back and discarding. Each only changes rows: the tables are all there already.
import { z } from 'zod';
import { Refusal } from '../../engine/model/refusal';
import { audit, requireAdmin, requireGrant, type Scope } from '../access/scope';
import { setCurrentVersion } from './set-current';
import { currentVersion, findVersion, isWaiting, requireTables, stateOf } from './versions';

export const versionMoveSchema = z.object({
  number: z.int(),
  /** The version that the person saw as current. */
  from: z.int().nullable(),
});

/** A trial with no holds is its author's to publish; all else is for an administrator. */
export async function makeCurrent(scope: Scope, { number, from }: z.infer<typeof versionMoveSchema>): Promise<void> {
  requireGrant(scope, 'data', 'write');
  const { actor } = scope;
  const { workspaceId } = actor;
  await scope.db.$transaction(async (tx) => {
    const [version, current] = [await findVersion(tx, workspaceId, number), await currentVersion(tx, workspaceId)];
    const state = stateOf(version, current);
    if (state !== 'trial' || version.holds !== '[]') requireAdmin(scope);
    if ((current?.number ?? null) !== from)
      throw new Refusal(`Version ${current?.number} has become current since you opened this page.`, 'stale');
    if (state === 'current' || state === 'outdated' || state === 'discarded')
      throw new Refusal(`Version ${number} is ${state}${state === 'current' ? ' already' : '. Load again'}.`, 'stale');
    requireTables(version);

    const later = { workspaceId, number: { gt: number }, state: 'published' };
    const { count: undone } = await tx.version.updateMany({ where: later, data: { state: 'rolled_back' } });
    await tx.version.update({ where: { id: version.id }, data: { state: 'published' } });
    await setCurrentVersion(tx, workspaceId, version.id);
    await audit(tx, actor, undone ? 'version.roll-back' : 'version.approve', `version ${number}`);
  });
  scope.jobs.wake();
}

export async function discardVersion(scope: Scope, number: number): Promise<void> {
  requireGrant(scope, 'data', 'write');
  const { actor } = scope;
  await scope.db.$transaction(async (tx) => {
    const { id, state } = await findVersion(tx, actor.workspaceId, number);
    if (!isWaiting(state)) throw new Refusal(`Version ${number} is not waiting any more.`, 'stale');
    await tx.version.update({ where: { id }, data: { state: 'discarded' } });
    await audit(tx, actor, 'version.discard', `version ${number}`);
  });
}
