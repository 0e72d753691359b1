import { z } from 'zod';

export const PREVIEW_ROWS = 50;

export const previewRequestSchema = z.object({
  /** The one value to show, by its place in the mapping; without it, all are shown. */
  path: z.string().optional(),
  /** Columns of the file to show first. */
  columns: z.array(z.string()).max(100).default([]),
  records: z.enum(['all', 'included', 'excluded', 'unreadable']).default('all'),
  isUnique: z.boolean().optional(),
  melted: z.string().optional(),
  /** Not only a large file's first rows. */
  readsAll: z.boolean().optional(),
});

export type PreviewRequest = z.infer<typeof previewRequestSchema>;

export interface Preview {
  titles: string[];
  /** A cell that cannot be read shows as it is written. */
  rows: { row: number; isKept: boolean; cells: (string | null)[]; unreadable: boolean[]; count: number }[];
  /** How many rows there would be with no limit. */
  matching: number;
  /** The commonest results of the one value. */
  distribution: { value: string | null; count: number; share: number }[];
  /** The columns that can be chosen as the melted one. */
  melted: string[];
  rowsRead: number;
  totalRows: number;
  /** Why some values are not shown. */
  problems: string[];
}
