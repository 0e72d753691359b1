// What a table is about: the thing that each row stands for, and the other things that it refers to.
import { type Entity, namesOf, type Ontology } from '../model/ontology';
import type { ColumnProfile, KeyFacts, TableProfile } from '../model/table';
import type { Clues } from './clues';
import {
  asIdentifier,
  entityCalled,
  entityEndingIn,
  fileMeaning,
  type Identifier,
  isSameKindRole,
} from './identifiers';
import { CODES } from './match/value-kinds';
import { namesRole } from './relationships';
import { QUALIFIERS } from './vocabulary';
import { canonical, columnMeaning, likeness, meaningOf, SAME, without } from './words';

const NEARLY_ALL = 0.95;
const PERSONAL = new Set([
  'employee',
  'person',
  'contact',
  'member',
  'first',
  'surname',
  'forename',
  'email',
  'salary',
  'birth',
  'gender',
  'age',
]);

export interface Thing {
  /** What the headers call it, such as `manager`. */
  words: string[];
  /** The ontology's entity for it, if there is one. */
  entity?: Entity;
  /** The column that identifies it; absent when each row is a new one, or the entity's key has several parts. */
  key?: ColumnProfile;
  attributes: ColumnProfile[];
}

export interface Reference extends Thing {
  key: ColumnProfile;
  /** It refers to another row's subject, as a manager does. */
  isSameKind: boolean;
  /** Its cells or a precedent gave its entity away, and its header says nothing of the link. */
  isUnnamed?: boolean;
}

export interface Outline {
  /** For a table that only links two things, this has no key and holds the link's attributes. */
  subject: Thing;
  references: Reference[];
  isLinkTable: boolean;
}

export interface TableToMap {
  /** The file's name without its extension. */
  name: string;
  profile: TableProfile;
  facts: KeyFacts;
}

const startsWith = (words: readonly string[], start: readonly string[]): boolean =>
  words.length > start.length && likeness(words.slice(0, start.length), start) >= SAME;

/** A key may repeat on rows that say the same, and on a few that do not. More would merge records that differ. */
async function tellsRowsApart(
  column: ColumnProfile,
  { profile, facts }: TableToMap,
  mayRepeat: boolean,
): Promise<boolean> {
  if (profile.rowCount === 0) return true;
  if (column.distinct < profile.sampledRows * (mayRepeat ? 0.5 : 1)) return false;
  const share = await facts.uniqueness([column.name]);
  if (share === 1 || !mayRepeat) return share === 1;
  return share >= NEARLY_ALL * (await facts.uniqueness([column.name, ...namesOf(profile.columns)]));
}

async function findKey(
  table: TableToMap,
  identifiers: Identifier[],
  topic: string[],
  clues: Clues,
): Promise<Identifier | undefined> {
  const { columns } = table.profile;
  const [first] = columns;
  const isNamedKey = ({ stem }: Identifier): boolean => stem.length === 0 || likeness(stem, topic) >= SAME;
  const rank = (candidate: Identifier): number =>
    4 * Number(isNamedKey(candidate)) + 2 * Number(candidate.column === first) + Number(candidate.isStrong);
  const named = identifiers.filter(({ stem }) => !isSameKindRole(stem)).sort((a, b) => rank(b) - rank(a));
  // People share names, so a person's is never a key, however unique it is in this file.
  const isAboutPeople = [topic, ...columns.map(columnMeaning)].some((words) =>
    canonical(words).some((word) => PERSONAL.has(word)),
  );
  const natural = [
    ...(first && clues.matcher.read(first).kind === CODES ? [first] : []),
    ...columns.filter(
      (column) => column.type === 'email' && !columnMeaning(column).some((word) => QUALIFIERS.has(word)),
    ),
    ...(first?.valueType === 'text' && !isAboutPeople ? [first] : []),
  ]
    .filter((column) => !asIdentifier(column) && !isSameKindRole(columnMeaning(column).slice(0, -1)))
    .map((column): Identifier => ({ column, stem: [], isStrong: false }));

  for (const candidate of [...named.slice(0, 4), ...natural.slice(0, 3)]) {
    const mayRepeat = named.includes(candidate) && (isNamedKey(candidate) || candidate.column === first);
    if (await tellsRowsApart(candidate.column, table, mayRepeat)) return candidate;
  }
  return undefined;
}

