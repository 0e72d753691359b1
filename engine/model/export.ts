import { Refusal } from './refusal';
import { snapshotTimeInName } from './source';
import { quoted } from './wording';

export const TABLE_FORMATS = ['parquet', 'csv', 'jsonl'] as const;
export const EXPORT_FORMATS = [...TABLE_FORMATS, 'neo4j', 'graphml', 'ntriples'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export const holdsTables = (format: ExportFormat): boolean => TABLE_FORMATS.some((one) => one === format);

/** The last instant of a `YYYY-MM-DD`, in UTC. */
export function endOfDay(day: string): string {
  if (!snapshotTimeInName(day) || day.length !== 10)
    throw new Refusal(`${quoted(day)} is no date. Write it as YYYY-MM-DD.`);
  return `${day}T23:59:59.999999Z`;
}
