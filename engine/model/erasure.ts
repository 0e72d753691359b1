// What an erasure is asked to remove, and what it finds.
import { z } from 'zod';
import { nameSchema } from './names';

/** For a cell that has the key where no mapping says that it stands for the subject. */
export const TREATMENTS = { keep: 'Keep', cell: 'Erase the cells', row: 'Erase the rows' } as const;
export type Treatment = keyof typeof TREATMENTS;

const placeSchema = z.object({
  source: nameSchema,
  column: nameSchema.nullable().describe('Null for rows that could not be read'),
  treatment: z
    .enum(Object.keys(TREATMENTS) as Treatment[])
    .optional()
    .describe('Each place needs one before the erasure can start'),
});
export type Place = z.infer<typeof placeSchema>;

const distrustedIds = z
  .array(z.string())
  .max(10_000)
  .optional()
  .describe('Of the preview’s `unsearched` files, those that are to go as they were uploaded');

const subjectSchema = z.object({
  kind: z.literal('subject'),
  entity: nameSchema,
  key: z.array(z.string().trim().min(1, 'Give the key.').max(1_000)).min(1).max(100),
  elsewhere: z.array(placeSchema).max(10_000).default([]),
  distrustedIds,
});
export type Subject = z.infer<typeof subjectSchema>;

export const erasureTargetSchema = z.discriminatedUnion('kind', [
  subjectSchema,
  z.object({ kind: z.literal('batch'), sourceId: z.string(), snapshotTime: z.iso.datetime(), distrustedIds }),
]);
export type ErasureTarget = z.infer<typeof erasureTargetSchema>;

export const BEYOND_ERASURE =
  'Backups, downloads and what destinations have received are beyond this, and so is the system that the files came from.';

const WORD = /[\p{L}\p{N}]+/gu;
/** A longer text is known by its start. */
const MOST_WORDS = 40;

export const wordsOf = (text: string): string[] => text.match(WORD)?.map((word) => word.toLowerCase()) ?? [];

/** Equal for texts that differ only in case and punctuation. */
export const phraseOf = (text: string): string => wordsOf(text).slice(0, MOST_WORDS).join(' ');

/** Replaces the longest of `phrases` wherever one starts. */
export function redact(text: string, phrases: ReadonlySet<string>): string {
  const words = [...text.matchAll(WORD)];
  let [kept, from] = ['', 0];
  for (let first = 0; first < words.length && phrases.size > 0; first += 1) {
    let [phrase, last] = ['', -1];
    for (const [offset, [word]] of words.slice(first, first + MOST_WORDS).entries()) {
      phrase += `${offset ? ' ' : ''}${word.toLowerCase()}`;
      if (phrases.has(phrase)) last = first + offset;
    }
    const end = words[last];
    if (!end) continue;
    kept += `${text.slice(from, words[first]?.index)}[erased]`;
    [from, first] = [end.index + end[0].length, last];
  }
  return kept + text.slice(from);
}
