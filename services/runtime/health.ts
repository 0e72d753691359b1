import { UNFINISHED } from '../jobs/job';
import type { Runtime } from './runtime';

export const isHealthy = ({ db }: Runtime): Promise<boolean> =>
  db.workspace.count().then(
    () => true,
    () => false,
  );

/** Of all workspaces. */
export async function unfinishedJobs({ db }: Runtime): Promise<{ kind: string; state: string; count: number }[]> {
  const groups = await db.job.groupBy({ by: ['kind', 'state'], where: { state: { in: UNFINISHED } }, _count: true });
  return groups.map(({ kind, state, _count: count }) => ({ kind, state, count }));
}
