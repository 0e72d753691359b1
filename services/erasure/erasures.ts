import { z } from 'zod';
import { type ErasureTarget, erasureTargetSchema } from '../../engine/model/erasure';
import { type Page, rowsOfPage } from '../../engine/model/paging';
import { Refusal } from '../../engine/model/refusal';
import { authorOf, orMissing, requireAdmin, type Scope } from '../access/scope';
import { type JobRun, runOf } from '../jobs/job';
import { runJob } from '../jobs/run-job';
import type { Db } from '../runtime/runtime';
import type { ErasureOrder, ErasureOutcome } from './erase-job';
import type { ErasurePreview } from './findings';

export const erasureSchema = z.object({
  target: erasureTargetSchema,
  digest: z.string().describe('From the preview that was agreed to'),
});

/** Changes nothing. */
export async function previewErasure(scope: Scope, target: ErasureTarget): Promise<ErasurePreview> {
  requireAdmin(scope);
  return JSON.parse(await runJob(scope, 'search', target));
}

/** It waits for the workspace's other jobs, and they for it. Gives its id. */
export async function startErasure(scope: Scope, request: z.infer<typeof erasureSchema>): Promise<string> {
  requireAdmin(scope);
  const { workspaceId, name } = scope.actor;
  const { target } = request;
  if (target.kind === 'batch')
    orMissing(await scope.db.source.findFirst({ where: { workspaceId, id: target.sourceId } }), 'batch');
  const order: ErasureOrder = { ...request, author: authorOf(scope.actor) };
  const { id } = await scope.db.job.create({
    data: { workspaceId, kind: 'erase', author: name, input: JSON.stringify(order) },
  });
  scope.jobs.wake();
  return id;
}

/** Newest first. */
export async function listErasures(scope: Scope, page: number): Promise<Page<JobRun<ErasureOutcome>>> {
  requireAdmin(scope);
  const where = { workspaceId: scope.actor.workspaceId, kind: 'erase' };
  const jobs = await scope.db.job.findMany({ where, orderBy: { createdAt: 'desc' }, ...rowsOfPage(page) });
  return { rows: jobs.map(runOf<ErasureOutcome>), total: await scope.db.job.count({ where }) };
}

/** An erasure deletes every table that nothing names, so call this in the transaction that first names these. */
export async function requireUnerased(tx: Db, { actor, engine }: Scope, keys: readonly string[]): Promise<void> {
  const isErasing = await tx.job.count({ where: { workspaceId: actor.workspaceId, kind: 'erase', state: 'running' } });
  if (isErasing || (await Promise.all(keys.map((key) => engine.store.has(key)))).includes(false))
    throw new Refusal('An erasure ran at the same time, so nothing was added. Try again once it has ended.', 'stale');
}
