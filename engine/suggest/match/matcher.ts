// Finds the properties that have anything in common with a column, and has each weighed.
import { distinct, groupBy, memoised } from '../../model/collections';
import type { Property } from '../../model/ontology';
import type { Candidate } from './candidate';
import { EnumIndex } from './enum-values';
import { type Rarity, weigh } from './evidence';
import type { Lexicon } from './lexicon';
import { shareNaming } from './names';
import { type Matchable, type Reading, readColumn } from './reading';
import { type Holder, type Precedent, type Role, readTargets, type Target } from './targets';

export interface Hints {
  /** What the headers call the property's owner, such as `manager`. */
  context?: readonly string[];
  role?: Role;
}

const LEAST = 0.1;
const KEPT_PER_OWNER = 20;
const UNLISTED = { share: 0, strength: 0 };

const initialsOf = (words: readonly string[]): string => words.map(([initial]) => initial).join('');

function indexBy(targets: readonly Target[], keysOf: (target: Target) => Iterable<string>): Map<string, Target[]> {
  const entries = targets.flatMap((target) => distinct(keysOf(target)).map((key) => ({ key, target })));
  return new Map(
    [...groupBy(entries, ({ key }) => key)].map(([key, found]) => [key, found.map(({ target }) => target)]),
  );
}

export class Matcher {
  private readonly lexicon: Lexicon;
  private readonly enums: EnumIndex;
  private readonly byProperty: Map<Property, Target>;
  private readonly byWord: Map<string, Target[]>;
  private readonly byDescription: Map<string, Target[]>;

  constructor(owners: readonly Holder[], precedents: readonly Precedent[] = []) {
    const { lexicon, targets } = readTargets(owners, precedents);
    this.lexicon = lexicon;
    this.enums = new EnumIndex(targets.map(({ property }) => property));
    this.byProperty = new Map(targets.map((target) => [target.property, target]));
    this.byDescription = indexBy(targets, ({ described }) => described);
    this.byWord = indexBy(targets, ({ names, letters, role, ownerWords, property }) => [
      letters,
      `<${property.type}>`,
      ...names.flatMap(({ words }) => [...words, words.join(''), initialsOf(words)]),
      ...(role ? [`<${role}>`, ...ownerWords] : []),
    ]);
  }

  readonly read = memoised((column: Matchable): Reading => readColumn(column, this.lexicon));

  private readonly rarity: Rarity = {
    inNames: memoised((word) => 1 / (1 + 0.12 * Math.log(this.byWord.get(word)?.length ?? 1))),
    inDescriptions: memoised((word) =>
      [...this.lexicon.rootsNear(word)].flatMap(([root, closeness]): [string, number][] => {
        const holders = this.byDescription.get(root);
        return holders ? [[root, closeness ** 2 / (1 + 0.15 * Math.log(holders.length))]] : [];
      }),
    ),
  };

  /** The properties that the column may be, best first. */
  candidates(column: Matchable, { context = [], role }: Hints = {}): Candidate[] {
    const reading = this.read(column);
    const { terms, said, joined, implied } = reading.header;
    const enumFits = this.enums.fitsOf(column.values ?? []);
    const sought = [
      ...terms.flatMap(({ near }) => [...near.keys()]),
      ...implied.keys(),
      ...said,
      joined,
      reading.letters,
      initialsOf(said),
      `<${role}>`,
      `<${reading.rareType}>`,
    ];
    const targets = new Set([
      ...sought.flatMap((word) => this.byWord.get(word) ?? []),
      ...said.flatMap(this.rarity.inDescriptions).flatMap(([root]) => this.byDescription.get(root) ?? []),
      ...[...enumFits].flatMap(([property, { share }]) => (share > 0.3 && this.byProperty.get(property)) || []),
    ]);
    const found = [...targets].flatMap((target) => {
      const owner = context.length ? [...target.ownerWords, ...context] : target.ownerWords;
      const listed = enumFits.get(target.property) ?? UNLISTED;
      return weigh({ reading, target, owner, role, listed }, this.rarity, LEAST) ?? [];
    });
    const kept = new Map<string, number>();
    return found
      .sort((a, b) => b.score - a.score)
      .filter(({ owner }) => (kept.set(owner, (kept.get(owner) ?? 0) + 1).get(owner) as number) <= KEPT_PER_OWNER);
  }

  /** How much of the column's header names the entity. */
  naming(column: Matchable, entity: string): number {
    return shareNaming(this.read(column).header, this.nameWords(entity));
  }

  private readonly nameWords = memoised((name: string): string[] => this.lexicon.nameWords(name));
}
