// The step "select": which of a file's rows a mapping reads, still as text.
import { fileTypeOf } from '../model/mapping';
import { byNormalisedName } from '../model/names';
import type { Role } from '../model/roles';
import { normalised } from '../sql/cell';
import { FALSE, join, literal, literals, onlyIf, type Sql, sql, TRUE } from '../sql/sql';
import { cellText, stagedRecords } from '../sql/staged';
import { type Table, view } from '../sql/step';
import { type Feed, type Field, roleColumnIn } from './feeds';

/** In a log: the position among `logged` of the property that the record names, or NULL. */
export const ATTRIBUTE = sql`"attribute"`;

export const isLog = ({ mapping }: Feed): boolean => fileTypeOf(mapping) === 'transactional-log';

export function roleText(feed: Feed, role: Role): Sql | undefined {
  const column = roleColumnIn(feed, role);
  return column && cellText(feed.file.table, column, feed.source.settings);
}

export function fieldText({ file, source }: Feed, { column, attribute }: Omit<Field, 'property'>): Sql {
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

export function selectedRows(feed: Feed): Table {
  const [rows, isOurs] = [stagedRecords(feed.file.table), isOwnTenant(feed)];
  if (isLog(feed)) return view(sql`SELECT *, ${attributeOf(feed)} AS ${ATTRIBUTE} FROM ${rows} WHERE ${isOurs}`);
  return isOurs === TRUE ? rows : view(sql`SELECT * FROM ${rows} WHERE ${isOurs}`);
}
