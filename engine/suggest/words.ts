import { distance } from 'fastest-levenshtein';
import pluralize from 'pluralize';
import type { TableColumn } from '../model/table';
import { ABBREVIATIONS, SYNONYMS } from './vocabulary';

const CANONICAL = new Map(SYNONYMS.flatMap(([first = '', ...rest]) => rest.map((word) => [word, first] as const)));
const FILLERS = new Set(['of', 'the', 'a']);

/** `shipPostalCode` and `Ship Postal-Code` both give ship, postal, code. */
export function splitWords(text: string): string[] {
  const spaced = text
    .normalize('NFC')
    .replace(/(\p{Ll}|\d)(\p{Lu})/gu, '$1 $2')
    .replace(/(\p{Lu})(\p{Lu}\p{Ll}{2})/gu, '$1 $2');
  return (
    spaced
      .toLowerCase()
      .replace(/\be-mail/g, 'email')
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  );
}

/** The words with abbreviations spelled out, in the singular. */
export function meaningOf(text: string): string[] {
  return splitWords(text.replace(/#\s*$/, ' number'))
    .flatMap(
      (word) => ABBREVIATIONS.get(word) ?? (word.length > 3 && word !== 'data' ? pluralize.singular(word) : word),
    )
    .filter((word) => !FILLERS.has(word));
}

export const columnMeaning = ({ header, name }: TableColumn): string[] => meaningOf(header.trim() || name);

export const lettersOf = (text: string): string => splitWords(text).join('');

export const canonical = (words: readonly string[]): string[] => words.map((word) => CANONICAL.get(word) ?? word);

/** `words` less those of `other`, unless that leaves none. */
export function without(words: readonly string[], other: readonly string[]): readonly string[] {
  const dropped = new Set(canonical(other));
  const rest = words.filter((word) => !dropped.has(CANONICAL.get(word) ?? word));
  return rest.length ? rest : words;
}

export const SAME = 0.9;

/** From 0 to 1; `SAME` or more means the same thing in other spelling. */
export function likeness(a: readonly string[], b: readonly string[]): number {
  const [joinedA, joinedB] = [a.join(''), b.join('')];
  if (!joinedA || !joinedB) return 0;
  if (joinedA === joinedB) return 1;
  const [setA, setB] = [new Set(canonical(a)), new Set(canonical(b))];
  const shared = setA.intersection(setB).size;
  const [fewer, more] = [Math.min(setA.size, setB.size), Math.max(setA.size, setB.size)];
  if (shared === more) return 0.95;
  if (shared === fewer) return 0.55 + (0.3 * fewer) / more;
  const isTypo = joinedA.length > 5 && !/\d/.test(joinedA) && distance(joinedA, joinedB) === 1;
  return isTypo ? 0.8 : shared / (setA.size + setB.size);
}

export const pascalCase = (words: readonly string[]): string =>
  words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');

export const snakeCase = (words: readonly string[]): string => words.join('_');
