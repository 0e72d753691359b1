// Recommends a file type, and the columns that it needs, from the look of the data.
import type { FileType, Mapping } from '../model/mapping';
import { byNormalisedName, findColumn, normaliseName } from '../model/names';
import type { Entity } from '../model/ontology';
import { assignedValue, type Role } from '../model/roles';
import { type ColumnProfile, fileColumnFor, type KeyFacts, type TableProfile } from '../model/table';
import { quoted } from '../model/wording';
import { meaningOf } from './words';

export interface StudiedFile {
  profile: TableProfile;
  facts: KeyFacts;
}

export interface Recommendation {
  fileType: FileType;
  roles: Partial<Record<Role, string>>;
  /** It holds names and shares, and never a cell. */
  reason: string;
}

/** Headers as their words, in the singular. A hire or birth date is a property, and fits none of these. */
const HEADERS: Partial<Record<Role | 'snapshot', RegExp>> = {
  snapshot: /\b(?:snapshot|as (?:at|on|date)|asof|extract|report(?:ing)?|census|month|period)\b|^as$/,
  eventDate:
    /^(?:event |record |change |changed |transaction )?(?:date|time|at|on)$|\b(?:effective|valid from|valid start)\b|^(?:date )?(?:from|start|begin)(?: date)?$/,
  validUntil: /\b(?:valid|effective) (?:to|until|end|through)\b|^(?:date )?(?:to|until|end|through|expiry)(?: date)?$/,
  recordPeriod: /\b(?:period|month|pay run)\b/,
  'log.attribute': /^(?:changed )?(?:attribute|field|property)(?: name| changed)?$/,
  'log.value': /^(?:new |attribute |field )?value$/,
  'subjects.entity': /^(?:entity|kind|type|object)(?: type| name)?$/,
  'subjects.key': /\b(?:key|id)$/,
};

const DATE_ROLES = ['snapshot', 'eventDate', 'validUntil'];

/** The column whose header says that it has the role. */
export function columnForRole(columns: readonly ColumnProfile[], role: keyof typeof HEADERS): string | undefined {
  const fits = ({ header, name }: ColumnProfile, one = role): boolean =>
    HEADERS[one]?.test(meaningOf(header || name).join(' ')) ?? false;
  // An end date that is blank for all has no type to go by.
  const isTimely = ({ type, filled }: ColumnProfile): boolean =>
    !DATE_ROLES.includes(role) || type === 'date' || (role === 'validUntil' && filled === 0);
  return columns.find(
    (column) => fits(column) && isTimely(column) && (role !== 'eventDate' || !fits(column, 'validUntil')),
  )?.name;
}

const NEARLY_ALL = 0.98;
const MOST_RETURN = 0.7;

const percent = (share: number): string => `${Math.floor(share * 100)}%`;

/** `files` are the newest and, if there is one, the file before it. Undefined when one file of distinct subjects leaves it open. */
export async function recommendFileType(
  mapping: Mapping,
  entity: Entity,
  [newest, earlier]: [StudiedFile, StudiedFile?],
): Promise<Recommendation | undefined> {
  const { profile, facts } = newest;
  const { columns } = profile;
  const inFile = (reference: string | undefined, among = columns): string | undefined => {
    const column = reference === undefined ? undefined : findColumn(mapping.columns, reference);
    return column && fileColumnFor(among, column)?.name;
  };
  const find = (role: Role): string | undefined =>
    inFile(assignedValue(mapping, role)?.column) ?? columnForRole(columns, role);
  const keyIn = (among: ColumnProfile[]): string[] =>
    (entity.key ?? []).flatMap((part) => inFile(mapping.nodes[0]?.properties[part]?.column, among) ?? []);
  const key = keyIn(columns);
  const snapshot = columnForRole(columns, 'snapshot');
  const eventDate = find('eventDate') ?? snapshot;

  const properties = byNormalisedName(entity.properties);
  const namesProperties = ({ samples }: ColumnProfile): boolean =>
    samples.length > 1 && samples.every((cell) => properties.has(normaliseName(cell)));
  const [attribute, value] = [find('log.attribute') ?? columns.find(namesProperties)?.name, find('log.value')];
  if (attribute && value) {
    const reason = `Each row names an attribute in ${quoted(attribute)} and gives its value in ${quoted(value)}.`;
    return {
      fileType: 'transactional-log',
      roles: { 'log.attribute': attribute, 'log.value': value, eventDate },
      reason,
    };
  }

  const repeats = key.length > 0 && (await facts.uniqueness(key)) < NEARLY_ALL;
  const validUntil = find('validUntil');
  // One row a person, with a start and an end, may be only their contract dates.
  if (eventDate && validUntil && (repeats || /valid|effective/.test(validUntil)))
    return {
      fileType: 'validity-range',
      roles: { eventDate, validUntil },
      reason: `Each row is true from ${quoted(eventDate)} to ${quoted(validUntil)}.`,
    };
  if (key.length === 0)
    return {
      fileType: 'transactional-profile',
      roles: { eventDate },
      reason: `${entity.name} has no key, so each row is new.`,
    };

  const dates = columns.find(({ name }) => name === eventDate)?.distinct ?? 0;
  const subjects = profile.rowCount * (await facts.uniqueness(key));
  const presence =
    eventDate && dates ? (profile.rowCount * (await facts.uniqueness([...key, eventDate]))) / (subjects * dates) : 0;
  if (eventDate && (dates > 1 || eventDate === snapshot) && presence >= MOST_RETURN)
    return {
      fileType: 'temporal',
      roles: { eventDate },
      reason: `Each date in ${quoted(eventDate)} lists ${percent(Math.min(presence, 1))} of the subjects, on average.`,
    };

  const earlierKey = earlier ? keyIn(earlier.profile.columns) : [];
  if (earlier && earlierKey.length === key.length && !repeats) {
    const returning = await earlier.facts.foundIn(earlierKey, facts, key);
    const reason = `The newest file has ${percent(returning)} of the subjects of the file before it.`;
    return returning >= MOST_RETURN
      ? { fileType: 'temporal', roles: { eventDate: dates === 1 ? eventDate : undefined }, reason }
      : { fileType: 'transactional-profile', roles: { eventDate }, reason };
  }
  if (eventDate && (repeats || dates > 1))
    return {
      fileType: 'transactional-profile',
      roles: { eventDate },
      reason: `Subjects appear on dates of their own, in ${quoted(eventDate)}.`,
    };
  return undefined;
}
