// The step "select": which of a file's rows a mapping reads, still as text.
import { fileTypeOf } from '../model/mapping';
import { byNormalisedName } from '../model/names';
import type { Role } from '../model/roles';
import { normalised } from '../sql/cell';
import { compileFilter, compileFor, type Surroundings } from '../sql/formula';
import { readLoneValue } from '../sql/read-value';
import { FALSE, identifier, join, literal, literals, onlyIf, type Sql, sql, TRUE } from '../sql/sql';
import { cellText, stagedRecords } from '../sql/staged';
import { stored, type Table, view } from '../sql/step';
import { surroundingsOf, typedIn } from './feed-formulas';
import type { Feed } from './feeds';
import { type ColumnField, roleInput } from './fields';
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

/** For formulas that run before the file's spellings are known. */
const beforeSurvey = (feed: Feed, joins: LookupJoins): Surroundings =>
  surroundingsOf(feed, joins, ({ column, type }) =>
    readLoneValue(fieldText(feed, { column }), { name: column.name, type }, feed.source.settings),
  );

function withRoleFormulas(feed: Feed, rows: Table): Table {
  const joins = new LookupJoins(rows, feed.lookups);
  const columns = ROLES_WITH_FORMULAS.flatMap((role) => {
    const formula = roleInput(feed, role)?.formula;
    const outcome =
      formula !== undefined &&
      compileFor({ name: role, type: 'text' }, typedIn(feed, formula), beforeSurvey(feed, joins));
    return outcome ? [sql`${outcome.read(outcome.result)} AS ${roleText(feed, role) as Sql}`] : [];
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
  /** A count of the rows that the filter leaves out, if there is one. */
  filtered?: Sql;
}

/** A file with nothing to melt gives no records. */
export function applyFilter(
  feed: Feed,
  rows: Table,
  surround: (joins: LookupJoins) => Surroundings = (joins) => beforeSurvey(feed, joins),
): Filtered {
  const { filter, melt } = feed.mapping;
  const joins = new LookupJoins(rows, feed.lookups);
  const keeps =
    melt && !feed.melted ? FALSE : filter === undefined ? TRUE : compileFilter(typedIn(feed, filter), surround(joins));
  if (keeps === TRUE) return { rows };
  return {
    rows: view(sql`SELECT * FROM ${joins.rows} WHERE ${keeps}`),
    filtered: sql`(SELECT count FROM ${stored(sql`SELECT count(*) AS count FROM ${joins.rows} WHERE NOT ${keeps}`)})`,
  };
}
