// What can be wrong with the cells of a record that is read.
import type { Ontology, Property } from '../model/ontology';
import type { RejectCode } from '../model/version';
import { listed } from '../model/wording';
import { causeOfUnread } from '../sql/spreadsheet-cells';
import { all, any, FALSE, join, known, not, type Sql, sql, TRUE, unknown } from '../sql/sql';
import { adds, aimsOf } from './aims';
import type { Check } from './check';
import type { MeasuredRecords } from './extent';
import type { Cell } from './formula-cells';
import { edgesOf, eventsOf } from './record-links';
import type { RecordNode } from './record-nodes';

const EXPECTED: Record<Property['type'], string> = {
  text: 'text',
  list: 'a list',
  number: 'a number',
  date: 'a date',
  datetime: 'a date and time',
  boolean: 'yes or no',
  enum: 'one of its values',
};

const isBlank = ({ value, isBad }: Cell): Sql => all([unknown(value), not(isBad)]);

function cellCheck({ columnName, text }: Cell, check: Omit<Check, 'column' | 'value'>): Check {
  return { ...check, column: columnName, value: text };
}

function valueChecks(owner: string, cell: Cell, needsValue: Sql, losesRow = false): Check[] {
  const { name, type, required } = cell.property;
  return [
    cellCheck(cell, {
      fails: cell.isBad,
      code: 'bad_value',
      message: `${owner}.${name} needs ${EXPECTED[type]}.`,
      cause: causeOfUnread(cell.text, type),
      losesRow,
    }),
    cellCheck(cell, {
      fails: required ? all([needsValue, cell.applies, isBlank(cell)]) : FALSE,
      code: 'required',
      message: `${owner}.${name} is required.`,
      losesRow: false,
    }),
  ];
}

/** One reject for a blank key, at its first blank part. */
function keyChecks(owner: string, cells: readonly Cell[], matters: Sql, losesRow: boolean): Check[] {
  return cells.flatMap((cell, index) => [
    ...valueChecks(owner, cell, FALSE, losesRow),
    cellCheck(cell, {
      fails: all([isBlank(cell), not(any(cells.slice(0, index).map(isBlank))), matters]),
      code: 'missing_key',
      message: `${owner}.${cell.property.name} is blank, so the ${owner} cannot be identified.`,
      losesRow,
    }),
  ]);
}

/** A check of the node as a whole, shown at the cells that identify it. */
export function nodeCheck({ identifying, isSubject }: RecordNode, code: RejectCode, test: Sql, message: string): Check {
  return {
    fails: all([...identifying.map(({ value }) => known(value)), test]),
    code,
    column: identifying.map(({ columnName }) => columnName).join(', '),
    value: identifying.length ? sql`concat_ws(', ', ${join(identifying.map(({ text }) => text))})` : sql`NULL`,
    message,
    losesRow: isSubject,
  };
}

const matchedOn = ({ identifying }: RecordNode): string => listed(identifying.map(({ property }) => property.name));

export const unmatchedCheck = (node: RecordNode, test: Sql): Check =>
  nodeCheck(node, 'unmatched', test, `No ${node.entity.name} has this ${matchedOn(node)}.`);

function identityChecks(node: RecordNode): Check[] {
  const { entity, isSubject, identifying, others, lookup } = node;
  const saysSomething = any([...identifying, ...others].map((cell) => not(isBlank(cell))));
  return [
    ...keyChecks(entity.name, identifying, isSubject ? TRUE : saysSomething, isSubject),
    ...(lookup
      ? [
          unmatchedCheck(node, sql`${lookup.candidates} = 0`),
          nodeCheck(
            node,
            'ambiguous',
            sql`${lookup.candidates} > 1`,
            `More than one ${entity.name} has this ${matchedOn(node)}.`,
          ),
        ]
      : []),
  ];
}

/** A delete is checked only in the cells that say what it deletes, and only an add needs its required values. */
export function cellChecks(records: MeasuredRecords, ontology: Ontology): Check[] {
  const [isDelete, aims] = [records.effect === 'delete', aimsOf(records)];
  const values = (owner: string, cells: readonly Cell[], exists: Sql): Check[] =>
    cells.flatMap((cell) => valueChecks(owner, cell, adds(records) ? exists : FALSE));
  const namesOthers = !isDelete || aims.includes('edges') || aims.includes('events');
  return [
    ...records.nodes.flatMap((node) => [
      ...(node.isSubject || namesOthers ? identityChecks(node) : []),
      ...(isDelete ? [] : values(node.entity.name, node.others, node.isIdentified)),
    ]),
    ...edgesOf(records, ontology).flatMap(({ relationship, from, to, keyCells, others }) => {
      const hasEnds = all([from.isIdentified, to.isIdentified]);
      return [
        ...(namesOthers ? keyChecks(relationship.name, keyCells, hasEnds, false) : []),
        ...(isDelete ? [] : values(relationship.name, others, hasEnds)),
      ];
    }),
    ...eventsOf(records, ontology).flatMap(({ event, subject, cells }) =>
      values(event.name, cells, subject.isIdentified),
    ),
  ];
}
