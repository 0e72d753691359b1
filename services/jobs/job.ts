import type { Question, RefusalKind } from '../../engine/model/refusal';
import { asRefusal } from '../../engine/model/refusal';
import type { Progress } from '../../engine/model/version';
import type { Store } from '../../engine/run/store';
import type { Task, TaskResults } from '../../engine/run/task';
import type { Job, Prisma, PrismaClient } from '../../prisma/generated/client';
import type { Db } from '../runtime/runtime';

export type JobKind =
  | 'stage'
  | 'prepare'
  | 'records'
  | 'pull'
  | 'load'
  | 'push'
  | 'export'
  | 'clean-up'
  | 'search'
  | 'erase'
  | 'unpack'
  | 'sort';
export type JobState = 'queued' | 'running' | 'done' | 'failed' | 'cancelled';

export const UNFINISHED: JobState[] = ['queued', 'running'];

/** The order in which jobs start. Within one millisecond, a process's ids rise. */
export const OLDEST_FIRST: Prisma.JobOrderByWithRelationInput[] = [{ createdAt: 'asc' }, { id: 'asc' }];

/** Jobs that a fresh start drops: the requests that waited for them are gone, and sorted copies are asked for again. */
export const TRANSIENT: Prisma.JobWhereInput = { OR: [{ runnerId: { not: null } }, { kind: 'sort' }] };

/** Kinds whose input has personal data, such as the key to erase. It is kept only for as long as the job may run. */
const PRIVATE_INPUT: JobKind[] = ['search', 'erase'];

/** The fields with which a job ends. */
export const ending = ({ kind }: Job, state: JobState): Prisma.JobUpdateManyMutationInput => ({
  state,
  finishedAt: new Date(),
  input: PRIVATE_INPUT.includes(kind as JobKind) ? '{}' : undefined,
});

export interface JobFailure {
  message: string;
  kind?: RefusalKind;
  question?: Question;
}

export type RunTask = <T extends Task>(task: T) => Promise<TaskResults[T['kind']]>;

/** Does a job's work, and gives the writes that finish it. Those commit with the job's own state, or not at all. */
export type JobHandler = (
  job: Job,
  db: PrismaClient,
  runTask: RunTask,
  store: Store,
) => Promise<(tx: Db) => Promise<string>>;

/** Reads a job's progress, output or failure. */
export const parsed = <T>(json: string | null): T | undefined => (json ? JSON.parse(json) : undefined);

/** A job in the background, as a page shows it. */
export interface JobRun<Outcome> {
  id: string;
  state: JobState;
  author: string;
  at: string;
  progress?: Progress;
  outcome?: Outcome;
  failure?: JobFailure;
}

export const runOf = <Outcome>(job: Job): JobRun<Outcome> => ({
  id: job.id,
  state: job.state as JobState,
  author: job.author,
  at: (job.finishedAt ?? job.createdAt).toISOString(),
  progress: parsed(job.progress),
  outcome: parsed(job.output),
  failure: parsed(job.failure),
});

export function failureOf(error: unknown): JobFailure {
  const refusal = asRefusal(error);
  return refusal
    ? { message: refusal.message, kind: refusal.kind, question: refusal.question }
    : { message: `The work failed, and nothing was changed. ${(error as Error).message.split('\n')[0]}` };
}
