import { EventEmitter, once } from 'node:events';
import type { Logger } from 'pino';
import { asRefusal } from '../../engine/model/refusal';
import type { Progress } from '../../engine/model/version';
import type { Store } from '../../engine/run/store';
import type { Job, PrismaClient } from '../../prisma/generated/client';
import type { EndedJob, JobControl } from '../runtime/runtime';
import type { RunTask } from './job';
import { AWAITED, failureOf, type JobHandler, type JobKind, UNFINISHED } from './job';
import { mayStart } from './lanes';
import type { Workers } from './workers';

const LEASE_MS = 30_000;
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
    private readonly storeOf: (workspaceId: string) => Store,
    private readonly handlers: Record<JobKind, JobHandler>,
    private readonly log: Logger,
    private readonly tendReserve: () => Promise<void>,
  ) {}

  async start(): Promise<void> {
    // This process holds the data folder, so whoever had these jobs is gone, and so are the uploads and downloads that waited.
    await this.db.job.deleteMany({ where: { kind: { in: AWAITED } } });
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
      .then(this.tendReserve)
      .catch((error) => this.log.warn(error, 'Could not hold disk space in reserve'))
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

  onEnded(listener: (ended: EndedJob) => void): void {
    this.events.on('ended', listener);
  }

  private async claim(): Promise<void> {
    if (!this.timer) return;
    const mine = [...this.running.keys()];
    if (mine.length)
      await this.db.job.updateMany({ where: { id: { in: mine }, state: 'running' }, data: { leaseUntil: newLease() } });
    const isFree = { OR: [{ state: 'queued' }, { state: 'running', leaseUntil: { lt: new Date() } }] };
    const waiting: Job[] = [];
    for (const job of await this.db.job.findMany({ where: isFree, orderBy: { createdAt: 'asc' }, take: 1_000 })) {
      if (this.running.has(job.id)) continue;
      if (
        !mayStart(
          job,
          [...this.running.values()].map((other) => other.job),
          waiting,
        )
      ) {
        waiting.push(job);
        continue;
      }
      const claimed = { ...job, attempt: job.attempt + 1 };
      const data = { state: 'running', attempt: claimed.attempt, leaseUntil: newLease() };
      const { count } = await this.db.job.updateMany({ where: { id: job.id, attempt: job.attempt, ...isFree }, data });
      if (count === 0) continue;
      const controller = new AbortController();
      const startedAt = performance.now();
      const finished = this.run(claimed, controller.signal)
        .then((state) => {
          const ended: EndedJob = { kind: job.kind, state, seconds: Math.round(performance.now() - startedAt) / 1000 };
          this.log.info({ ...ended, job: job.id, workspace: job.workspaceId }, 'A job ended');
          this.events.emit('ended', ended);
        })
        .catch((error) => this.log.error(error, 'Could not record how a job ended'))
        .finally(() => {
          this.running.delete(job.id);
          this.events.emit(job.id);
          this.wake();
        });
      this.running.set(job.id, { job: claimed, controller, finished });
    }
  }

  private async run(job: Job, signal: AbortSignal): Promise<EndedJob['state']> {
    const where = { id: job.id, attempt: job.attempt, state: 'running' };
    const onProgress = (progress: Progress): void => {
      this.db.job
        .updateMany({ where, data: { progress: JSON.stringify(progress) } })
        .catch((error) => this.log.warn(error, 'Could not record progress'));
    };
    try {
      const store = this.storeOf(job.workspaceId);
      const runTask: RunTask = (task) => this.workers.run(task, store, onProgress, signal);
      const finish = await this.handlers[job.kind as JobKind](job, this.db, runTask, store);
      await this.db.$transaction(async (tx) => {
        const { count } = await tx.job.updateMany({ where, data: { state: 'done', finishedAt: new Date() } });
        if (count) await tx.job.update({ where: { id: job.id }, data: { output: await finish(tx) } });
      });
      return 'done';
    } catch (error) {
      if (signal.aborted) return 'cancelled';
      await this.tendReserve();
      if (!asRefusal(error)) this.log.error(error, `A ${job.kind} job failed`);
      await this.db.job.updateMany({
        where,
        data: { state: 'failed', failure: JSON.stringify(failureOf(error)), finishedAt: new Date() },
      });
      return 'failed';
    }
  }
}
