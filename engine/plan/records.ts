// The step "read values": a feed's rows as typed records.

import { groupBy } from '../model/collections';
import type { Ontology, Property } from '../model/ontology';
import type { Role } from '../model/roles';
import { castTo } from '../sql/dialect';
import { castNumber } from '../sql/read-number';
import { castDate } from '../sql/read-time';
import { type Conventions, isUnreadable, readValue } from '../sql/read-value';
import { aliased, FALSE, identifier, join, type Sql, sql, TRUE } from '../sql/sql';
import { stored, type Table, view } from '../sql/step';
import type { Spelling } from './conventions';
import { type Feed, type Field, fieldsOf } from './feeds';
import { ATTRIBUTE, fieldText, isLog, roleText, selectedRows } from './select';
import { familyOf } from './survey';

export interface Cell extends Field {
  /** Trimmed; NULL when blank. */
  text: Sql;
  /** NULL when unknown or unreadable. */
  value: Sql;
  /** The constant FALSE where no cell of the column can be unreadable. */
  isBad: Sql;
  /** Whether the record is about this property. Only a log's records may not be. */
  applies: Sql;
}

export interface Records {
  feed: Feed;
  /** Has `row`, the columns of `TEXT_ROLES` that the mapping has, and those that `cellOf` names. */
  table: Table;
  cellOf(field: Field): Cell;
}

/** The records' columns for the roles that are read as text. */
export const TEXT_ROLES = {
  recordIdColumn: sql`record_id`,
  recordPeriod: sql`record_period`,
  action: sql`record_action`,
  'log.attribute': sql`attribute_text`,
} as const;

const fieldKey = ({ column, property, attribute }: Field): string =>
  JSON.stringify([column.name, attribute, property.type, property.values, property.synonyms]);

export const DEFAULT_CONVENTIONS: Conventions = { dateOrder: 'dmy', decimal: '.', listSeparator: ';', timeZone: 'UTC' };

interface Reading {
  field: Field;
  text: Sql;
  /** No cell of a plain column can be unreadable, so its text need not be kept. */
  isPlain: boolean;
  isDear: boolean;
  read(text: Sql): Sql;
  textName: Sql;
  valueName: Sql;
}

function castFor({ type }: Property, timeZone = 'UTC'): ((text: Sql) => Sql) | undefined {
  if (type === 'datetime' && timeZone === 'UTC') return (text) => castTo(text, 'datetime');
  return { number: castNumber, date: castDate }[type as string];
}

function readingOf(feed: Feed, field: Field, spelling: Spelling | undefined, index: number): Reading {
  const { property } = field;
  const isPlain = property.type === 'text' || property.type === 'list' || spelling?.isPlain === true;
  const cast = isPlain ? castFor(property, spelling?.timeZone) : undefined;
  return {
    field,
    isPlain,
    isDear: !isPlain || (property.type === 'datetime' && !cast),
    text: fieldText(feed, field),
    read: cast ?? ((text) => readValue(text, property, spelling ?? DEFAULT_CONVENTIONS)),
    textName: identifier(`text${index}`),
    valueName: identifier(`value${index}`),
  };
}

/** A full reader takes megabytes to run, so all the columns that are spelled alike go through one, as a list. */
function selectValues(readings: readonly Reading[], passedOn: readonly Sql[], rows: Sql): Table {
  const cell = sql`cell`;
  const groups = [
    ...groupBy(
      readings.filter(({ isDear }) => isDear),
      ({ read }) => read(cell).text,
    ).values(),
  ];
  const lists = groups.map(
    (group) =>
      sql`list_transform([${join(group.map(({ text }) => text))}], lambda ${cell}: ${(group[0] as Reading).read(cell)})`,
  );
  const columns = readings.flatMap((reading) => [
    ...(reading.isDear ? [] : [sql`${reading.read(reading.text)} AS ${reading.valueName}`]),
    ...(reading.isPlain ? [] : [sql`${reading.text} AS ${reading.textName}`]),
  ]);
  const query = sql`SELECT ${join([...passedOn, ...columns, ...aliased(lists, 'list')])} FROM ${rows}`;
  // Casting again wherever a column is needed costs less than holding all rows; reading other spellings costs more.
  if (groups.length === 0) return view(query);
  const items = groups.flatMap((group, list) =>
    group.map(({ valueName }, item) => sql`${identifier(`list${list}`)}[${item + 1}] AS ${valueName}`),
  );
  return view(sql`SELECT *, ${join(items)} FROM ${stored(query, readings.length * 2)}`);
}

export function readRecords(feed: Feed, ontology: Ontology, spellings: readonly Spelling[]): Records {
  const spellingsOf = groupBy(spellings, ({ column }) => column);
  const fields = new Map(fieldsOf(feed, ontology).map((field) => [fieldKey(field), field]));
  const readings = [...fields.values()].map((field, index) =>
    readingOf(
      feed,
      field,
      spellingsOf
        .get(field.column)
        ?.find(({ family, attribute }) => family === familyOf(field.property.type) && attribute === field.attribute),
      index,
    ),
  );
  const roles = Object.entries(TEXT_ROLES).flatMap(([role, name]) => {
    const text = roleText(feed, role as Role);
    return text ? [sql`${text} AS ${name}`] : [];
  });
  const passedOn = [sql`"row"`, ...roles, ...(isLog(feed) ? [ATTRIBUTE] : [])];
  const records = selectValues(readings, passedOn, selectedRows(feed));
  const byKey = new Map(readings.map((reading) => [fieldKey(reading.field), reading]));
  return {
    feed,
    table: records,
    cellOf(field) {
      const { isPlain, textName, valueName } = byKey.get(fieldKey(field)) as Reading;
      const text = isPlain ? sql`CAST(${valueName} AS VARCHAR)` : textName;
      return {
        ...field,
        text,
        value: valueName,
        isBad: isPlain ? FALSE : isUnreadable(text, valueName, field.property),
        applies: field.attribute === undefined ? TRUE : sql`(${ATTRIBUTE} = ${field.attribute})`,
      };
    },
  };
}
