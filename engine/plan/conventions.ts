// Decides day and month order and the decimal mark, once for each column and file.
import { distinct } from '../model/collections';
import { Refusal } from '../model/refusal';
import { quoted } from '../model/wording';
import type { Conventions } from '../sql/read-value';
import type { Feed } from './feeds';
import { type Glance, LIST_SEPARATORS, type Proof, type Surveyed } from './survey';

export interface Finding extends Surveyed, Glance {
  proofs: Omit<Proof, 'position'>[];
}

export interface Spelling extends Surveyed, Conventions {
  isPlain: boolean;
}

type Reading = 'first' | 'second';

const SETTINGS = {
  date: {
    setting: 'dateOrder',
    choices: 'dmy or mdy',
    doubt: 'day first or month first',
    both: 'day-first and month-first dates',
  },
  number: {
    setting: 'decimal',
    choices: '"." or ","',
    doubt: 'with a decimal point or a decimal comma',
    both: 'decimal points and decimal commas',
  },
} as const;

const proven = (findings: readonly Finding[]): Reading[] =>
  distinct(findings.flatMap(({ proofs }) => proofs.flatMap(({ reading }) => (reading === 'either' ? [] : [reading]))));

/** Its own cells read both ways, and prove neither. */
export const isOpen = (finding: Finding): boolean => finding.proofs.length > 0 && proven([finding]).length === 0;

function decide(
  { source, file }: Feed,
  finding: Finding,
  family: 'date' | 'number',
  findings: readonly Finding[],
): Reading {
  const own = proven([finding]);
  if (own.length === 1) return own[0] as Reading;
  if (finding.proofs.length === 0) return 'first';
  if (own.length === 0) {
    const elsewhere = proven(findings.filter((other) => other.family === family));
    if (elsewhere.length === 1) return elsewhere[0] as Reading;
    if (elsewhere.length === 0 && family === 'number' && file.table.layout.delimiter === ',') return 'first';
  }
  const { setting, choices, doubt, both } = SETTINGS[family];
  const column = finding.column.header || finding.column.name;
  const shown = finding.proofs.filter(({ reading }) => own.length === 0 || reading !== 'either');
  throw new Refusal(
    `The column ${quoted(column)} of ${file.name} ${own.length ? `holds both ${both}` : `can be read ${doubt}`}. ` +
      `Set ${setting} to ${choices} for the source ${quoted(source.name)}.`,
    'invalid',
    {
      source: source.name,
      file: file.name,
      column,
      setting,
      examples: shown.flatMap(({ examples }) => examples).sort(),
    },
  );
}

export function decideSpellings(
  feed: Feed,
  findings: readonly Finding[],
  moreEvidence: readonly Finding[],
): Spelling[] {
  const { dateOrder, timeZone = 'UTC' } = feed.source.settings;
  return findings.map((finding) => {
    const { column, family, attribute, mark } = finding;
    const decimal = column.hasTypedFractions ? '.' : feed.source.settings.decimal;
    const isSecond = (wanted: 'date' | 'number'): boolean =>
      family === wanted && decide(feed, finding, wanted, [...findings, ...moreEvidence]) === 'second';
    return {
      column,
      family,
      attribute,
      timeZone,
      dateOrder: dateOrder ?? (isSecond('date') ? 'mdy' : 'dmy'),
      decimal: decimal ?? (isSecond('number') ? ',' : '.'),
      listSeparator: mark ?? LIST_SEPARATORS[0],
      isPlain: finding.isPlain && !(family === 'number' && decimal === ',' && mark === '.'),
    };
  });
}
