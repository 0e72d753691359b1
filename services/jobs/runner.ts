import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { Logger } from 'pino';
import { asRefusal } from '../../engine/model/refusal';
import type { Progress } from '../../engine/model/version';
import type { Store } from '../../engine/run/store';
import type { Job, PrismaClient } from '../../prisma/generated/client';
import type { Db, EndedJob, JobControl } from '../runtime/runtime';
import type { RunTask } from './job';
import { ending, failureOf, type JobHandler, type JobKind, OLDEST_FIRST, TRANSIENT, UNFINISHED } from './job';
import { mayStart } from './lanes';
import type { Workers } from './workers';

const LEASE_MS = 30_000;
const POLL_MS = 500;

const hasLapsed = ({ leaseUntil }: Job): boolean => Number(leaseUntil) < Date.now();

/** Finds the job only while this attempt holds it, so that a runner that lost its lease can write nothing. */
const heldAs = ({ id, attempt }: Job): Pick<Job, 'id' | 'attempt' | 'state'> => ({ id, attempt, state: 'running' });
const newLease = (): Date => new Date(Date.now() + LEASE_MS);

interface Running {
  job: Job;
  controller: AbortController;
  finished: Promise<void>;
}

export interface RunnerOptions {
  db: PrismaClient;
  workers: Workers;
  storeOf(workspaceId: string): Store;
  handlers: Record<JobKind, JobHandler>;
  log: Logger;
  tendReserve(): Promise<void>;
  /** No other process uses the database. */
  isAlone: boolean;
  /** False to run only the jobs that are kept here. */
  takesJobs: boolean;
}

/** Claims jobs from the table, runs them in workers, and does all their database writes. */
export class JobRunner implements JobControl {
  private readonly id = randomUUID();
  private readonly running = new Map<string, Running>();
  private readonly events = new EventEmitter().setMaxListeners(0);
  private readonly db: PrismaClient;
  private readonly log: Logger;
  private claiming: Promise<void> = Promise.resolve();
  private timer?: NodeJS.Timeout;

  constructor(private readonly options: RunnerOptions) {
    this.db = options.db;
    this.log = options.log;
  }

  async start(): Promise<void> {
    const { isAlone } = this.options;
    if (isAlone) {
      await this.db.job.deleteMany({ where: TRANSIENT });
      await this.db.job.updateMany({ where: { state: 'running' }, data: { state: 'queued' } });
    }
    this.timer = setInterval(() => this.wake(), isAlone ? LEASE_MS / 3 : POLL_MS);
    this.wake();
  }

  /** Running jobs go back to the queue. */
  async stop(): Promise<void> {
    clearInterval(this.timer);
    this.timer = undefined;
    await this.claiming;
    const running = [...this.running.values()];
    for (const { controller } of running) controller.abort();
    await Promise.all(running.map(({ finished }) => finished));
    for (const { job } of running) await this.db.job.updateMany({ where: heldAs(job), data: { state: 'queued' } });
  }

  keptHere(): ReturnType<JobControl['keptHere']> {
    return { runnerId: this.id, leaseUntil: newLease() };
  }

  wake(): void {
    this.claiming = this.claiming
      .then(this.options.tendReserve)
      .catch((error) => this.log.warn(error, 'Could not hold disk space in reserve'))
      .then(() => this.claim())
      .catch((error) => this.log.error(error, 'Could not claim jobs'));
  }

  async settled(jobId: string): Promise<void> {
    for (let isUnfinished = true; isUnfinished;) {
      const waiting = new AbortController();
      const { signal } = waiting;
      // Another process tells nobody when it is done.
      const news = Promise.race([
        once(this.events, jobId, { signal }),
        setTimeout(POLL_MS, undefined, { signal }),
      ]).catch(() => {});
      isUnfinished =
        this.timer !== undefined && (await this.db.job.count({ where: { id: jobId, state: { in: UNFINISHED } } })) > 0;
      if (isUnfinished) await news;
      waiting.abort();
    }
  }

  abort(jobId: string): void {
    const running = this.running.get(jobId);
    if (running) running.controller.abort();
    else this.events.emit(jobId);
  }

  onEnded(listener: (ended: EndedJob) => void): void {
    this.events.on('ended', listener);
  }

