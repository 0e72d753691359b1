import { z } from 'zod';
import { distinct } from './collections';
import { LIMITS } from './limits';

export const nameSchema = z
  .string()
  .max(LIMITS.nameLength, `A name has at most ${LIMITS.nameLength} characters`)
  .refine((name) => !name.includes('\0') && name !== '__proto__', 'This cannot be used as a name');

/** `Amount (USD)` → `amount__usd`. Empty when the header has no letter or digit. */
export function normaliseName(header: string): string {
  const kept = header
    .normalize('NFC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]/gu, '_');
  return /[^_](?:.*[^_])?/su.exec(kept)?.[0] ?? '';
}

/** `name`, or the first of `name_2`, `name_3`, … that is free. */
export function freeName(name: string, isTaken: (candidate: string) => boolean): string {
  let candidate = name;
  for (let suffix = 2; isTaken(candidate); suffix += 1) candidate = `${name}_${suffix}`;
  return candidate;
}

/** Makes names distinct without taking any other name in the list. `fold` says which names count as equal. */
export function distinctNames(names: readonly string[], fold = (name: string): string => name): string[] {
  const reserved = new Set(names.map(fold));
  const given = new Set<string>();
  return names.map((name) => {
    const chosen = given.has(fold(name)) ? freeName(name, (candidate) => reserved.has(fold(candidate))) : name;
    given.add(fold(chosen));
    reserved.add(fold(chosen));
    return chosen;
  });
}

export const ignoringCase = (name: string): string => name.toLowerCase();

export function columnNames(headers: readonly string[], keepNames = false): string[] {
  const plain = headers.map((header) => (keepNames ? header : normaliseName(header)));
  return distinctNames(
    plain.map((name, index) =>
      name ? name.slice(0, LIMITS.nameLength - 10) : freeName(`column_${index + 1}`, (free) => plain.includes(free)),
    ),
  );
}

interface NamedColumn {
  name: string;
  header?: string;
  displayName?: string;
}

/** Finds a column by its name or by its header as written. */
export function findColumn<T extends NamedColumn>(columns: readonly T[], reference: string): T | undefined {
  const exact =
    columns.find(({ name }) => name === reference) ??
    columns.find(({ header, displayName }) => (header ?? displayName) === reference);
  if (exact) return exact;
  const normalised = normaliseName(reference);
  return columns.find(({ name }) => name === normalised);
}

export const withoutExtension = (fileName: string): string =>
  fileName.replace(/(?<=.)(?:\.\w+(?=\.gz$))?\.[^.]*$/i, '');

/** What each normalised name stands for. A former name yields to a current one, and a name that two share is nobody's. */
export function byNormalisedName<T extends { name: string; formerNames?: string[] }>(
  elements: readonly T[],
): Map<string, T> {
  const claims = (namesOf: (element: T) => string[]): [string, T[]][] =>
    [
      ...Map.groupBy(
        elements.flatMap((element) => distinct(namesOf(element).map(normaliseName)).map((name) => ({ name, element }))),
        ({ name }) => name,
      ),
    ].map(([name, group]) => [name, group.map(({ element }) => element)]);
  const claimants = new Map([...claims(({ formerNames = [] }) => formerNames), ...claims(({ name }) => [name])]);
  return new Map(
    [...claimants].flatMap(([name, [first, second]]) => (name && first && !second ? [[name, first]] : [])),
  );
}
