import { distance } from 'fastest-levenshtein';

export const quoted = (name: string): string => `“${name}”`;

export const formatCount = (count: number): string => count.toLocaleString('en');

export const counted = (count: number, singular: string, plural = `${singular}s`): string =>
  `${formatCount(count)} ${count === 1 ? singular : plural}`;

/** "a, b and c", or "a, b and 12 more". */
export function listed(items: readonly string[], most = 8): string {
  const shown = items.length > most ? [...items.slice(0, most), `${formatCount(items.length - most)} more`] : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

const CLOSE_ENOUGH = 0.5;

export function unlikeness(a: string, b: string): number {
  const edits = distance(a, b) / Math.max(a.length, b.length);
  const oneHoldsTheOther = Math.min(a.length, b.length) > 2 && (a.includes(b) || b.includes(a));
  return oneHoldsTheOther ? edits * CLOSE_ENOUGH : edits;
}

export function nearest(name: string, known: readonly string[], within = CLOSE_ENOUGH): string | undefined {
  const ranked = known
    .map((candidate) => ({ candidate, gap: unlikeness(name.toLowerCase(), candidate.toLowerCase()) }))
    .sort((a, b) => a.gap - b.gap);
  return ranked[0] && ranked[0].gap <= within ? ranked[0].candidate : undefined;
}

/** A sentence to append to a message, or nothing when no known name is close. */
export function didYouMean(name: string, known: readonly string[]): string {
  const candidate = nearest(name, known);
  return candidate === undefined ? '' : ` Did you mean ${quoted(candidate)}?`;
}

/** Takes that sentence off again, where the name is known to be gone rather than misspelt. */
export const withoutGuess = (message: string): string => message.replace(/ Did you mean “.*”\?$/s, '');

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const percent = (share: number): string => `${Math.round(share * 100)}%`;
