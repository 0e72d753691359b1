import { sum } from '../../engine/model/collections';
import { type Page, rowsOfPage, windowOfPage } from '../../engine/model/paging';
import type { LoadReport, Manifest, Progress, Reject } from '../../engine/model/version';
import { listRejects, type RejectCause, rejectCauses } from '../../engine/query/rejects';
import type { Prisma } from '../../prisma/generated/client';
import { orMissing, requireGrant, type Scope } from '../access/scope';
import type { JobFailure, JobState } from '../jobs/job';

export interface LoadRow {
  id: string;
  state: JobState;
  author: string;
  startedAt: string;
  seconds?: number;
  progress?: Progress;
  failure?: JobFailure;
  version?: { number: number; isCurrent: boolean; nodes: number; edges: number; rejects: number };
}

export interface LoadDetail extends LoadRow {
  report?: Pick<LoadReport, 'nodes' | 'edges' | 'files' | 'warnings'> & {
    causes: RejectCause[];
    rejects: Page<Reject>;
  };
}

const WITH_VERSION = {
  version: { include: { runs: { select: { mappingName: true, rejects: true } } } },
  workspace: true,
} as const;

type LoadJob = Prisma.JobGetPayload<{ include: typeof WITH_VERSION }>;

function loadRow({
  id,
  state,
  author,
  createdAt,
  finishedAt,
  progress,
  failure,
  version,
  workspace,
}: LoadJob): LoadRow {
  const report = version && (JSON.parse(version.manifest) as Manifest).report;
  return {
    id,
    author,
    state: state as JobState,
    startedAt: createdAt.toISOString(),
    seconds: finishedAt ? (finishedAt.getTime() - createdAt.getTime()) / 1000 : undefined,
    progress: progress ? JSON.parse(progress) : undefined,
    failure: failure ? JSON.parse(failure) : undefined,
    version: report
      ? {
          number: version.number,
          isCurrent: version.id === workspace.currentVersionId,
          nodes: sum(Object.values(report.nodes)),
          edges: sum(Object.values(report.edges)),
          rejects: sum(version.runs.map(({ rejects }) => rejects)),
        }
      : undefined,
  };
}

export async function listLoads(scope: Scope, page: number): Promise<Page<LoadRow>> {
  requireGrant(scope, 'data', 'read');
  const where = { workspaceId: scope.actor.workspaceId, kind: 'load' };
  const jobs = await scope.db.job.findMany({
    where,
    include: WITH_VERSION,
    orderBy: { createdAt: 'desc' },
    ...rowsOfPage(page),
  });
  return { rows: jobs.map(loadRow), total: await scope.db.job.count({ where }) };
}

export async function getLoad(
  scope: Scope,
  id: string,
  { code, page }: { code?: string; page: number },
): Promise<LoadDetail> {
  requireGrant(scope, 'data', 'read');
  const job = orMissing(
    await scope.db.job.findFirst({
      where: { id, workspaceId: scope.actor.workspaceId, kind: 'load' },
      include: WITH_VERSION,
    }),
    'load',
  );
  if (!job.version) return loadRow(job);
  const manifest: Manifest = JSON.parse(job.version.manifest);
  // A deleted mapping's runs and rejects went with it.
  const mappings = job.version.runs.map(({ mappingName }) => mappingName);
  const { nodes, edges, files, warnings } = manifest.report;
  const found = await scope.engine.read(async (session) => ({
    causes: await rejectCauses(session, manifest, { mappings }),
    rejects: await listRejects(session, manifest, { mappings, code }, windowOfPage(page)),
  }));
  return {
    ...loadRow(job),
    report: { nodes, edges, warnings, files: files.filter(({ mapping }) => mappings.includes(mapping)), ...found },
  };
}