async function asReference(
  column: ColumnProfile,
  subject: Thing,
  { profile, facts }: TableToMap,
  ontology: Ontology,
  clues: Clues,
): Promise<Reference | undefined> {
  const identifier = asIdentifier(column);
  const role = subject.key ? without(columnMeaning(column), columnMeaning(subject.key)) : [];
  // `Manager Email` refers to a manager where rows are known by their email.
  const words = identifier?.stem ?? (isSameKindRole(role) ? [...role] : columnMeaning(column));
  if (words.length === 0 || likeness(words, subject.words) >= SAME) return undefined;
  const reference = { words, key: column, attributes: [] };

  const own = ontology.relationships.filter(({ from }) => from === subject.entity?.name);
  // `Shipper ID` and `Origin Port` refer to something, where `Shipped` does not.
  const inRole = own.filter(
    (one) => (identifier?.isStrong || entityEndingIn(ontology, words)?.name === one.to) && namesRole(one, words),
  );
  const linked =
    own.find(({ name }) => likeness(words, meaningOf(name)) >= SAME) ?? (inRole.length === 1 ? inRole[0] : undefined);
  const called = linked
    ? ontology.entities.find(({ name }) => name === linked.to)
    : (identifier ? entityEndingIn : entityCalled)(ontology, words);
  const entity = called ?? clues.keyedBy(column);
  if (entity && entity !== subject.entity)
    return entity.key?.length === 1 ? { ...reference, entity, isSameKind: false, isUnnamed: !called } : undefined;

  const namesOwnKind =
    entity !== undefined || isSameKindRole(words) || canonical(words).at(-1) === canonical(subject.words).at(-1);
  // Small numbers overlap by chance, so they need the header's word for it.
  const mayBeOwnKind = namesOwnKind || (identifier && column.valueType === 'text');
  if (subject.key && mayBeOwnKind) {
    const isEmpty = column.filled === 0 && namesOwnKind && identifier;
    if (isEmpty || (await facts.overlap(column.name, subject.key.name)) >= 0.5)
      return { ...reference, entity: subject.entity, isSameKind: true };
  }
  if (!identifier || entity) return undefined;
  const hasCompanions = profile.columns.some((other) => other !== column && startsWith(columnMeaning(other), words));
  const isWhole = likeness([...words, 'record'], subject.words) >= SAME;
  return identifier.isStrong || hasCompanions || isWhole ? { ...reference, isSameKind: false } : undefined;
}

export async function outlineTable(table: TableToMap, ontology: Ontology, clues: Clues): Promise<Outline> {
  const { columns } = table.profile;
  const topic = fileMeaning(table.name);
  const key = await findKey(
    table,
    columns.flatMap((column) => asIdentifier(column) ?? []),
    topic,
    clues,
  );
  // Where the topic's own id repeats, as an order's does on its lines, a row is a part of that thing.
  const isDetail = !key && columns.some((column) => likeness(asIdentifier(column)?.stem ?? [], topic) >= SAME);
  const words = key?.stem.length ? key.stem : isDetail || topic.length === 0 ? [...topic, 'record'] : topic;
  const entity =
    clues.chosen ?? entityCalled(ontology, words) ?? clues.fitting(Boolean(key?.stem.length) || isDetail, key?.column);
  const subject: Thing = { words, entity, key: key?.column, attributes: [] };
  const ownNames = new Set(entity?.properties.map(({ name }) => name));

  const references: Reference[] = [];
  // Identifiers go first, so that `Department` beside `Department ID` describes it rather than refers again.
  for (const column of [...columns].sort((a, b) => Number(!asIdentifier(a)) - Number(!asIdentifier(b)))) {
    const isTaken = references.some(
      (other) => likeness(asIdentifier(column)?.stem ?? columnMeaning(column), other.words) >= SAME,
    );
    if (column === key?.column || isTaken || (ownNames.has(column.name) && !asIdentifier(column))) continue;
    const reference = await asReference(column, subject, table, ontology, clues);
    if (reference) references.push(reference);
  }
  for (const column of columns) {
    if (column === key?.column || references.some((reference) => reference.key === column)) continue;
    const meaning = columnMeaning(column);
    const owner = references.find(
      (other) => !other.isSameKind && (startsWith(meaning, other.words) || likeness(meaning, other.words) >= SAME),
    );
    (owner ?? subject).attributes.push(column);
  }

  const isLinkTable =
    !key &&
    !entity &&
    references.length === 2 &&
    (await table.facts.uniqueness(references.map((end) => end.key.name))) === 1;
  return { subject, references, isLinkTable };
}
