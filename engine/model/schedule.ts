import { z } from 'zod';
import { nameSchema } from './names';
import { timeZoneSchema } from './source';

export const scheduleSchema = z.object({
  /** Null to load every category. */
  category: nameSchema.nullable(),
  cron: z.string().trim().max(200),
  timeZone: timeZoneSchema,
});

export type ScheduleSettings = z.infer<typeof scheduleSchema>;

export const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

/** The everyday schedules, which a form can show without cron. `day` is of the week or of the month. */
export interface Rhythm {
  every: 'hour' | 'day' | 'week' | 'month';
  /** `HH:MM`; an hourly schedule uses only the minutes. */
  time: string;
  day: number;
}

export function cronOf({ every, time, day }: Rhythm): string {
  const [hour, minute] = time.split(':').map(Number);
  return [minute, every === 'hour' ? '*' : hour, every === 'month' ? day : '*', '*', every === 'week' ? day : '*'].join(
    ' ',
  );
}

export function rhythmOf(cron: string): Rhythm | undefined {
  const [, minute, hour = '', date, weekday] = /^(\d+) (\d+|\*) (\d+|\*) \* ([0-6]|\*)$/.exec(cron) ?? [];
  if (!minute) return undefined;
  const every = hour === '*' ? 'hour' : date !== '*' ? 'month' : weekday !== '*' ? 'week' : 'day';
  const rhythm: Rhythm = {
    every,
    time: `${hour.replace('*', '0').padStart(2, '0')}:${minute.padStart(2, '0')}`,
    day: Number(every === 'month' ? date : every === 'week' ? weekday : 1),
  };
  return cronOf(rhythm) === cron ? rhythm : undefined;
}

export function describeSchedule({ cron, timeZone }: Omit<ScheduleSettings, 'category'>): string {
  const rhythm = rhythmOf(cron);
  if (!rhythm) return `${cron} (${timeZone})`;
  const { every, time, day } = rhythm;
  if (every === 'hour') return `Every hour at ${time.slice(2)}`;
  return `${{ day: 'Every day', week: `Every ${WEEKDAYS[day]}`, month: `On day ${day} of each month` }[every]} at ${time} (${timeZone})`;
}
