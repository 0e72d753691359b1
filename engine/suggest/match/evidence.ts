// Weighs what speaks for and against one column being one property.
import { sum } from '../../model/collections';
import { quoted } from '../../model/wording';
import { QUALIFIERS, SLIGHT } from '../vocabulary';
import { canonical } from '../words';
import type { Candidate } from './candidate';
import type { EnumFit } from './enum-values';
import { fitName, type Header, type NameFit, shareNaming, type Term } from './names';
import { type Reading, typeFit } from './reading';
import type { Role, Target } from './targets';
import { DEMANDING_WORDS } from './value-kinds';

export interface Pair {
  reading: Reading;
  target: Target;
  /** Words that only repeat whose property it is. */
  owner: readonly string[];
  /** The column's. */
  role?: Role;
  listed: EnumFit;
}

/** How far words tell the ontology's properties apart, from 0 to 1. */
export interface Rarity {
  inNames(word: string): number;
  /** For each root of a description that the word may stand for. */
  inDescriptions(word: string): [root: string, weight: number][];
}

type Sign = [strength: number, reason: string];
type BestName = NameFit & { mapping?: string; isQualified?: boolean };

const SMALL_ENUM = 12;
/** A property of the header's very name is proposed whatever the cells are. The dry run then shows what is wrong. */
const LEAST_FOR_SAME_NAME = 0.62;

/** Whether one side has a qualifier that the other has nothing like. */
function differInQualifiers({ terms, said }: Header, name: readonly string[], owner: readonly string[]): boolean {
  const isEchoed = ({ word, near }: Term): boolean =>
    owner.includes(word) || name.some((other) => QUALIFIERS.has(other) && near.has(other));
  return (
    terms.some((term) => QUALIFIERS.has(term.word) && !isEchoed(term)) ||
    (said.length > 0 &&
      name.some((word) => QUALIFIERS.has(word) && !owner.includes(word) && !terms.some(({ near }) => near.has(word))))
  );
}

function bestName({ reading, target, owner }: Pair, rarity: Rarity): BestName {
  if (reading.letters === target.letters) return { score: 1, unexplained: [], isOpposed: false };
  return target.names
    .map(({ words, mapping }) => {
      const fit = fitName(reading.header, words, owner, rarity.inNames);
      const isQualified = differInQualifiers(reading.header, words, owner);
      // Only the same header again follows a precedent; one that is merely like it is a weaker sign.
      return mapping ? { ...fit, isQualified, mapping, score: fit.score ** 2 } : { ...fit, isQualified };
    })
    .reduce((best, next) => (next.score > best.score ? next : best));
}

function signsFor({ reading, target, owner, listed, ...pair }: Pair, name: BestName, rarity: Rarity): Sign[] {
  const { header, kind, isWordy, rareType } = reading;
  const { property, role, described, names } = target;
  const inDescription = name.unexplained.map(
    ({ word, weight }) =>
      weight *
      rarity
        .inDescriptions(word)
        .reduce((best, [root, rare]) => (described.has(root) ? Math.max(best, rare) : best), 0),
  );
  const own = kind ? (names[0]?.words ?? []).filter((word) => !owner.includes(word) && !SLIGHT.has(word)) : [];
  const ofKind = Math.max(0, ...own.map((word) => header.implied.get(word) ?? 0)) / Math.sqrt(own.length || 1);
  const isSilent = header.terms.length === 0;
  // A declared key merges nodes, so being unique is too little to go on.
  const hasRole = role !== undefined && role === pair.role && !(role === 'key' && target.owner.key?.length);
  const likeness = name.score > 0.9 ? 'The names agree' : 'The names are alike';
  return [
    [name.score, name.mapping ? `${quoted(name.mapping)} maps such a column here` : likeness],
    [(0.75 * sum(inDescription)) / header.weight, 'Its description has the header’s words'],
    [0.72 * listed.strength ** 0.8, 'It lists the column’s values'],
    [ofKind * Math.min((kind?.strength ?? 0) * (isSilent ? 1.8 : 0.8), 0.75), `The cells are ${kind?.said}`],
    [property.type === rareType ? (isSilent ? 0.55 : 0.15) : 0, `Both are of the type ${property.type}`],
    [
      role && (role === 'label') === isWordy ? 0.9 * shareNaming(header, owner) : 0,
      `The header names ${target.owner.name}`,
    ],
    [hasRole ? 0.55 : 0, role === 'key' ? 'It tells the rows apart' : 'It is the first column that names each row'],
  ];
}

function listsNone({ reading, target: { property }, listed }: Pair): boolean {
  const [cells, values] = [reading.column.values ?? [], property.values ?? []];
  if (property.type !== 'enum' || cells.length === 0 || listed.share > 0.15) return false;
  // Short cells, such as M and F, may be a small enum's initials.
  const mayBeShortForOne = (cell: string): boolean =>
    cell.length <= 4 && values.some((value) => value[0]?.toLowerCase() === cell[0]?.toLowerCase());
  return Math.max(cells.length, values.length) > SMALL_ENUM || reading.hasDigits || !cells.some(mayBeShortForOne);
}

/** Each with what it leaves of the score. */
function doubtsAbout(pair: Pair, name: BestName): Sign[] {
  const { reading, target } = pair;
  const {
    kind,
    isWordy,
    column: { valueType, values = [], filled = 0, distinct = 0 },
  } = reading;
  const { property, role } = target;
  const words = canonical(target.names[0]?.words ?? []);
  const isOfKind = words.some((word) => kind?.words.includes(word));
  const hasCells = values.length > 0;
  return [
    [typeFit(reading, property.type), `the cells do not all read as ${property.type}`],
    [name.isOpposed || name.isQualified ? 0.4 : 1, 'a word in the header says otherwise'],
    [listsNone(pair) ? (valueType === 'number' ? 0.6 : 0.8) : 1, 'it does not list the column’s values'],
    [kind?.isExclusive && !isOfKind ? 0.65 : 1, `the cells are ${kind?.said}`],
    [hasCells && DEMANDING_WORDS.has(words.at(-1) ?? '') && !isOfKind ? 0.55 : 1, 'the cells are of another kind'],
    [hasCells && role === 'label' && !isWordy && name.score < 0.9 ? 0.6 : 1, 'the cells are no names'],
    [role && name.unexplained.length && distinct < filled * 0.5 ? 0.75 : 1, 'the cells repeat'],
  ];
}

function explain(signs: Sign[], doubts: Sign[]): string {
  const [first, second] = signs.sort(([a], [b]) => b - a);
  const [doubt] = doubts.filter(([left]) => left < 0.87).sort(([a], [b]) => a - b);
  const more = second && second[0] > 0.2 ? `, and ${second[1].charAt(0).toLowerCase()}${second[1].slice(1)}` : '';
  return `${first?.[1]}${more}${doubt ? `, but ${doubt[1]}` : ''}.`;
}

/** The signs add up as independent chances do, and each doubt takes its share. Undefined below `least`. */
export function weigh(pair: Pair, rarity: Rarity, least: number): Candidate | undefined {
  const name = bestName(pair, rarity);
  const signs = signsFor(pair, name, rarity);
  const belief = 1 - signs.reduce((left, [strength]) => left * (1 - strength), 1);
  if (belief < least) return undefined;
  const doubts = doubtsAbout(pair, name);
  const score = Math.max(
    doubts.reduce((left, [share]) => left * share, belief),
    name.score === 1 ? LEAST_FOR_SAME_NAME : 0,
  );
  const { owner, property } = pair.target;
  return score < least
    ? undefined
    : { owner: owner.name, property: property.name, score, reason: explain(signs, doubts) };
}
