// Reads headers for signs that a column identifies something.
import type { Entity, Ontology } from '../model/ontology';
import type { ColumnProfile } from '../model/table';
import { canonical, columnMeaning, likeness, meaningOf, SAME } from './words';

const STRONG_SUFFIXES = new Set(['id', 'key', 'uuid', 'guid']);
const WEAK_SUFFIXES = new Set(['code', 'number', 'ref', 'reference', 'sku']);
/** Numbers and codes that describe a thing rather than name another. */
const NOT_THINGS = new Set([
  'postal',
  'post',
  'zip',
  'area',
  'phone',
  'fax',
  'tax',
  'vat',
  'national',
  'passport',
  'house',
  'street',
  'line',
  'serial',
  'external',
  'legacy',
]);
const SUPERIOR = /^(?:(?:line|direct) )?(?:manager|report to|managed by)$/;
const PEER_ROLE = /^(?:parent|mentor|spouse|predecessor|successor|referred by)\b/;

export interface Identifier {
  column: ColumnProfile;
  /** What it identifies: `customer` for `Customer ID`. Empty for a bare `id`. */
  stem: string[];
  /** `id` nearly always names a thing; `code` and `number` only sometimes. */
  isStrong: boolean;
}

export function asIdentifier(column: ColumnProfile): Identifier | undefined {
  const words = columnMeaning(column);
  const last = words.at(-1) ?? '';
  if (column.valueType === 'date' || column.valueType === 'datetime') return undefined;
  if (words[0] === 'id' && words.length > 1) return { column, stem: words.slice(1), isStrong: true };
  if (!STRONG_SUFFIXES.has(last) && !WEAK_SUFFIXES.has(last)) return undefined;
  const stem = words.slice(0, -1);
  return canonical(stem).some((word) => NOT_THINGS.has(word))
    ? undefined
    : { column, stem, isStrong: STRONG_SUFFIXES.has(last) };
}

/** Digits that are no quantity: a postcode keeps its leading zero, and a phone number is not added up. */
export const isLabel = (column: ColumnProfile): boolean =>
  asIdentifier(column) !== undefined ||
  canonical(columnMeaning(column)).some((word) =>
    ['zip', 'postal', 'postcode', 'phone', 'fax', 'extension'].includes(word),
  );

export const isSuperior = (words: readonly string[]): boolean => SUPERIOR.test(canonical(words).join(' '));

export const isSameKindRole = (words: readonly string[]): boolean =>
  isSuperior(words) || PEER_ROLE.test(words.join(' '));

export function entityCalled({ entities }: Ontology, words: readonly string[]): Entity | undefined {
  const scored = entities.map((entity) => ({
    entity,
    score: Math.max(...[entity.name, ...(entity.formerNames ?? [])].map((name) => likeness(words, meaningOf(name)))),
  }));
  return scored.sort((a, b) => b.score - a.score).find(({ score }) => score >= SAME)?.entity;
}

/** Also finds `Customer` in `ship to customer`, where the words before it name a role. */
export const entityEndingIn = (ontology: Ontology, words: readonly string[]): Entity | undefined =>
  words.map((_, start) => entityCalled(ontology, words.slice(start))).find(Boolean);

const FILE_NOISE = new Set([
  'export',
  'data',
  'list',
  'table',
  'file',
  'final',
  'copy',
  'all',
  'new',
  'latest',
  'sheet',
  'csv',
  'extract',
  'source',
  'input',
]);

export const fileMeaning = (baseName: string): string[] =>
  meaningOf(baseName).filter((word) => !FILE_NOISE.has(word) && !/^[tvq]?\d+(?:t\d+)?$/.test(word));
