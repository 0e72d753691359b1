// The step "select": which of a file's rows a mapping reads, still as text.

import { fileTypeOf, isErasureList } from '../model/mapping';
import { byNormalisedName } from '../model/names';
import type { Role } from '../model/roles';
import { normalised, trimmed } from '../sql/cell';
import { compileFilter, compileFor, type Surroundings } from '../sql/formula';
import { DEFAULT_CONVENTIONS, isUnreadable, readValue } from '../sql/read-value';
import { causeOfUnread } from '../sql/spreadsheet-cells';
import { any, FALSE, identifier, join, known, literal, literals, NULL, onlyIf, type Sql, sql, TRUE } from '../sql/sql';
import { cellText, stagedRecords } from '../sql/staged';
import { stored, type Table, view } from '../sql/step';
import { unreadTextIn } from '../sql/unread-text';
import type { Check } from './check';
import { type ColumnRead, columnsReadBy, surroundingsOf, typedIn } from './feed-formulas';
import type { Feed } from './feeds';
import { type ColumnField, inputFor, operandField, roleInput } from './fields';
import { LookupJoins } from './lookup-joins';

/** In a log: the position among `logged` of the property that the record names, or NULL. */
export const ATTRIBUTE = sql`"attribute"`;

const ROLES_WITH_FORMULAS: Role[] = ['action', 'recordPeriod', 'log.attribute', 'subjects.entity', 'subjects.key'];

export const isLog = ({ mapping }: Feed): boolean => fileTypeOf(mapping) === 'transactional-log';

/** Over `selectedRows`. */
export function roleText(feed: Feed, role: Role): Sql | undefined {
  const input = roleInput(feed, role);
  return (
    input && (input.column ? cellText(feed.file.table, input.column, feed.source.settings) : identifier(`role ${role}`))
  );
}

export function fieldText(
  { file, source }: Feed,
  { column, attribute }: Pick<ColumnField, 'column' | 'attribute'>,
): Sql {
  const text = cellText(file.table, column, source.settings);
  return attribute === undefined ? text : onlyIf(sql`${ATTRIBUTE} = ${attribute}`, text);
}

export function isOwnTenant(feed: Feed): Sql {
  if (feed.mapping.tenantColumn === undefined) return TRUE;
  const code = roleText(feed, 'tenantColumn');
  return code ? sql`coalesce(${code} = ${literal(feed.tenantCode ?? null)}, FALSE)` : FALSE;
}

function attributeOf(feed: Feed): Sql {
  const text = roleText(feed, 'log.attribute');
  const named = [...byNormalisedName(feed.logged)];
  if (!text || named.length === 0) return sql`CAST(NULL AS INTEGER)`;
  const positions = named.map(([, property]) => sql`${feed.logged.indexOf(property)}`);
  return sql`[${join(positions)}][list_position([${literals(named.map(([name]) => name))}], ${normalised(text)})]`;
}

/** What the formulas that select rows read. Their spellings must be known before the other columns' can be. */
export function earlyFields(feed: Feed): ColumnField[] {
  const formulas = [
    ...ROLES_WITH_FORMULAS.map((role) => roleInput(feed, role)?.formula),
    isErasureList(feed.mapping) ? feed.mapping.filter : '',
  ];
  return formulas.flatMap((formula) => columnsReadBy(feed, formula ?? '').map(operandField));
}

/** The same rows, without what those formulas add. */
export function beforeRoles(feed: Feed): Feed {
  const { action, recordPeriod, log, subjects, fileType, ...mapping } = feed.mapping;
  return { ...feed, mapping };
}

function overText(feed: Feed, joins: LookupJoins): Surroundings {
  const read = ({ column, type }: ColumnRead): Sql =>
    readValue(
      fieldText(feed, { column }),
      { name: column.name, type },
      feed.earlySpellings?.find((one) => one.column === column && one.family === type) ?? DEFAULT_CONVENTIONS,
    );
  return surroundingsOf(feed, joins, read, (input) => {
    const text = fieldText(feed, input);
    return input.type === 'text'
      ? undefined
      : onlyIf(isUnreadable(text, read(input), { name: input.column.name, type: input.type }), text);
  });
}

function withRoleFormulas(feed: Feed, rows: Table): Table {
  const joins = new LookupJoins(rows, feed.lookups);
  const columns = ROLES_WITH_FORMULAS.flatMap((role) => {
    const formula = roleInput(feed, role)?.formula;
    if (formula === undefined) return [];
    const [typed, around] = [typedIn(feed, formula), overText(feed, joins)];
    const { result, read } = compileFor({ name: role, type: 'text' }, typed, around);
    // What it could not read stands for the result, and is rejected as an action or attribute would be.
    return [
      sql`coalesce(${unreadTextIn(typed, around) ?? NULL}, ${read(trimmed(result))}) AS ${roleText(feed, role) as Sql}`,
    ];
  });
  return columns.length ? view(sql`SELECT *, ${join(columns)} FROM ${joins.rows}`) : rows;
}

/** The tenant's rows, before the filter. */
export function selectedRows(feed: Feed): Table {
  const [records, isOurs] = [stagedRecords(feed.file.table), isOwnTenant(feed)];
  const rows = withRoleFormulas(feed, isOurs === TRUE ? records : view(sql`SELECT * FROM ${records} WHERE ${isOurs}`));
  return isLog(feed) ? view(sql`SELECT *, ${attributeOf(feed)} AS ${ATTRIBUTE} FROM ${rows}`) : rows;
}

export interface Filtered {
  rows: Table;
  /** Each `row` that the filter leaves out, if there is one. */
  filtered?: Table;
  /** Fails the rows that the filter cannot judge, which are still among `rows`. */
  unjudged?: Check;
}

/** A file with nothing to melt gives no records. Without `surround`, a row that cannot be judged is left out. */
export function applyFilter(feed: Feed, rows: Table, surround?: (joins: LookupJoins) => Surroundings): Filtered {
  const { filter, melt } = feed.mapping;
  const formula = melt && !feed.melted ? 'false' : filter;
  if (formula === undefined) return { rows };
  const joins = new LookupJoins(rows, feed.lookups);
  const [typed, around] = [typedIn(feed, formula), surround?.(joins) ?? overText(feed, joins)];
  const unread = surround && unreadTextIn(typed, around);
  const passes = any([compileFilter(typed, around), unread ? known(unread) : FALSE]);
  return {
    rows: view(sql`SELECT *, ${unread ?? NULL} AS unjudged FROM ${joins.rows} WHERE ${passes}`),
    filtered: stored(sql`SELECT "row" FROM ${joins.rows} WHERE NOT ${passes}`),
    unjudged: unread && {
      fails: known(sql`unjudged`),
      code: 'bad_value',
      column: inputFor(feed, { formula })?.columnName ?? null,
      value: sql`unjudged`,
      message: 'The filter cannot read this, so the row is left out.',
      cause: causeOfUnread(sql`unjudged`, 'text'),
      losesRow: true,
    },
  };
}
