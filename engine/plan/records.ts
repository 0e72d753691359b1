// The step "read values": a feed's rows as typed records.

import type { Ontology, Property } from '../model/ontology';
import type { Role } from '../model/roles';
import { castTo } from '../sql/dialect';
import { castNumber } from '../sql/read-number';
import { castDate, hasClock } from '../sql/read-time';
import { DEFAULT_CONVENTIONS, isUnreadable, readValue, takesAnyText, wouldTakeErrors } from '../sql/read-value';
import { isErrorCell } from '../sql/spreadsheet-cells';
import {
  aliased,
  all,
  FALSE,
  identifier,
  join,
  known,
  literal,
  NOTHING,
  not,
  onlyIf,
  type Sql,
  sql,
  TRUE,
  unknown,
} from '../sql/sql';
import { stored, type Table, view } from '../sql/step';
import type { Spelling } from './conventions';
import type { Feed } from './feeds';
import { type ColumnField, columnFieldsOf, type Field, fieldsOf } from './fields';
import { addFormulaCells, appliesTo, type Cell, overCells } from './formula-cells';
import { ATTRIBUTE, applyFilter, type Filtered, fieldText, isLog, roleText, selectedRows } from './select';
import { familyOf } from './survey';

export interface Records extends Omit<Filtered, 'rows'> {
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

const fieldKey = ({ column, formula, property, attribute }: Field): string =>
  JSON.stringify([column?.name, formula, attribute, property.type, property.values, property.synonyms]);

interface Reading {
  field: ColumnField;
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

function readingOf(feed: Feed, field: ColumnField, spelling: Spelling | undefined, index: number): Reading {
  const { property } = field;
  const skipsErrors = wouldTakeErrors(field.column, property);
  const isPlain = !skipsErrors && (takesAnyText(property.type) || spelling?.isPlain === true);
  const cast = isPlain ? castFor(property, spelling?.timeZone) : undefined;
  return {
    field,
    isPlain,
    isDear: !isPlain || (property.type === 'datetime' && !cast),
    text: fieldText(feed, field),
    read:
      cast ??
      ((text) =>
        onlyIf(
          skipsErrors ? not(isErrorCell(text)) : TRUE,
          readValue(text, property, spelling ?? DEFAULT_CONVENTIONS),
        )),
    textName: identifier(`text${index}`),
    valueName: identifier(`value${index}`),
  };
}

/** A full reader takes megabytes to run, so all the columns that are spelled alike go through one, as a list. */
function selectValues(readings: readonly Reading[], passedOn: readonly Sql[], rows: Sql): Table {
  const cell = sql`cell`;
  const groups = [
    ...Map.groupBy(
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
  const spellingsOf = Map.groupBy(spellings, ({ column }) => column);
  const fields = new Map(columnFieldsOf(feed, ontology).map((field) => [fieldKey(field), field]));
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
    // A row's melted records are not versions of each other.
    const suffix = role === 'recordIdColumn' && feed.melted ? sql` || ${literal(` ${feed.melted.name}`)}` : NOTHING;
    return text ? [sql`${text}${suffix} AS ${name}`] : [];
  });
  const passedOn = [sql`"row"`, ...roles, ...(isLog(feed) ? [ATTRIBUTE] : [])];
  const byKey = new Map(readings.map((reading) => [fieldKey(reading.field), reading]));
  const columnCell = (field: Field): Cell => {
    const { isPlain, textName, valueName: value } = byKey.get(fieldKey(field)) as Reading;
    const text = isPlain ? sql`CAST(${value} AS VARCHAR)` : textName;
    const isUnread = takesAnyText(field.property.type)
      ? all([known(text), unknown(value)])
      : isUnreadable(text, value, field.property);
    const [isBad, clock] = isPlain ? [FALSE, FALSE] : [isUnread, hasClock(text)];
    return { ...field, text, value, isBad, hasClock: clock, applies: appliesTo(field) };
  };
  const { rows, ...filtering } = applyFilter(feed, selectValues(readings, passedOn, selectedRows(feed)), (joins) =>
    overCells(feed, joins, columnCell),
  );
  const formulas = new Map(
    fieldsOf(feed, ontology)
      .filter(({ column }) => !column)
      .map((field) => [fieldKey(field), field]),
  );
  const { table, cells } = addFormulaCells(feed, rows, [...formulas.values()], columnCell);
  const computed = new Map(cells.map((cell) => [fieldKey(cell), cell]));
  return {
    feed,
    table,
    ...filtering,
    cellOf: (field) => (field.column ? columnCell(field) : { ...(computed.get(fieldKey(field)) as Cell), ...field }),
  };
}
