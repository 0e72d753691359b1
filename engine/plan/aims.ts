// What a record does to each kind of thing, as its mapping's type, file type and correction have it.
import { actionOf, fileTypeOf, typeOf } from '../model/mapping';
import { all, known, type Sql } from '../sql/sql';
import type { MeasuredRecords } from './extent';
import type { Cell } from './formula-cells';
import { subjectOf } from './record-nodes';
import { isLog } from './select';
import { type Said, saidBy } from './statements';

/** The subject's whole record, only the values that the row speaks about, the row's edges, or its events. */
export type Aim = 'record' | 'values' | 'edges' | 'events';

/** What a delete or a restatement removes. Empty for other records. */
export function aimsOf(records: MeasuredRecords): Aim[] {
  const { effect, feed } = records;
  const { mapping } = feed;
  if (effect === 'add' || effect === 'edit') return [];
  if (mapping.events.length) return ['events'];
  if (effect === 'restate') return ['values', 'edges'];
  if (isLog(feed)) return ['values'];
  // An auxiliary mapping ends nobody.
  if (typeOf(mapping) === 'auxiliary') return ['values', 'edges'];
  return actionOf(subjectOf(records).node) === 'match' && mapping.relations.length ? ['edges'] : ['record'];
}

export const adds = ({ effect }: MeasuredRecords): boolean => effect === 'add' || effect === 'restate';

/** A correction with events touches nothing else. */
export const editsGraph = ({ effect, feed }: MeasuredRecords): boolean =>
  effect === 'edit' && feed.mapping.events.length === 0;

export const isRange = ({ feed }: MeasuredRecords): boolean => fileTypeOf(feed.mapping) === 'validity-range';

/** Whether its records hold things for a span of their own, rather than from then on. */
export const hasSpans = (records: MeasuredRecords): boolean =>
  isRange(records) || fileTypeOf(records.feed.mapping) === 'temporal';

export const holdsFirmly = (records: MeasuredRecords): boolean =>
  hasSpans(records) && typeOf(records.feed.mapping) === 'regular';

export const valuesExpire = (records: MeasuredRecords): boolean =>
  isRange(records) || (hasSpans(records) && typeOf(records.feed.mapping) === 'auxiliary');

/** An edit says only what it fills in, and a delete names a property whatever its cell holds. */
export function sayingOf({ effect }: MeasuredRecords): (cell: Cell) => Said {
  const isSaid = (cell: Cell): Sql =>
    ({ edit: all([cell.applies, known(cell.value)]), delete: cell.applies })[effect as string] ?? saidBy(cell).isSaid;
  return (cell) => ({ ...saidBy(cell), isSaid: isSaid(cell) });
}
