// Which of a mapping's history settings go together, and what people call them.
import {
  type Correction,
  correctionOf,
  FILE_TYPES,
  type FileType,
  fileTypeOf,
  isErasureList,
  type Mapping,
  type MappingType,
  type Override,
  typeOf,
} from './mapping';

export type Choice = MappingType | FileType | Correction | Override;

export const CHOICE_NAMES: Record<Choice, string> = {
  regular: 'Regular',
  auxiliary: 'Auxiliary',
  correction: 'Correction',
  lookup: 'Lookup',
  'static-map': 'Static map',
  'transactional-profile': 'Transactional profile',
  temporal: 'Temporal snapshots',
  'transactional-log': 'Transactional log',
  'validity-range': 'Validity range',
  insert: 'Insert',
  edit: 'Edit',
  delete: 'Delete',
  restatement: 'Restatement',
  'delete-subjects': 'Delete subjects',
  none: 'None',
  'event-date': 'Same date',
  'event-date-and-id': 'Same date and subject',
  'record-period': 'Same period',
  'record-period-and-id': 'Same period and subject',
};

export function fileTypesFor(mapping: Mapping): FileType[] {
  if (isErasureList(mapping)) return ['transactional-profile'];
  if (typeOf(mapping) === 'correction') return ['transactional-profile', 'transactional-log'];
  const isFor = { 'validity-range': 'regular', 'static-map': 'lookup' } as Partial<Record<FileType, MappingType>>;
  return FILE_TYPES.filter((fileType) => (isFor[fileType] ?? typeOf(mapping)) === typeOf(mapping));
}

/** Deletes override nothing. */
export const canOverride = (mapping: Mapping): boolean => !correctionOf(mapping)?.startsWith('delete');

export const canJoinGroup = (mapping: Mapping): boolean =>
  fileTypeOf(mapping) === 'temporal' || typeOf(mapping) === 'lookup';
