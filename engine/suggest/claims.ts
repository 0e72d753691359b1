// Each column's candidates, weighed by what the table's outline says that it is about.

import { type Entity, named } from '../model/ontology';
import type { ColumnProfile } from '../model/table';
import type { Clues, StudiedColumn } from './clues';
import { asIdentifier } from './identifiers';
import { assign, CLEAR, type Claim } from './match/assign';
import type { Candidate } from './match/candidate';
import { rankEntities } from './match/subject';
import type { Outline, Reference } from './outline';

/** What is left of a score where a row could describe the property's owner too, and where it could not. */
const STRANGER = 0.55;
const ABSENT = 0.45;

/** The column that tells rows apart is the key, unless the names say that another is. */
function subjectKeyClaim(
  clues: Clues,
  { entity, key }: Outline['subject'],
  targets: Map<ColumnProfile, Candidate>,
): Claim<ColumnProfile>[] {
  const [property, ...more] = entity?.key ?? [];
  if (!entity || !key || !property || more.length) return [];
  const isLoaded = clues.options.holders.get(key) === entity.name;
  const isTaken = [...targets].some(
    ([column, target]) =>
      target.score >= CLEAR && (column === key || (target.owner === entity.name && target.property === property)),
  );
  // An email address tells people apart too, but is no staff number.
  if ((isTaken || key.type === 'email') && !isLoaded) return [];
  const reason = isLoaded ? `Its cells are keys of loaded ${entity.name} nodes.` : 'It tells the rows apart.';
  return [{ column: key, candidate: { owner: entity.name, property, score: isLoaded ? 0.97 : 0.7, reason } }];
}

/** For each other entity that a row could also describe: how far the columns that the subject leaves speak for it. */
function companions(clues: Clues, columns: StudiedColumn[], subject?: Entity): Map<string, number> {
  const left = columns.filter(
    (column) => !clues.plain.get(column)?.some(({ owner, score }) => owner === subject?.name && score >= CLEAR),
  );
  const claims = left.flatMap((column) => (clues.plain.get(column) ?? []).map((candidate) => ({ column, candidate })));
  return new Map(
    rankEntities(clues.ontology.entities, claims)
      .filter(({ entity, hasKey }) => hasKey && (!entity.key?.length || clues.speaksFor(entity)))
      .map(({ entity, weight, count }) => [
        entity.name,
        Math.max(0.2 * (weight - 0.8), (0.25 * count) / entity.properties.length),
      ]),
  );
}

function referenceClaims(
  clues: Clues,
  { entity, words, key, attributes, isSameKind }: Reference,
  group: number,
): Claim<ColumnProfile>[] {
  const { name: owner, key: [keyName = ''] = [], properties } = entity as Entity;
  const isLoaded = clues.options.holders.get(key) === owner;
  const holdsNames = (key as StudiedColumn).values.every((value) => /^\D*\p{Ll}\D*$/u.test(value)) && key.filled > 0;
  const byName = !isLoaded && !isSameKind && !asIdentifier(key) && holdsNames && named(properties, 'name');
  const reason = isLoaded
    ? `Its cells are keys of loaded ${owner} nodes.`
    : isSameKind
      ? `It refers to another row’s ${owner}.`
      : `It refers to ${owner}${byName ? ', by name' : ''}.`;
  const reference = { owner, property: byName ? 'name' : keyName, score: isLoaded ? 0.97 : 0.9, reason };
  const claims = [key, ...attributes].flatMap((column) =>
    clues.matcher.candidates(column, { context: words }).map((candidate) => ({
      column,
      group,
      candidate: { ...candidate, score: candidate.score * (candidate.owner === owner && column !== key ? 1 : ABSENT) },
    })),
  );
  return [{ column: key, group, candidate: reference }, ...claims];
}

export function claimsIn(clues: Clues, { subject, references, isLinkTable }: Outline): Claim<ColumnProfile>[] {
  const known = references.filter(({ entity }) => entity);
  const claims = known.flatMap((reference, index) => referenceClaims(clues, reference, index + 1));
  const taken = new Set(known.flatMap(({ key, attributes }) => [key, ...attributes]));
  const ends = [subject, ...known].map(({ entity }) => entity?.name);
  const links = clues.ontology.relationships.filter(({ from, to }) => ends.includes(from) && ends.includes(to));
  const free = clues.columns.filter((column) => !taken.has(column));
  const others =
    clues.options.isStrict || isLinkTable ? new Map<string, number>() : companions(clues, free, subject.entity);
  const presence = (column: StudiedColumn, owner: string): number => {
    if (owner === subject.entity?.name) return 1;
    if (named(links, owner)) return isLinkTable ? 1 : 0.9;
    const support = others.get(owner);
    return support === undefined
      ? ABSENT
      : Math.min(STRANGER + support + 0.6 * clues.matcher.naming(column, owner), 0.95);
  };
  for (const column of free) {
    for (const candidate of clues.plain.get(column) ?? [])
      claims.push({
        column,
        candidate: { ...candidate, score: candidate.score * presence(column, candidate.owner) },
      });
  }
  return [...claims, ...subjectKeyClaim(clues, subject, assign(claims))];
}
