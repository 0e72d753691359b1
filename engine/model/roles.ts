// Columns that say something about a record itself, such as its date, rather than feeding a property.
import { correctionOf, fileTypeOf, isErasureList, type Mapping, overrideOf, type Value } from './mapping';

/** Each is the path of its field in the document. */
export const ROLES = [
  'lookup.key',
  'eventDate',
  'validUntil',
  'recordPeriod',
  'log.attribute',
  'log.value',
  'subjects.entity',
  'subjects.key',
  'action',
  'recordIdColumn',
  'timestampColumn',
  'tenantColumn',
] as const;

export type Role = (typeof ROLES)[number];

export const ROLE_NAMES: Record<Role, string> = {
  'lookup.key': 'lookup key',
  eventDate: 'event date',
  validUntil: 'end date',
  recordPeriod: 'record period',
  'log.attribute': 'attribute',
  'log.value': 'value',
  'subjects.entity': 'entity',
  'subjects.key': 'key',
  action: 'action',
  recordIdColumn: 'record id',
  timestampColumn: 'timestamp',
  tenantColumn: 'tenant',
};

/** The others are read as text. */
export const ROLE_TYPES: Partial<Record<Role, 'datetime'>> = {
  eventDate: 'datetime',
  validUntil: 'datetime',
  timestampColumn: 'datetime',
};

export const takesFormula = (role: Role): boolean => !role.endsWith('Column');

/** What the document says, whether or not this kind of mapping has a use for it. */
export function assignedValue(mapping: Mapping, role: Role): Value | undefined {
  const [field = '', part] = role.split('.');
  const held = Reflect.get(mapping, field);
  return typeof held === 'string' ? { column: held } : part ? held?.[part] : held;
}

export function assignRole(mapping: Mapping, role: Role, value: Value | null): void {
  const [field = '', part] = role.split('.');
  const holder = part ? { ...Reflect.get(mapping, field) } : mapping;
  if (value === null) delete holder[part ?? field];
  else holder[part ?? field] = takesFormula(role) ? value : value.column;
  if (!part) return;
  if (Object.keys(holder).length) Reflect.set(mapping, field, holder);
  else Reflect.deleteProperty(mapping, field);
}

export const assignedRoles = (mapping: Mapping): { role: Role; value: Value }[] =>
  ROLES.flatMap((role) => {
    const value = assignedValue(mapping, role);
    return value === undefined ? [] : [{ role, value }];
  });

/** The roles without which this kind of mapping cannot be read. */
export function neededRoles(mapping: Mapping): Role[] {
  if (isErasureList(mapping)) return ['subjects.entity', 'subjects.key'];
  const needs: Partial<Record<Role, boolean>> = {
    'lookup.key': mapping.type === 'lookup',
    eventDate: mapping.events.length > 0,
    validUntil: fileTypeOf(mapping) === 'validity-range',
    recordPeriod: overrideOf(mapping).startsWith('record-period'),
    'log.attribute': fileTypeOf(mapping) === 'transactional-log',
    'log.value': fileTypeOf(mapping) === 'transactional-log',
  };
  return ROLES.filter((role) => needs[role]);
}

/** The roles that this kind of mapping has a use for. */
export function rolesFor(mapping: Mapping): Role[] {
  const optional: Role[] = isErasureList(mapping)
    ? ['tenantColumn']
    : [
        ...(fileTypeOf(mapping) === 'static-map' ? [] : (['eventDate'] as const)),
        'action',
        'recordIdColumn',
        'timestampColumn',
        'tenantColumn',
      ];
  const offered = [...neededRoles(mapping), ...optional];
  return ROLES.filter((role) => offered.includes(role));
}

/** What a load reads for the role. */
export const roleValue = (mapping: Mapping, role: Role): Value | undefined =>
  rolesFor(mapping).includes(role) ? assignedValue(mapping, role) : undefined;

/** Whether its rows can change or remove what other rows gave. */
export const corrects = (mapping: Mapping): boolean =>
  (correctionOf(mapping) ?? 'insert') !== 'insert' || mapping.action !== undefined;
