import { z } from 'zod';
import { documentObject } from './document';
import { quoted } from './wording';

export interface Layout {
  format: 'text' | 'workbook' | 'json' | 'parquet';
  /** As a spreadsheet numbers it; 0 when the file has no header row. */
  headerRow: number;
  encoding?: string;
  delimiter?: string;
  sheet?: string;
  /** All of the workbook's. */
  sheets?: string[];
}

/** What overrules the detected layout of a file. */
export const layoutSettingsSchema = documentObject({
  keepNames: z.boolean().optional(),
  encoding: z.string().optional(),
  delimiter: z
    .string()
    .regex(/^[^"\r\n\0]$/u, 'A delimiter is one character, and not a quote or a line end')
    .optional(),
  headerRow: z.int().min(0).optional(),
  /** Takes a first row that looks like the columns’ units for a record. */
  keepUnits: z.boolean().optional(),
  sheet: z.string().optional(),
  dropPrefix: z.string().optional(),
  /** Of `group/question`, keeps `question`. */
  dropPath: z.boolean().optional(),
});

export type LayoutSettings = z.infer<typeof layoutSettingsSchema>;

export function layoutSettingsIn(settings: LayoutSettings): LayoutSettings | undefined {
  const stated = Object.entries(settings).filter(
    ([name, value]) => name in layoutSettingsSchema.shape && value !== undefined,
  );
  return stated.length ? Object.fromEntries(stated) : undefined;
}

export const DELIMITER_NAMES: Record<string, string> = {
  ',': 'commas',
  ';': 'semicolons',
  '\t': 'tabs',
  '|': 'bars',
  ' ': 'spaces',
  ':': 'colons',
  '^': 'carets',
  '~': 'tildes',
};

export const leftOutUnits = (row: number): string => `Left out row ${row}, which gives the columns’ units.`;

export const hasLeftOutUnits = ({ layout, warnings }: { layout: Layout; warnings: readonly string[] }): boolean =>
  warnings.includes(leftOutUnits(layout.headerRow + 1));

export function describeLayout({ format, headerRow, encoding = '', delimiter = '', sheet = '' }: Layout): string {
  const header = headerRow ? `header in row ${headerRow}` : 'no header';
  return {
    text: `${encoding.toUpperCase()}, separated by ${DELIMITER_NAMES[delimiter] ?? quoted(delimiter)}, ${header}`,
    workbook: `Excel, sheet ${quoted(sheet)}, ${header}`,
    json: `JSON, ${encoding.toUpperCase()}`,
    parquet: 'Parquet',
  }[format];
}

/** Two questions with one name keep their paths, so that neither can be taken for the other. `earlier` ones keep what they got. */
export function shortenedHeaders(
  headers: readonly string[],
  { dropPrefix = '', dropPath }: LayoutSettings,
  earlier: readonly [full: string, short: string][] = [],
): string[] {
  const shortened = headers.map((header) => {
    const rest =
      dropPrefix && header.trimStart().toLowerCase().startsWith(dropPrefix.toLowerCase())
        ? header.trimStart().slice(dropPrefix.length)
        : header;
    return (dropPath ? rest.slice(rest.lastIndexOf('/') + 1) : rest) || header;
  });
  const alike = Map.groupBy(shortened, (header) => header.toLowerCase());
  const [given, taken] = [new Map(earlier), new Set(earlier.map(([, short]) => short.toLowerCase()))];
  return headers.map((header, index) => {
    const short = shortened[index] as string;
    return (
      given.get(header) ??
      (alike.get(short.toLowerCase())?.length === 1 && !taken.has(short.toLowerCase()) ? short : header)
    );
  });
}
