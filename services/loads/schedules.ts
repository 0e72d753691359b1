import { Cron } from 'croner';
import type { Logger } from 'pino';
import { Refusal } from '../../engine/model/refusal';
import type { ScheduleSettings } from '../../engine/model/schedule';
import { quoted } from '../../engine/model/wording';
import type { PrismaClient } from '../../prisma/generated/client';
import { audit, orMissing, requireGrant, type Scope } from '../access/scope';
import { repeat } from '../runtime/repeat';
import type { JobControl } from '../runtime/runtime';
import { queuePull } from '../sources/pull-job';
import { queueLoad } from './start-load';

export interface ScheduleRow extends ScheduleSettings {
  id: string;
  nextAt: string;
  lastLoadId: string | null;
}

const CHECK_EVERY_MS = 15_000;
const MOST_SCHEDULES = 100;

function nextRun({ cron, timeZone }: ScheduleSettings, after: Date): Date {
  const unusable = (why: string): Refusal => new Refusal(`${quoted(cron)} is no schedule. ${why}`);
  // Croner would take six fields as having seconds, and text with a colon as one date.
  if (!/^(?:[^\s:]+\s+){4}[^\s:]+$/.test(cron))
    throw unusable('It needs five fields: minute, hour, day, month and weekday.');
  let next: Date | null;
  try {
    next = new Cron(cron, { timezone: timeZone }).nextRun(after);
  } catch (error) {
    throw unusable((error as Error).message.replace(/^CronPattern: /, ''));
  }
  if (!next) throw unusable('That day never comes.');
  return next;
}

export async function listSchedules(scope: Scope): Promise<ScheduleRow[]> {
  requireGrant(scope, 'data', 'read');
  const rows = await scope.db.schedule.findMany({
    where: { workspaceId: scope.actor.workspaceId },
    orderBy: { id: 'asc' },
  });
  return rows.map(({ id, category, cron, timeZone, nextAt, lastJobId }) => ({
    id,
    category,
    cron,
    timeZone,
    nextAt: nextAt.toISOString(),
    lastLoadId: lastJobId,
  }));
}

export async function saveSchedule(
  scope: Scope,
  { id, ...settings }: ScheduleSettings & { id?: string },
): Promise<void> {
  requireGrant(scope, 'data', 'write');
  const { actor } = scope;
  const { workspaceId } = actor;
  const { category } = settings;
  const data = { ...settings, nextAt: nextRun(settings, new Date()) };
  await scope.db.$transaction(async (tx) => {
    if (category !== null && (await tx.mapping.count({ where: { workspaceId, category } })) === 0)
      throw new Refusal(`No mapping has the category ${quoted(category)}.`);
    if (id) {
      orMissing(await tx.schedule.findFirst({ where: { id, workspaceId } }), 'schedule');
      await tx.schedule.update({ where: { id }, data });
    } else if ((await tx.schedule.count({ where: { workspaceId } })) < MOST_SCHEDULES) {
      await tx.schedule.create({ data: { workspaceId, ...data } });
    } else throw new Refusal(`A workspace has at most ${MOST_SCHEDULES} schedules.`);
    await audit(tx, actor, 'schedule.save', settings.cron);
  });
}

export async function deleteSchedule(scope: Scope, id: string): Promise<void> {
  requireGrant(scope, 'data', 'write');
  await scope.db.$transaction(async (tx) => {
    const { cron } = orMissing(
      await tx.schedule.findFirst({ where: { id, workspaceId: scope.actor.workspaceId } }),
      'schedule',
    );
    await tx.schedule.delete({ where: { id } });
    await audit(tx, scope.actor, 'schedule.delete', cron);
  });
}

/** Queues a load for each schedule that is due, after a pull of each connected source that it reads. However many times were missed, that is one load. */
export async function startDueLoads(db: PrismaClient, jobs: JobControl, now = new Date()): Promise<void> {
  for (const schedule of await db.schedule.findMany({ where: { nextAt: { lte: now } } })) {
    const { id, workspaceId, category, nextAt } = schedule;
    await db.$transaction(async (tx) => {
      const { count } = await tx.schedule.updateMany({
        where: { id, nextAt },
        data: { nextAt: nextRun(schedule, now) },
      });
      if (count === 0) return;
      const read = { some: { isEnabled: true, category: category ?? undefined } };
      const connected = await tx.source.findMany({ where: { workspaceId, connection: { not: null }, mappings: read } });
      for (const source of connected) await queuePull(tx, { workspaceId, userId: '', name: 'Schedule' }, source);
      const lastJobId = await queueLoad(tx, workspaceId, 'Schedule', { category: category ?? undefined });
      await tx.schedule.update({ where: { id }, data: { lastJobId } });
    });
    jobs.wake();
  }
}

/** Gives a function that stops it. */
export const runSchedules = (db: PrismaClient, jobs: JobControl, log: Logger): (() => Promise<void>) =>
  repeat(CHECK_EVERY_MS, () => startDueLoads(db, jobs), log, 'Could not start scheduled loads');
