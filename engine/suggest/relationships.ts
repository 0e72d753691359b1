import { stemmer } from 'stemmer';
import { freeName } from '../model/names';
import { named, type Ontology, type Relationship } from '../model/ontology';
import { isSuperior } from './identifiers';
import { SLIGHT } from './vocabulary';
import { canonical, likeness, meaningOf, SAME, without } from './words';

const PEOPLE = new Set(['employee', 'person', 'member', 'contact']);
const WORKPLACES = new Set(['department', 'team', 'unit', 'division', 'site', 'branch']);

export interface Link {
  from: string;
  to: string;
  /** What the column calls the far end. */
  role: readonly string[];
  cardinality: Relationship['cardinality'];
}

function usualName({ from, role }: Link): string[] {
  const isPerson = canonical(meaningOf(from)).some((word) => PEOPLE.has(word));
  if (isSuperior(role)) return isPerson ? ['reports', 'to'] : ['managed', 'by'];
  if (isPerson && WORKPLACES.has(canonical(role).at(-1) ?? '')) return ['works', 'in'];
  return ['by', 'to'].includes(role.at(-1) ?? '') ? [...role] : ['has', ...role];
}

const DIRECTIONS = new Map(
  Object.entries({ origin: 'from', source: 'from', departure: 'from', destination: 'to', target: 'to', arrival: 'to' }),
);

/** `referring`, `referrer` and `referred` are one act. */
const actOf = (word: string): string => stemmer(word.replace(/(?<=\p{L}{4})(?:er|or|ee)$/u, 'ed'));

/** Whether a role is what the relationship's name says, as `referring doctor` is for REFERRED_BY and `origin` for FROM_PORT. */
export function namesRole({ name, from, to }: Relationship, role: readonly string[]): boolean {
  const ends = [...meaningOf(from), ...meaningOf(to)];
  const [said, named] = [role, meaningOf(name)].map((words) => words.filter((word) => !ends.includes(word))) as [
    string[],
    string[],
  ];
  const acts = named.filter((word) => !SLIGHT.has(word)).map(actOf);
  const isDirection = (word: string): boolean => named.join() === (DIRECTIONS.get(word) ?? word);
  return (
    said.length > 0 && said.every((word) => acts.includes(actOf(word)) || isDirection(word) || named.includes(word))
  );
}

/** The relationship that fits a link best, in either direction, among those not yet `taken`. */
export function findRelationship(
  ontology: Ontology,
  link: Link,
  taken: readonly string[] = [],
): Relationship | undefined {
  const { from, to, role } = link;
  const usual = meaningOf(usualName(link).join(' '));
  // A column that only names the entity fits any relationship to it; a role such as `mentor` needs its own.
  const isPlain = likeness(role, meaningOf(to)) >= SAME;
  const scored = ontology.relationships
    .filter((found) => !taken.includes(found.name))
    .filter((found) => (found.from === from && found.to === to) || (found.from === to && found.to === from))
    .map((relationship) => {
      const words = meaningOf(relationship.name);
      const byName = Math.max(
        likeness(words, usual),
        likeness(words, without(role, meaningOf(to))),
        Number(namesRole(relationship, role)) * 0.8,
      );
      const byShape =
        Number(relationship.from === from) / 10 + Number(relationship.cardinality === link.cardinality) / 10;
      return { relationship, byName, score: byName + byShape };
    })
    // A row that names its far end once cannot fill a `one` relationship that starts at that end.
    .filter(
      ({ relationship }) =>
        relationship.cardinality === 'many' || (relationship.from === from && link.cardinality === 'one'),
    );
  return scored.sort((a, b) => b.score - a.score).find(({ byName }) => isPlain || byName >= 0.6)?.relationship;
}

export function newRelationship(ontology: Ontology, link: Link): Relationship {
  const isTaken = (name: string): boolean => named(ontology.relationships, name) !== undefined;
  const plain = usualName(link).join('_').toUpperCase();
  const name = isTaken(plain) ? freeName(`${meaningOf(link.from).join('_').toUpperCase()}_${plain}`, isTaken) : plain;
  return { name, from: link.from, to: link.to, cardinality: link.cardinality, properties: [] };
}