  /** Renews this process's leases, and ends the work on jobs that were cancelled or taken over. */
  private async keepLeases(unfinished: readonly Job[]): Promise<void> {
    const isHeld = ({ id, attempt, state }: Job): boolean =>
      state === 'running' && this.running.get(id)?.job.attempt === attempt;
    for (const { job, controller } of this.running.values())
      if (!unfinished.some((one) => one.id === job.id && isHeld(one))) controller.abort();
    for (const { id, attempt, leaseUntil } of unfinished.filter((job) => isHeld(job) || job.runnerId === this.id))
      if (Number(leaseUntil) - Date.now() < LEASE_MS * 0.8)
        await this.db.job.updateMany({ where: { id, attempt }, data: { leaseUntil: newLease() } });
  }

  /** Of the unfinished jobs, oldest first, those that this process may start now. */
  private startable(unfinished: readonly Job[]): Job[] {
    const here = [...this.running.values()].map(({ job }) => job);
    const isRunning = (job: Job): boolean => this.running.has(job.id) || (job.state === 'running' && !hasLapsed(job));
    const [running, waiting, chosen]: [Job[], Job[], Job[]] = [
      [...here, ...unfinished.filter((job) => isRunning(job) && !this.running.has(job.id))],
      [],
      [],
    ];
    for (const job of unfinished.filter((one) => !isRunning(one))) {
      const isOurs = job.runnerId ? job.runnerId === this.id : this.options.takesJobs;
      if (isOurs && mayStart(job, { running, here, waiting }))
        for (const list of [running, here, chosen]) list.push(job);
      else waiting.push(job);
    }
    return chosen;
  }

  private async claim(): Promise<void> {
    if (!this.timer) return;
    const read = (db: Db): Promise<Job[]> =>
      db.job.findMany({ where: { state: { in: UNFINISHED } }, orderBy: OLDEST_FIRST });
    const unfinished = await read(this.db);
    await this.keepLeases(unfinished);
    const orphans = unfinished
      .filter((job) => job.runnerId && job.runnerId !== this.id && hasLapsed(job))
      .map(({ id }) => id);
    if (orphans.length)
      await this.db.job.deleteMany({ where: { id: { in: orphans }, leaseUntil: { lt: new Date() } } });
    if (this.startable(unfinished).length === 0) return;
    // Chosen again in a transaction, so that two processes cannot each start a load in one workspace.
    const claimed = await this.db.$transaction(async (tx) => {
      const jobs: Job[] = [];
      for (const job of this.startable(await read(tx))) {
        const data = { state: 'running', attempt: job.attempt + 1, leaseUntil: newLease() };
        if ((await tx.job.updateMany({ where: { id: job.id, state: job.state }, data })).count)
          jobs.push({ ...job, ...data });
      }
      return jobs;
    });
    for (const job of claimed) this.begin(job);
  }

  private begin(job: Job): void {
    const [controller, startedAt] = [new AbortController(), performance.now()];
    const about = { kind: job.kind, job: job.id, workspace: job.workspaceId, attempt: job.attempt };
    this.log.info(about, 'A job started');
    const finished = this.run(job, controller.signal)
      .then((state) => {
        const ended: EndedJob = { kind: job.kind, state, seconds: Math.round(performance.now() - startedAt) / 1000 };
        this.log.info({ ...ended, ...about }, 'A job ended');
        this.events.emit('ended', ended);
      })
      .catch((error) => this.log.error(error, 'Could not record how a job ended'))
      .finally(() => {
        this.running.delete(job.id);
        this.events.emit(job.id);
        this.wake();
      });
    this.running.set(job.id, { job, controller, finished });
  }

  private async run(job: Job, signal: AbortSignal): Promise<EndedJob['state']> {
    const where = heldAs(job);
    const onProgress = (progress: Progress): void => {
      this.db.job
        .updateMany({ where, data: { progress: JSON.stringify(progress) } })
        .catch((error) => this.log.warn(error, 'Could not record progress'));
    };
    try {
      const store = this.options.storeOf(job.workspaceId);
      const runTask: RunTask = (task) => this.options.workers.run(task, store, onProgress, signal);
      const finish = await this.options.handlers[job.kind as JobKind](job, this.db, runTask, store);
      return await this.db.$transaction(async (tx) => {
        const { count } = await tx.job.updateMany({ where, data: ending(job, 'done') });
        if (count) await tx.job.update({ where: { id: job.id }, data: { output: await finish(tx) } });
        return count ? 'done' : 'cancelled';
      });
    } catch (error) {
      if (signal.aborted) return 'cancelled';
      await this.options.tendReserve();
      if (!asRefusal(error)) this.log.error(error, `A ${job.kind} job failed`);
      await this.db.job.updateMany({
        where,
        data: { ...ending(job, 'failed'), failure: JSON.stringify(failureOf(error)) },
      });
      return 'failed';
    }
  }
}
