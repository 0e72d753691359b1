// The small languages inside a formula's text: date formats, patterns and JSON paths.
import { RE2JS } from 're2js';
import { quoted } from '../model/wording';
import { FormulaError, type Spot } from './tokens';

const DATE_PARTS: Record<string, string> = {
  yyyy: '%Y',
  yy: '%y',
  MMMM: '%B',
  MMM: '%b',
  MM: '%m',
  M: '%-m',
  dd: '%d',
  d: '%-d',
  EEEE: '%A',
  EEE: '%a',
  HH: '%H',
  H: '%-H',
  hh: '%I',
  h: '%-I',
  a: '%p',
  mm: '%M',
  ss: '%S',
  SSS: '%g',
};

/** As `strftime` spells it. */
export function dateFormatOf(pattern: string, spot: Spot): { format: string; hasTime: boolean; hasYear: boolean } {
  const parts: string[] = [];
  const format = pattern.replace(/'([^']*)'|([A-Za-z])\2*|%/g, (part, words?: string) => {
    if (part === '%' || words !== undefined) return (words ?? part).replaceAll('%', '%%');
    if (!Object.hasOwn(DATE_PARTS, part))
      throw new FormulaError(
        `${quoted(part)} is no part of a date format. Write yyyy, MM and dd, and put other letters in single quotes.`,
        spot,
      );
    parts.push(part);
    return DATE_PARTS[part] as string;
  });
  const hasTime = parts.some((part) => /^h/i.test(part));
  if (parts.length === 0) throw new FormulaError('A date format needs parts such as yyyy, MM and dd.', spot);
  if (parts.includes('mm') && !hasTime) throw new FormulaError('“mm” is minutes. Write “MM” for the month.', spot);
  return { format, hasTime, hasYear: parts.some((part) => part.startsWith('y')) };
}

export function groupsIn(pattern: string, spot: Spot): number {
  try {
    return RE2JS.compile(pattern).groupCount();
  } catch (error) {
    throw new FormulaError(
      `This is no RE2 pattern: ${(error as Error).message.replace(/^error parsing regexp: /, '')}.`,
      spot,
    );
  }
}

export function checkReplacement(replacement: string, groups: number, spot: Spot): void {
  for (const [, next = ''] of replacement.matchAll(/\\(.?)/gs)) {
    if (next !== '\\' && !(/\d/.test(next) && Number(next) <= groups))
      throw new FormulaError(
        `A backslash here must be followed by the number of a group, and the pattern has ${groups}.`,
        spot,
      );
  }
}

/** `$.a[0].b`, with or without the `$.`, as a JSON pointer. */
export function jsonPointerOf(path: string, spot: Spot): string {
  const rest = path.replace(/^\$/, '').replace(/^(?=[^.[])/, '.');
  const steps = [...rest.matchAll(/\.([^.[\]]+)|\[(\d+)\]|\["([^"]*)"\]/gy)];
  if (steps.length === 0 || steps.map(([step]) => step).join('') !== rest)
    throw new FormulaError('Write a path such as $.address.city or $.phones[0].', spot);
  return steps
    .map(([, key, index, spaced]) => `/${(key ?? index ?? spaced ?? '').replaceAll('~', '~0').replaceAll('/', '~1')}`)
    .join('');
}
