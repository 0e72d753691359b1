// What the matcher makes of a table before its outline is known.

import { normaliseName } from '../model/names';
import { type Entity, named, type Ontology } from '../model/ontology';
import type { ColumnProfile } from '../model/table';
import { asIdentifier } from './identifiers';
import { CLEAR, SURE } from './match/assign';
import type { Candidate } from './match/candidate';
import { weightOf } from './match/lexicon';
import { Matcher } from './match/matcher';
import { type EntityFit, rankEntities } from './match/subject';
import type { Precedent, Role } from './match/targets';

export interface StudiedColumn extends ColumnProfile {
  /** Its commonest cells. */
  values: string[];
}

export interface ClueOptions {
  /** The entity that each row is, if the person has said. */
  entity?: string;
  /** For drafting an ontology: what fits only loosely gets a place of its own instead. */
  isStrict?: boolean;
  precedents: readonly Precedent[];
  /** For a column of loaded keys, their entity. */
  holders: Map<ColumnProfile, string>;
}

const isUnique = ({ distinct, filled }: ColumnProfile, share: number): boolean =>
  distinct >= Math.max(filled * share, 3);

export class Clues {
  readonly chosen?: Entity;
  /** The subject's entity is only the one that fits least badly. */
  isGuess = false;
  readonly matcher: Matcher;
  /** Each column's candidates, as if any owner were as likely as any other. */
  readonly plain: Map<ColumnProfile, Candidate[]>;
  private readonly fits: EntityFit[];

  constructor(
    readonly columns: StudiedColumn[],
    readonly ontology: Ontology,
    readonly options: ClueOptions,
  ) {
    this.chosen = named(ontology.entities, options.entity ?? '');
    const precedents = options.precedents.filter(({ isReference }) => !isReference);
    this.matcher = new Matcher([...ontology.entities, ...ontology.relationships], precedents);
    const label = columns.slice(0, 4).find((column) => this.matcher.read(column).isWordy && isUnique(column, 0.7));
    const [first] = columns;
    const key = first && first !== label && isUnique(first, 1) && first.valueType === 'text' ? first : undefined;
    const roleOf = (column: ColumnProfile): Role | undefined =>
      column === label ? 'label' : column === key ? 'key' : undefined;
    this.plain = new Map(columns.map((column) => [column, this.matcher.candidates(column, { role: roleOf(column) })]));
    this.fits = rankEntities(
      ontology.entities,
      [...this.plain].flatMap(([column, candidates]) => candidates.map((candidate) => ({ column, candidate }))),
      ({ name }) => (label ? this.matcher.naming(label, name) : 0),
    );
  }

  /** The entity whose loaded keys the column holds, or whose key it is known to be. */
  keyedBy(column: ColumnProfile): Entity | undefined {
    const { entities } = this.ontology;
    const holder = this.options.holders.get(column) ?? this.precedentOf(column)?.owner;
    if (holder) return named(entities, holder);
    const [best, next] = this.plain.get(column) ?? [];
    const isClear = best && best.score >= SURE && best.score > (next?.score ?? 0) + 0.1;
    // A bare `id` fits any key, and so names none.
    return isClear && asIdentifier(column)?.stem.length !== 0
      ? entities.find(({ name, key }) => name === best.owner && key?.join() === best.property)
      : undefined;
  }

  private precedentOf({ header }: ColumnProfile): Precedent | undefined {
    const sought = normaliseName(header);
    return this.options.precedents.find((one) => one.isReference && normaliseName(one.header) === sought);
  }

  /** Whether the headers that say something in particular name the entity's key, or half of them its properties. */
  speaksFor({ name, key }: Entity): boolean {
    const telling = this.columns.filter((column) =>
      this.matcher.read(column).header.said.some((word) => weightOf(word) === 1),
    );
    const found = telling.flatMap(
      (column) => this.plain.get(column)?.find(({ owner, score }) => owner === name && score >= CLEAR) ?? [],
    );
    return found.some(({ property }) => key?.includes(property)) || found.length * 2 >= telling.length;
  }

  /** The entity that the columns fit. `isNamed` says that the table calls its rows something else. */
  fitting(isNamed: boolean, key?: ColumnProfile): Entity | undefined {
    const [best, next] = this.fits;
    const byKey = key && this.keyedBy(key);
    if (byKey || !best) return byKey;
    // Nearly any table has an id and a name, and a wrong guess would merge its rows into that entity's nodes.
    if (best.entity.key?.length && !this.speaksFor(best.entity)) return undefined;
    const isClear = best.count >= 3 && best.weight > (next?.weight ?? 0) && best.count > this.columns.length * 0.6;
    if (isClear && !isNamed) return best.entity;
    if (this.options.isStrict) return undefined;
    this.isGuess = true;
    // A table of suppliers has all of Customer's properties but its key.
    return best.hasKey || !isNamed ? best.entity : undefined;
  }
}
