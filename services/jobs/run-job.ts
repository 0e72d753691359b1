import { Refusal } from '../../engine/model/refusal';
import { audit, requireGrant, type Scope } from '../access/scope';
import { ending, type JobFailure, type JobKind, UNFINISHED } from './job';

/** Queues a job that someone waits for, and gives its output. Once it has ended, nothing of it is kept. */
export async function runJob({ db, actor, jobs }: Scope, kind: JobKind, input: unknown): Promise<string> {
  const { id } = await db.job.create({
    data: {
      workspaceId: actor.workspaceId,
      kind,
      input: JSON.stringify(input),
      author: actor.name,
      ...jobs.keptHere(),
    },
  });
  jobs.wake();
  await jobs.settled(id);
  const { output, failure } = await db.job.delete({ where: { id } });
  if (output) return output;
  const refusal: JobFailure = failure
    ? JSON.parse(failure)
    : { message: 'The server is stopping. Try again once it is back.' };
  throw new Refusal(refusal.message, refusal.kind);
}

/** Cancels a load, a pull, a push, or the work on a file's records. */
export async function cancelJob(scope: Scope, id: string): Promise<void> {
  requireGrant(scope, 'data', 'write');
  const where = {
    id,
    workspaceId: scope.actor.workspaceId,
    kind: { in: ['load', 'records', 'pull', 'push'] },
    state: { in: UNFINISHED },
  };
  await scope.db.$transaction(async (tx) => {
    const job = await tx.job.findFirst({ where });
    const cancelled = job && (await tx.job.updateMany({ where, data: ending(job, 'cancelled') }));
    if (!job || !cancelled?.count) throw new Refusal('That has ended already.', 'missing');
    await audit(tx, scope.actor, 'job.cancel', job.kind);
  });
  scope.jobs.abort(id);
}
