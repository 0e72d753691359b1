import type { Readable } from 'node:stream';
import { sum } from '../../engine/model/collections';
import { type Page, rowsOfPage, windowOfPage } from '../../engine/model/paging';
import type { LoadReport, Manifest, Progress, Reject } from '../../engine/model/version';
import {
  listRejects,
  type RejectCause,
  type RejectFilter,
  rejectCauses,
  writeRejectsCsv,
} from '../../engine/query/rejects';
import type { Prisma, Version } from '../../prisma/generated/client';
import { orMissing, requireGrant, type Scope } from '../access/scope';
import type { JobFailure, JobState } from '../jobs/job';
import { parsed } from '../jobs/job';
import { streamWritten } from './scratch-file';
import type { LoadRequest } from './start-load';
import { currentVersion, requireTables, stateOf, type VersionState } from './versions';

export interface VersionRow {
  number: number;
  state: VersionState;
  /** The version that was current when this one was made. */
  baseNumber: number | null;
  holds: string[];
  isCleanedUp: boolean;
  nodes: number;
  edges: number;
  events: number;
  rejects: number;
}

export interface LoadRow extends LoadRequest {
  id: string;
  state: JobState;
  author: string;
  startedAt: string;
  seconds?: number;
  progress?: Progress;
  failure?: JobFailure;
  version?: VersionRow;
  /** Set when there was nothing new: the version that the load would have made again. */
  sameAs?: { number: number; loadId: string };
}

export interface LoadDetail extends LoadRow {
  currentNumber: number | null;
  /** The versions that still have their tables, newest first. */
  comparable: number[];
  report?: Pick<LoadReport, 'nodes' | 'edges' | 'events' | 'vault' | 'files' | 'warnings'> & {
    causes: RejectCause[];
    rejects: Page<Reject>;
  };
}

const WITH_VERSION = { version: { include: { runs: { select: { mappingName: true, rejects: true } } } } } as const;

type LoadJob = Prisma.JobGetPayload<{ include: typeof WITH_VERSION }>;

function versionRow(version: NonNullable<LoadJob['version']>, current: Version | undefined): VersionRow {
  const { number, baseNumber, isCleanedUp, runs } = version;
  const { nodes, edges, events } = (JSON.parse(version.manifest) as Manifest).report;
  return {
    number,
    baseNumber,
    isCleanedUp,
    state: stateOf(version, current),
    holds: JSON.parse(version.holds),
    nodes: sum(Object.values(nodes)),
    edges: sum(Object.values(edges)),
    events: sum(Object.values(events)),
    rejects: sum(runs.map(({ rejects }) => rejects)),
  };
}

async function loadRow({ db }: Scope, job: LoadJob, current: Version | undefined): Promise<LoadRow> {
  const { id, state, author, createdAt, finishedAt, progress, failure, version, output } = job;
  const twin =
    output && !version
      ? await db.version.findUnique({ where: { id: output }, select: { number: true, jobId: true } })
      : null;
  return {
    ...(JSON.parse(job.input) as LoadRequest),
    id,
    author,
    state: state as JobState,
    startedAt: createdAt.toISOString(),
    seconds: finishedAt ? (finishedAt.getTime() - createdAt.getTime()) / 1000 : undefined,
    progress: parsed(progress),
    failure: parsed(failure),
    version: version ? versionRow(version, current) : undefined,
    sameAs: twin ? { number: twin.number, loadId: twin.jobId } : undefined,
  };
}

export async function listLoads(
  scope: Scope,
  page: number,
  { onlyVersions = false } = {},
): Promise<Page<LoadRow> & { currentNumber: number | null }> {
  requireGrant(scope, 'data', 'read');
  const { db, actor } = scope;
  const where = { workspaceId: actor.workspaceId, kind: 'load', version: onlyVersions ? { isNot: null } : undefined };
  const jobs = await db.job.findMany({
    where,
    include: WITH_VERSION,
    orderBy: { createdAt: 'desc' },
    ...rowsOfPage(page),
  });
  const current = await currentVersion(db, actor.workspaceId);
  return {
    rows: await Promise.all(jobs.map((job) => loadRow(scope, job, current))),
    total: await db.job.count({ where }),
    currentNumber: current?.number ?? null,
  };
}

/** The newest version that is held for approval, if one is. */
export async function heldVersion(scope: Scope): Promise<{ number: number; loadId: string } | undefined> {
  requireGrant(scope, 'data', 'read');
  const { workspaceId } = scope.actor;
  const baseNumber = (await currentVersion(scope.db, workspaceId))?.number ?? null;
  const held = await scope.db.version.findFirst({
    where: { workspaceId, state: 'held', baseNumber },
    orderBy: { number: 'desc' },
  });
  return held ? { number: held.number, loadId: held.jobId } : undefined;
}

async function findLoad(scope: Scope, id: string): Promise<LoadJob> {
  requireGrant(scope, 'data', 'read');
  const where = { id, workspaceId: scope.actor.workspaceId, kind: 'load' };
  return orMissing(await scope.db.job.findFirst({ where, include: WITH_VERSION }), 'load');
}

/** A deleted mapping's runs and rejects went with it. */
const mappingsIn = ({ version }: LoadJob): string[] => version?.runs.map(({ mappingName }) => mappingName) ?? [];

export async function getLoad(
  scope: Scope,
  id: string,
  { cause, page }: Pick<RejectFilter, 'cause'> & { page: number },
): Promise<LoadDetail> {
  const job = await findLoad(scope, id);
  const { workspaceId } = scope.actor;
  const current = await currentVersion(scope.db, workspaceId);
  const whole = await scope.db.version.findMany({
    where: { workspaceId, isCleanedUp: false },
    select: { number: true },
    orderBy: { number: 'desc' },
  });
  const detail = {
    ...(await loadRow(scope, job, current)),
    currentNumber: current?.number ?? null,
    comparable: whole.map(({ number }) => number),
  };
  if (!job.version) return detail;
  const manifest: Manifest = JSON.parse(job.version.manifest);
  const mappings = mappingsIn(job);
  const { nodes, edges, events, vault, files, warnings } = manifest.report;
  const found =
    job.version.isCleanedUp || manifest.report.rejects === 0
      ? { causes: [], rejects: { rows: [], total: 0 } }
      : await scope.engine.read(async (session) => ({
          causes: await rejectCauses(session, manifest, { mappings }),
          rejects: await listRejects(session, manifest, { mappings, cause }, windowOfPage(page)),
        }));
  return {
    ...detail,
    report: {
      nodes,
      edges,
      vault,
      events,
      warnings,
      files,
      ...found,
    },
  };
}

/** The load's rejects as CSV, in which no cell can be taken for a formula. */
export async function downloadRejects(
  scope: Scope,
  id: string,
  cause: RejectFilter['cause'],
): Promise<{ number: number; body: Readable }> {
  const job = await findLoad(scope, id);
  const version = orMissing(job.version, 'version');
  requireTables(version);
  const body = await streamWritten(scope.engine, (session, path) =>
    writeRejectsCsv(session, JSON.parse(version.manifest), { mappings: mappingsIn(job), cause }, path),
  );
  return { number: version.number, body };
}
