// Which jobs may run beside each other.
import type { Job } from '../../prisma/generated/client';
import type { JobKind } from './job';

/** A clean-up must not take tables from under a load, and a load should see what was pulled or reprocessed before it. */
const LANES: Record<JobKind, keyof typeof AT_ONCE> = {
  stage: 'files',
  prepare: 'files',
  search: 'files',
  unpack: 'files',
  records: 'versions',
  pull: 'versions',
  load: 'versions',
  'clean-up': 'versions',
  erase: 'versions',
  push: 'pushes',
  export: 'exports',
  sort: 'sorts',
};

/** The server has room for more than a workspace may take, so that one cannot hold up all others. */
const AT_ONCE = {
  files: { workspace: 2, server: 3 },
  versions: { workspace: 1, server: 2 },
  pushes: { workspace: 1, server: 2 },
  sorts: { workspace: 1, server: 1 },
  exports: { workspace: 1, server: 2 },
};

const laneOf = ({ kind }: Job): keyof typeof AT_ONCE => LANES[kind as JobKind];

/** `running` are every process's, and `waiting`  the older jobs that could not start. An erasure has its workspace to itself. */
export function mayStart(
  job: Job,
  { running, here, waiting }: Record<'running' | 'here' | 'waiting', readonly Job[]>,
): boolean {
  const isNeighbour = ({ workspaceId }: Job): boolean => workspaceId === job.workspaceId;
  const neighbours = [...running, ...waiting].filter(isNeighbour);
  if (neighbours.length > 0 && [job, ...neighbours].some(({ kind }) => kind === 'erase')) return false;
  const isInLane = (other: Job): boolean => laneOf(other) === laneOf(job);
  const { workspace, server } = AT_ONCE[laneOf(job)];
  return here.filter(isInLane).length < server && running.filter(isInLane).filter(isNeighbour).length < workspace;
}
