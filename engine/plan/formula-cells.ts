// The fields that are formulas, over records whose columns have been read.

import { trimmedIfPadded } from '../sql/cell';
import { compileFor, type Surroundings } from '../sql/formula';
import { hasClock } from '../sql/read-time';
import { isUnreadable } from '../sql/read-value';
import { any, FALSE, identifier, join, known, onlyIf, type Sql, sql, TRUE, unknown } from '../sql/sql';
import { stored, type Table, view } from '../sql/step';
import { unreadTextIn } from '../sql/unread-text';
import { surroundingsOf, typedIn } from './feed-formulas';
import type { Feed } from './feeds';
import { type Field, operandField } from './fields';
import { LookupJoins } from './lookup-joins';
import { ATTRIBUTE } from './select';

export interface Cell extends Field {
  /** Trimmed; NULL when blank. */
  text: Sql;
  /** NULL when unknown or unreadable. */
  value: Sql;
  /** The constant FALSE where no cell of the column can be unreadable. */
  isBad: Sql;
  /** Whether the record is about this property. Only a log's records may not be. */
  applies: Sql;
  /** For a time: whether it was given with a time of day. */
  hasClock: Sql;
}

export const appliesTo = ({ attribute }: Field): Sql =>
  attribute === undefined ? TRUE : sql`(${ATTRIBUTE} = ${attribute})`;

export const overCells = (feed: Feed, joins: LookupJoins, columnCell: (field: Field) => Cell): Surroundings =>
  surroundingsOf(
    feed,
    joins,
    (input) => columnCell(operandField(input)).value,
    (input) => {
      const { isBad, text } = columnCell(operandField(input));
      return isBad === FALSE ? undefined : onlyIf(isBad, text);
    },
  );

/** A formula that meets text which it cannot read is rejected, as such a cell is. */
export function addFormulaCells(
  feed: Feed,
  rows: Table,
  fields: readonly Field[],
  columnCell: (field: Field) => Cell,
): { table: Table; cells: Cell[] } {
  if (fields.length === 0) return { table: rows, cells: [] };
  const joins = new LookupJoins(rows, feed.lookups);
  const around = overCells(feed, joins, columnCell);
  const parts = fields.map((field, index) => {
    const { formula = '', property, attribute } = field;
    const typed = typedIn(feed, formula);
    // A log's value is read as each of several types.
    const { result, isText, mayBePadded, read } = compileFor(property, typed, around, attribute !== undefined);
    const [raw, resultName, value] = [
      identifier(`raw${index}`),
      identifier(`result${index}`),
      identifier(`computed${index}`),
    ];
    const applies = appliesTo(field);
    const [unread, unreadName] = [unreadTextIn(typed, around), identifier(`unread${index}`)];
    const text = isText ? sql`nullif(${resultName}, '')` : sql`CAST(${value} AS VARCHAR)`;
    const isUnread = isText ? isUnreadable(text, value, property) : FALSE;
    const cell: Cell = {
      ...field,
      applies,
      value,
      text: unread ? sql`coalesce(${unreadName}, ${text})` : text,
      isBad: any([isUnread, unread ? known(unreadName) : FALSE]),
      hasClock: isText ? hasClock(text) : typed.type === 'datetime' ? TRUE : FALSE,
    };
    return {
      cell,
      isDear: isUnread !== FALSE,
      raw: join([
        sql`${onlyIf(applies, result)} AS ${raw}`,
        ...(unread ? [sql`${onlyIf(applies, unread)} AS ${unreadName}`] : []),
      ]),
      result: sql`${onlyIf(unread ? unknown(unreadName) : TRUE, mayBePadded ? trimmedIfPadded(raw) : raw)} AS ${resultName}`,
      read: sql`${read(resultName)} AS ${value}`,
    };
  });
  const query = (['raw', 'result', 'read'] as const).reduce<Sql>(
    (from, layer) => sql`SELECT *, ${join(parts.map((part) => part[layer]))} FROM (${from})`,
    sql`SELECT * FROM ${joins.rows}`,
  );
  return {
    table: parts.some(({ isDear }) => isDear) ? stored(query, fields.length * 4) : view(query),
    cells: parts.map(({ cell }) => cell),
  };
}
