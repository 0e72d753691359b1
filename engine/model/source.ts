import { z } from 'zod';
import { compareText } from './collections';
import { documentObject } from './document';
import { layoutSettingsSchema } from './layout';
import type { StagedTable } from './table';

function isTimeZone(timeZone: string): boolean {
  try {
    return /^[a-z]/i.test(new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone);
  } catch {
    return false;
  }
}

export const timeZoneSchema = z.string().refine(isTimeZone, 'Name a time zone such as Europe/Lisbon');

export const sourceSettingsSchema = documentObject({
  ...layoutSettingsSchema.shape,
  importer: z.string().optional(),
  transformer: z.string().optional(),
  dateOrder: z.enum(['dmy', 'mdy']).optional(),
  decimal: z.enum(['.', ',']).optional(),
  timeZone: timeZoneSchema.optional(),
  nullValues: z.array(z.string()).optional(),
});

/** In any case, these mean unknown in a column that is not text. */
export const UNKNOWN_WORDS = ['null', 'na', 'n/a', '#n/a', '-'];

/** How a spreadsheet counts the days from 1927 to 2173. A shorter number is as likely a year or an age. */
export const DAY_NUMBER = String.raw`[1-9]\d{4}(?:[.,]\d+)?`;

export type SourceSettings = z.infer<typeof sourceSettingsSchema>;

export interface SourceFile {
  name: string;
  /** ISO 8601, in UTC. A source's files with one snapshot time are a batch. */
  snapshotTime: string;
  table: StagedTable;
  /** In a workspace: the file's place in its source. */
  placementId?: string;
}

export interface Source {
  name: string;
  settings: SourceSettings;
  files: SourceFile[];
}

/** The time in a name that starts `YYYY-MM-DD` or `YYYY-MM-DDTHHMMSS`; `null` if that is no real time. */
export function snapshotTimeInName(fileName: string): string | null | undefined {
  const parts = /^(\d{4}-\d\d-\d\d)(?:T(\d\d)(\d\d)(\d\d))?/.exec(fileName);
  if (!parts) return undefined;
  const [, day, hour = '00', minute = '00', second = '00'] = parts;
  const time = `${day}T${hour}:${minute}:${second}.000Z`;
  return new Date(time).toJSON() === time ? time : null;
}

/** For the console to propose: a date anywhere in a name, as in `orders_2024-01-31.csv` or `orders20240131.csv`. */
export function proposedTimeInName(fileName: string): string | undefined {
  const [, year, , month, day] = /(?<!\d)((?:19|20)\d\d)([-_.]?)(\d\d)\2(\d\d)(?!\d)/.exec(fileName) ?? [];
  return snapshotTimeInName(fileName) ?? snapshotTimeInName(`${year}-${month}-${day}`) ?? undefined;
}

export const inLoadOrder = <T extends SourceFile>(files: readonly T[]): T[] =>
  files.toSorted((a, b) => compareText(a.snapshotTime, b.snapshotTime) || compareText(a.name, b.name));
