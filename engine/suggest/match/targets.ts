// An ontology's properties, as the words that the matcher compares.
import type { Property } from '../../model/ontology';
import { SLIGHT } from '../vocabulary';
import { lettersOf } from '../words';
import { Lexicon } from './lexicon';

export interface Holder {
  name: string;
  key?: readonly string[];
  properties: readonly Property[];
}

/** A column that a saved mapping reads straight into a property. */
export interface Precedent {
  header: string;
  owner: string;
  property: string;
  mapping: string;
  /** It was the key of a node other than the subject. */
  isReference?: boolean;
}

/** What names a row, or what tells it from the others. */
export type Role = 'label' | 'key';

export interface Target {
  owner: Holder;
  property: Property;
  ownerWords: string[];
  letters: string;
  /** Its name, its former names, and the headers that a `mapping` reads into it. */
  names: { words: string[]; mapping?: string }[];
  /** The roots of its description's words. */
  described: Set<string>;
  role?: Role;
}

const LABELS = ['name', 'label', 'title'];

export function readTargets(
  owners: readonly Holder[],
  precedents: readonly Precedent[],
): { lexicon: Lexicon; targets: Target[] } {
  const properties = owners.flatMap((owner) => owner.properties);
  const before = Map.groupBy(precedents, ({ owner, property }) => `${owner}\0${property}`);
  const namesOf = ({ name, formerNames = [] }: Property): string[] => [name, ...formerNames];
  const lexicon = new Lexicon(
    [...owners.map(({ name }) => name), ...properties.flatMap(namesOf), ...precedents.map(({ header }) => header)],
    properties.flatMap(({ description }) => description ?? []),
  );
  const targets: Target[] = owners.flatMap((owner) => {
    const ownerWords = lexicon.nameWords(owner.name);
    return owner.properties.map((property): Target => {
      const words = lexicon.nameWords(property.name);
      const rest = words.filter((word) => !ownerWords.includes(word) && !SLIGHT.has(word)).join(' ');
      const isKey = owner.key?.length ? owner.key.join('\0') === property.name : rest === 'id';
      return {
        owner,
        property,
        ownerWords,
        letters: lettersOf(property.name),
        names: [
          ...namesOf(property).map((name) => ({ words: lexicon.nameWords(name) })),
          ...(before.get(`${owner.name}\0${property.name}`) ?? []).map(({ header, mapping }) => ({
            words: lexicon.nameWords(header),
            mapping,
          })),
        ],
        described: new Set(lexicon.plainWords(property.description ?? '').map((word) => lexicon.rootOf(word))),
        role: LABELS.includes(rest) ? 'label' : isKey ? 'key' : undefined,
      };
    });
  });
  return { lexicon, targets };
}
