// A column, as what the matcher compares.
import type { PropertyType } from '../../model/ontology';
import type { ColumnProfile, TableColumn } from '../../model/table';
import { lettersOf } from '../words';
import type { Lexicon } from './lexicon';
import { type Header, readHeader } from './names';
import { CODES, DATES, isList, kindOfValues, shareOf, type ValueKind, YEARS } from './value-kinds';

export interface Matchable extends TableColumn, Partial<Pick<ColumnProfile, 'valueType' | 'filled' | 'distinct'>> {
  /** Its commonest cells. */
  values?: readonly string[];
}

export interface Reading {
  column: Matchable;
  header: Header;
  letters: string;
  kind?: ValueKind;
  /** Words rather than numbers or codes. */
  isWordy: boolean;
  hasDigits: boolean;
  /** Its type, if few properties have that. */
  rareType?: PropertyType;
}

export function readColumn(column: Matchable, lexicon: Lexicon): Reading {
  const { header, name, valueType, values = [] } = column;
  const kind = valueType === 'date' || valueType === 'datetime' ? DATES : kindOfValues(values);
  return {
    column,
    kind,
    letters: lettersOf(header) || lettersOf(name),
    header: readHeader(header.trim() || name, kind?.words ?? [], lexicon),
    isWordy:
      valueType === 'text' &&
      kind !== CODES &&
      !kind?.isExclusive &&
      shareOf(values, (value) => /\p{L}{3}|\p{Lu}\p{Ll}|\p{Lo}{2}/u.test(value)) > 0.7,
    rareType:
      shareOf(values, isList) > 0.5 ? 'list' : kind === DATES || valueType === 'boolean' ? valueType : undefined,
    hasDigits: shareOf(values, (value) => /\d/.test(value)) > 0.5,
  };
}

/** What is left of a score for a property of this type. Text with digits may be a number or date in an odd spelling. */
export function typeFit({ column: { valueType, filled }, kind, hasDigits }: Reading, type: PropertyType): number {
  if (!valueType || !filled || valueType === type) return 1;
  const isTime = (one: PropertyType): boolean => one === 'date' || one === 'datetime';
  if (isTime(type))
    return isTime(valueType) ? 1 : kind === YEARS ? 0.92 : valueType === 'text' && hasDigits ? 0.85 : 0.4;
  if (type === 'number')
    return valueType === 'boolean' ? (hasDigits ? 0.9 : 0.4) : valueType === 'text' && hasDigits ? 0.85 : 0.4;
  if (type === 'boolean') return 0.6;
  if (type === 'enum') return isTime(valueType) ? 0.4 : 1;
  return valueType === 'text' ? 1 : 0.88;
}
