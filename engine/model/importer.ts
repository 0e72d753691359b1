// An importer renames a file's fields, one `source=target` a line.
import { normaliseName } from './names';
import { quoted } from './wording';

export interface Rename {
  source: string;
  target: string;
  /** The target as written. */
  header: string;
}

export interface ImporterProblem {
  /** From 1. */
  line: number;
  message: string;
}

function problemWith(
  sides: readonly string[],
  { source, target }: Rename,
  earlier: readonly Rename[],
): string | undefined {
  if (sides.length !== 2) return 'It needs exactly one “=”.';
  if (!source || !target) return 'Both sides need a name.';
  if (source === target) return 'Both sides are the same name.';
  if (earlier.some((other) => other.source === source)) return `An earlier line renames ${quoted(source)} too.`;
  return earlier.some((other) => other.target === target)
    ? `An earlier line renames to ${quoted(target)} too.`
    : undefined;
}

export function parseImporter(text: string, keepNames = false): { renames: Rename[]; problems: ImporterProblem[] } {
  const [renames, problems]: [Rename[], ImporterProblem[]] = [[], []];
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (!line.trim()) continue;
    const sides = line.split('=').map((side) => side.trim());
    const [source = '', target = ''] = keepNames ? sides : sides.map(normaliseName);
    const rename = { source, target, header: sides[1] ?? '' };
    const message = problemWith(sides, rename, renames);
    if (message) problems.push({ line: index + 1, message });
    else renames.push(rename);
  }
  return { renames, problems };
}

export const describeImporterProblem = ({ line, message }: ImporterProblem): string => `Line ${line}: ${message}`;

/** All renames apply at once, and each replaces a field that has its target's name. */
export function renameFields<T extends { name: string; header: string }>(
  fields: readonly T[],
  renames: readonly Rename[],
): T[] {
  const applying = new Map(
    renames.filter(({ source }) => fields.some(({ name }) => name === source)).map((rename) => [rename.source, rename]),
  );
  const targets = new Set([...applying.values()].map(({ target }) => target));
  return fields.flatMap((field) => {
    const rename = applying.get(field.name);
    if (rename) return [{ ...field, name: rename.target, header: rename.header }];
    return targets.has(field.name) ? [] : [field];
  });
}

/** What is done to a file between parsing and mapping. A batch keeps the texts that it was prepared with. */
export interface Preparation {
  importer?: { name: string; rules: string };
  transformer?: { name: string; code: string };
}
