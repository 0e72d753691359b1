import { Refusal } from '../../engine/model/refusal';
import { audit, requireGrant, type Scope } from '../access/scope';
import { UNFINISHED } from '../jobs/job';

/** Gives the load's id. A load that is still waiting will see the same state, so it serves for this one too. */
export async function startLoad(scope: Scope): Promise<string> {
  requireGrant(scope, 'data', 'write');
  const { actor } = scope;
  const { workspaceId } = actor;
  const id = await scope.db.$transaction(async (tx) => {
    const hasWork =
      (await tx.mapping.count({ where: { workspaceId, isEnabled: true } })) +
      (await tx.version.count({ where: { workspaceId } }));
    if (!hasWork) throw new Refusal('There is nothing to load yet. Save a mapping first.');
    const waiting = await tx.job.findFirst({ where: { workspaceId, kind: 'load', state: 'queued' } });
    if (waiting) return waiting.id;
    await audit(tx, actor, 'load.start', 'all mappings');
    return (await tx.job.create({ data: { workspaceId, kind: 'load', input: '{}', author: actor.name } })).id;
  });
  scope.jobs.wake();
  return id;
}

export async function cancelLoad(scope: Scope, id: string): Promise<void> {
  requireGrant(scope, 'data', 'write');
  const where = { id, workspaceId: scope.actor.workspaceId, kind: 'load', state: { in: UNFINISHED } };
  const { count } = await scope.db.job.updateMany({ where, data: { state: 'cancelled', finishedAt: new Date() } });
  if (count === 0) throw new Refusal('That load has ended already.');
  scope.jobs.abort(id);
}
