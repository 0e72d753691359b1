// Drafts a lookup from a file's columns, and the rule that connects a property to one.

import type { LookupShape } from '../formula/check';
import { applyEdits } from '../model/apply-edits';
import { canTake } from '../model/check-rules';
import type { ColumnType, FileType, Mapping, TypedValues } from '../model/mapping';
import { freeName } from '../model/names';
import { named, type Property } from '../model/ontology';
import type { Rule } from '../model/rules';
import { matchProperties } from './match-properties';
import { meaningOf } from './words';

export const ownTypeOf = (type: ColumnType | Property['type'] = 'text'): TypedValues[string]['type'] =>
  type === 'email' || type === 'url' || type === 'enum' ? 'text' : type;

/** Every column but the key is a property, except in a log, whose rows name the properties. */
export function asLookup(mapping: Mapping, fileType: FileType, key = mapping.columns[0]): Mapping {
  const others = fileType === 'transactional-log' ? [] : mapping.columns.filter((column) => column !== key);
  const properties = Object.fromEntries(
    others.map(({ name, type }) => [name, { column: name, type: ownTypeOf(type) }]),
  );
  return applyEdits({ ...mapping, lookup: { key: key && { column: key.name }, properties } }, [
    { op: 'configure', type: 'lookup', fileType },
  ]);
}

/** For each of the entity's `properties`, the lookup's property of a like name and the same type. */
export function likelyFills(
  lookup: LookupShape,
  properties: readonly Property[],
  entity: string,
): Record<string, string> {
  const offered = lookup.properties.map((given) => ({ name: given.name, header: given.name, given }));
  const pairs = [...matchProperties(offered, properties, [...meaningOf(entity), ...meaningOf(lookup.name)])];
  return Object.fromEntries(
    pairs.filter(([{ given }, target]) => canTake(target, given)).map(([{ name }, target]) => [target.name, name]),
  );
}

export const ruleNameFor = (entity: string, property: string, lookup: string, rules: readonly Rule[]): string =>
  freeName(`${entity}.${property} in ${lookup}`, (taken) => named(rules, taken) !== undefined);
