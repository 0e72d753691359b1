import { EventEmitter, once } from 'node:events';
import type { Logger } from 'pino';
import { isRefusal } from '../../engine/model/refusal';
import type { Progress } from '../../engine/model/version';
import type { Job, PrismaClient } from '../../prisma/generated/client';
import type { JobControl } from '../runtime/runtime';
import { type JobFailure, type JobHandler, type JobKind, UNFINISHED } from './job';
import type { Workers } from './workers';

const LEASE_MS = 30_000;
/** A clean-up must not take tables from under a load, and a load should see what was pulled or reprocessed before it. */
const LANES: Record<JobKind, keyof typeof AT_ONCE> = {
  stage: 'files',
  prepare: 'files',
  records: 'versions',
  pull: 'versions',
  load: 'versions',
  'clean-up': 'versions',
  push: 'pushes',
  export: 'exports',
};
const AT_ONCE = { files: 2, versions: 1, pushes: 1, exports: 1 };

const laneOf = ({ kind }: Job): keyof typeof AT_ONCE => LANES[kind as JobKind];

const newLease = (): Date => new Date(Date.now() + LEASE_MS);

interface Running {
  job: Job;
  controller: AbortController;
  finished: Promise<void>;
}

/** Claims jobs from the table, runs them in workers, and does all their database writes. */
export class JobRunner implements JobControl {
  private readonly running = new Map<string, Running>();
  private readonly events = new EventEmitter().setMaxListeners(0);
  private claiming: Promise<void> = Promise.resolve();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly db: PrismaClient,
    private readonly workers: Workers,
    private readonly handlers: Record<JobKind, JobHandler>,
    private readonly log: Logger,
  ) {}

  async start(): Promise<void> {
    // This process holds the data folder, so whoever had these jobs is gone, and so are the uploads and downloads that waited.
    await this.db.job.deleteMany({ where: { kind: { in: ['stage', 'prepare', 'export'] } } });
    await this.db.job.updateMany({ where: { state: 'running' }, data: { state: 'queued' } });
    this.timer = setInterval(() => this.wake(), LEASE_MS / 3);
    this.wake();
  }

  /** Running jobs are left to the next start. */
  async stop(): Promise<void> {
    clearInterval(this.timer);
    this.timer = undefined;
    await this.claiming;
    for (const id of this.running.keys()) this.abort(id);
    await Promise.all([...this.running.values()].map(({ finished }) => finished));
  }

  wake(): void {
    this.claiming = this.claiming
      .then(() => this.claim())
      .catch((error) => this.log.error(error, 'Could not claim jobs'));
  }

  async settled(jobId: string): Promise<void> {
    const waiting = new AbortController();
    const event = once(this.events, jobId, { signal: waiting.signal }).catch(() => {});
    if (await this.db.job.count({ where: { id: jobId, state: { in: UNFINISHED } } })) await event;
    waiting.abort();
  }

  abort(jobId: string): void {
    const running = this.running.get(jobId);
    if (running) running.controller.abort();
    else this.events.emit(jobId);
  }

  private async claim(): Promise<void> {
    if (!this.timer) return;
    const mine = [...this.running.keys()];
    if (mine.length)
      await this.db.job.updateMany({ where: { id: { in: mine }, state: 'running' }, data: { leaseUntil: newLease() } });
    const isFree = { OR: [{ state: 'queued' }, { state: 'running', leaseUntil: { lt: new Date() } }] };
    for (const job of await this.db.job.findMany({ where: isFree, orderBy: { createdAt: 'asc' }, take: 100 })) {
      const busy = [...this.running.values()].filter((other) => laneOf(other.job) === laneOf(job)).length;
      if (busy >= AT_ONCE[laneOf(job)] || this.running.has(job.id)) continue;
      const claimed = { ...job, attempt: job.attempt + 1 };
      const data = { state: 'running', attempt: claimed.attempt, leaseUntil: newLease() };
      const { count } = await this.db.job.updateMany({ where: { id: job.id, attempt: job.attempt, ...isFree }, data });
      if (count === 0) continue;
      const controller = new AbortController();
      const finished = this.run(claimed, controller.signal)
        .catch((error) => this.log.error(error, 'Could not record how a job ended'))
        .finally(() => {
          this.running.delete(job.id);
          this.events.emit(job.id);
          this.wake();
        });
      this.running.set(job.id, { job: claimed, controller, finished });
    }
  }

  private async run(job: Job, signal: AbortSignal): Promise<void> {
    const where = { id: job.id, attempt: job.attempt, state: 'running' };
    const onProgress = (progress: Progress): void => {
      this.db.job
        .updateMany({ where, data: { progress: JSON.stringify(progress) } })
        .catch((error) => this.log.warn(error, 'Could not record progress'));
    };
    try {
      const finish = await this.handlers[job.kind as JobKind](job, this.db, (task) =>
        this.workers.run(task, onProgress, signal),
      );
      await this.db.$transaction(async (tx) => {
        const { count } = await tx.job.updateMany({ where, data: { state: 'done', finishedAt: new Date() } });
        if (count) await tx.job.update({ where: { id: job.id }, data: { output: await finish(tx) } });
      });
    } catch (error) {
      if (signal.aborted) return;
      if (!isRefusal(error)) this.log.error(error, `A ${job.kind} job failed`);
      const failure: JobFailure = isRefusal(error)
        ? { message: error.message, kind: error.kind, question: error.question }
        : { message: `The work failed, and nothing was changed. ${(error as Error).message.split('\n')[0]}` };
      await this.db.job.updateMany({
        where,
        data: { state: 'failed', failure: JSON.stringify(failure), finishedAt: new Date() },
      });
    }
  }
}
