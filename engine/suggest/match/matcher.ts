// Finds the properties that have anything in common with a column, and has each weighed.
import { distinct, memoised } from '../../model/collections';
import type { Property } from '../../model/ontology';
import type { Candidate } from './candidate';
import { type EnumFit, EnumIndex } from './enum-values';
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
const WEIGHED = 60;
const WEIGHED_PER_OWNER = 3;
const UNLISTED = { share: 0, strength: 0 };

const initialsOf = (words: readonly string[]): string => words.map(([initial]) => initial).join('');

/** The positions of the targets that have each key. */
function indexBy(targets: readonly Target[], keysOf: (target: Target) => Iterable<string>): Map<string, number[]> {
  const entries = targets.flatMap((target, position) => distinct(keysOf(target)).map((key) => ({ key, position })));
  return new Map(
    [...Map.groupBy(entries, ({ key }) => key)].map(([key, found]) => [key, found.map(({ position }) => position)]),
  );
}

export class Matcher {
  private readonly lexicon: Lexicon;
  private readonly enums: EnumIndex;
  private readonly targets: Target[];
  private readonly byWord: Map<string, number[]>;
  private readonly byDescription: Map<string, number[]>;

  constructor(owners: readonly Holder[], precedents: readonly Precedent[] = []) {
    const { lexicon, targets } = readTargets(owners, precedents);
    this.lexicon = lexicon;
    this.enums = new EnumIndex(targets.map(({ property }) => property));
    this.targets = targets;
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
    const enumFits = this.enums.fitsOf(column.values ?? []);
    return this.shortlist(reading, enumFits, role)
      .flatMap((target) => {
        const owner = [...target.ownerWords, ...context];
        const listed = enumFits.get(target.property) ?? UNLISTED;
        return weigh({ reading, target, owner, role, listed }, this.rarity, LEAST) ?? [];
      })
      .sort((a, b) => b.score - a.score);
  }

  /** Weighing is dear, so it is kept for those that share most with the column: overall, and within each owner. */
  private shortlist({ header, letters, rareType }: Reading, enumFits: Map<Property, EnumFit>, role?: Role): Target[] {
    const shares = new Float64Array(this.targets.length);
    const add = (holders: readonly number[] = [], share = 0): void => {
      for (const position of holders) shares[position] = (shares[position] as number) + share;
    };
    for (const { word, weight, near } of header.terms) {
      add(this.byWord.get(word), weight * 0.2);
      for (const [other, closeness] of near) add(this.byWord.get(other), weight * closeness);
      for (const [root, rare] of this.rarity.inDescriptions(word))
        add(this.byDescription.get(root), weight * rare * 0.4);
    }
    for (const [word, closeness] of header.implied) add(this.byWord.get(word), closeness * 0.4);
    for (const whole of [letters, header.joined, initialsOf(header.said)]) add(this.byWord.get(whole), header.weight);
    add(this.byWord.get(`<${role}>`), 1);
    add(this.byWord.get(`<${rareType}>`), 0.1);

    const ranked = this.targets
      .map((target, position) => {
        const share = (shares[position] as number) + (enumFits.get(target.property)?.strength ?? 0) * header.weight;
        return { target, share: share / Math.sqrt(target.names[0]?.words.length || 1) };
      })
      .filter(({ share }) => share > 0)
      .sort((a, b) => b.share - a.share)
      .map(({ target }) => target);
    const ofEachOwner = [...Map.groupBy(ranked, ({ owner }) => owner).values()].flatMap((own) =>
      own.slice(0, WEIGHED_PER_OWNER),
    );
    return distinct([...ranked.slice(0, WEIGHED), ...ofEachOwner]);
  }

  /** How much of the column's header names the entity. */
  naming(column: Matchable, entity: string): number {
    return shareNaming(this.read(column).header, this.nameWords(entity));
  }

  private readonly nameWords = memoised((name: string): string[] => this.lexicon.nameWords(name));
}
