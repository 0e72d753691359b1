// Ways to read cells that a property's type does not take. Each is tried on the file before it is offered.
import { readerFor } from '../formula/functions';
import { textLiteral } from '../formula/tokens';
import { distinct } from '../model/collections';
import type { Property } from '../model/ontology';
import { DAY_NUMBER } from '../model/source';

const YES = /^(?:x|on|active|enabled|ok|ja|j|oui|s[ií]|sim|wahr|vrai|[✓✔])$/i;
const NO = /^(?:off|inactive|disabled|nein|non|n[aã]o|falsch|faux|[✗✘])$/i;
const PLACEHOLDER =
  /^(?:[-–—?.]+|tb[acd]|unknown|unk|none|nil|missing|pending|n\.a\.?|not (?:known|available|applicable))$/i;
/** These change the number, so dropping them would be wrong. */
const MULTIPLIER = /^(?:[kmb]|bn|mn|mio|mil(?:lions?)?|thousands?|billions?)\.?$/i;

export type DateOrder = 'dmy' | 'mdy';

/** The format of a date's text, or undefined if it has none or leaves the order open. */
export function formatOf(text: string, order?: DateOrder): string | undefined {
  const [, day = '', clock] = /^(.*?)(?:(\s\d{1,2}:\d\d(?::\d\d)?(?:\s?[ap]m)?))?$/is.exec(text) ?? [];
  const numbers = (day.match(/\d+/g) ?? []).filter(({ length }) => length !== 4);
  const hasMonthName = /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)/i.test(day.replace(/\d/g, ' '));
  const isYearFirst = /^\d{4}\D/.test(day);
  const known = order ?? (Number(numbers[0]) > 12 ? 'dmy' : Number(numbers[1]) > 12 ? 'mdy' : undefined);
  const byPosition = hasMonthName
    ? ['d', 'yy']
    : isYearFirst || numbers.length === 1
      ? ['M', 'd']
      : known && [...(known === 'dmy' ? 'dM' : 'Md'), 'yy'];
  // "Mar 24" may be a day or a year.
  if (!byPosition || (numbers.length < 2 && !/\d{4}/.test(day))) return undefined;
  const format = day.replace(/\d+|\p{L}+/gu, (part) => {
    if (/^\d/.test(part)) return part.length === 4 ? 'yyyy' : (byPosition.shift() ?? '?');
    if (/^(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)/i.test(part)) return part.length > 3 ? 'MMMM' : 'MMM';
    return /^(?:mon|tue|wed|thu|fri|sat|sun)/i.test(part) ? (part.length > 3 ? 'EEEE' : 'EEE') : `'${part}'`;
  });
  const time =
    clock
      ?.replace(/\d+:\d\d/, /m$/i.test(clock) ? 'h:mm' : 'H:mm')
      .replace(/:\d\d/, ':ss')
      .replace(/[ap]m$/i, 'a') ?? '';
  return /y/.test(format) && /M/.test(format) ? format + time : undefined;
}

const MOST_FORMATS = 4;

function readDates(cell: string, spellings: readonly string[], order?: DateOrder): string[] {
  const formats = distinct(spellings.flatMap((text) => formatOf(text, order) ?? [])).slice(0, MOST_FORMATS);
  return [
    ...formats.map((format) => `date(${cell}, dateFormat(${textLiteral(format)}))`),
    ...(spellings.some((text) => new RegExp(`^${DAY_NUMBER}$`).test(text)) ? [`spreadsheetDate(${cell})`] : []),
  ];
}

/** Reads the whole column in one order. What then fits no format is read, or rejected, as a cell would be. */
export function formulaForOrder(
  column: string,
  { type }: Property,
  examples: readonly string[],
  order: DateOrder,
): string | undefined {
  const cell = `column(${textLiteral(column)})`;
  const readings = readDates(cell, examples, order).join(' orElse ');
  return readings
    ? `formatDate(${readings}, "yyyy-MM-dd${type === 'datetime' ? ' HH:mm:ss' : ''}") orElse ${cell}`
    : undefined;
}

function readUnit(cell: string, spellings: readonly string[]): string[] {
  const units = distinct(spellings.flatMap((text) => /^[-+]?\d[\d.,\s]*(\p{L}[\p{L}.²³/]*)$/u.exec(text)?.[1] ?? []));
  const [unit = ''] = units;
  // Two units would be added up as if they were one.
  return units.length === 1 && !MULTIPLIER.test(unit) ? [`number(replace(${cell}, ${textLiteral(unit)}, ""))`] : [];
}

/** A formula that reads the column as before, and more of `spellings` too. */
export function formulaForCells(column: string, { type }: Property, spellings: readonly string[]): string | undefined {
  const name = textLiteral(column);
  const cell = `column(${name})`;
  const when = (pattern: RegExp, result: string): string[] => {
    const words = distinct(spellings.filter((text) => pattern.test(text)).map((text) => text.toLowerCase()));
    return words.length ? [`if (isOneOf(lower(${cell}), ${words.map(textLiteral).join(', ')})) ${result} else`] : [];
  };
  const cases = [
    ...when(PLACEHOLDER, 'null'),
    ...(type === 'boolean' ? [...when(YES, 'true'), ...when(NO, 'false')] : []),
  ];
  const others = type === 'number' ? readUnit(cell, spellings) : type === 'date' ? readDates(cell, spellings) : [];
  const usual = `${readerFor(type)}(${name})`;
  const timed =
    type === 'datetime' ? readDates(cell, spellings).map((date) => `formatDate(${date}, "yyyy-MM-dd HH:mm:ss")`) : [];
  return cases.length + others.length + timed.length
    ? [...cases, [...timed, usual, ...others].join(' orElse ')].join('\n')
    : undefined;
}
