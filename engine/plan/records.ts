// The steps "read values" and "override": a feed's rows as typed records.

import { groupBy } from '../model/collections';
import type { Ontology } from '../model/ontology';
import { nullOf } from '../sql/dialect';
import { castNumber } from '../sql/read-number';
import { castDate } from '../sql/read-time';
import { type Conventions, isUnreadable, readValue } from '../sql/read-value';
import { aliased, FALSE, identifier, join, type Sql, sql, unionAll } from '../sql/sql';
import { cellText, stagedRecords } from '../sql/staged';
import { type Table, table, view } from '../sql/step';
import type { Spelling } from './conventions';
import { columnIn, type Feed, type Field, fieldsOf } from './feeds';
import { familyOf } from './survey';

export interface Cell extends Field {
  /** Trimmed; NULL when blank. */
  text: Sql;
  /** NULL when unknown or unreadable. */
  value: Sql;
  /** The constant FALSE where no cell of the column can be unreadable. */
  isBad: Sql;
}

export interface Records {
  feed: Feed;
  /** Has `row`, `record_id` and the columns that `cellOf` names. */
  table: Table;
  cellOf(field: Field): Cell;
  /** Rows that a later record with the same id replaced, if the mapping has record ids. */
  overridden?: Table;
}

const fieldKey = ({ column, property }: Field): string =>
  JSON.stringify([column.name, property.type, property.values, property.synonyms]);

const DEFAULT_CONVENTIONS: Conventions = { dateOrder: 'dmy', decimal: '.', listSeparator: ';', timeZone: 'UTC' };

interface Reading {
  field: Field;
  text: Sql;
  /** No cell of a plain column can be unreadable, so its text need not be kept. */
  isPlain: boolean;
  read(text: Sql): Sql;
  textName: Sql;
  valueName: Sql;
}

function readingOf({ file, source }: Feed, field: Field, spelling: Spelling | undefined, index: number): Reading {
  const { column, property } = field;
  const isPlain = property.type === 'text' || property.type === 'list' || spelling?.isPlain === true;
  const cast = isPlain ? { number: castNumber, date: castDate }[property.type as string] : undefined;
  return {
    field,
    isPlain,
    text: cellText(file.table, column, source.settings),
    read: cast ?? ((text) => readValue(text, property, spelling ?? DEFAULT_CONVENTIONS)),
    textName: identifier(`text${index}`),
    valueName: identifier(`value${index}`),
  };
}

/** A full reader takes megabytes to run, so all the columns that are spelled alike go through one, as a list. */
function selectValues(readings: readonly Reading[], recordId: Sql, rows: Sql): Table {
  const isDear = ({ isPlain, field }: Reading): boolean => !isPlain || field.property.type === 'datetime';
  const cell = sql`cell`;
  const groups = [...groupBy(readings.filter(isDear), ({ read }) => read(cell).text).values()];
  const lists = groups.map(
    (group) =>
      sql`list_transform([${join(group.map(({ text }) => text))}], lambda ${cell}: ${(group[0] as Reading).read(cell)})`,
  );
  const columns = readings.flatMap((reading) => [
    ...(isDear(reading) ? [] : [sql`${reading.read(reading.text)} AS ${reading.valueName}`]),
    ...(reading.isPlain ? [] : [sql`${reading.text} AS ${reading.textName}`]),
  ]);
  const query = sql`SELECT ${join([sql`"row"`, sql`${recordId} AS record_id`, ...columns, ...aliased(lists, 'list')])} FROM ${rows}`;
  // Casting again wherever a column is needed costs less than holding all rows; reading other spellings costs more.
  if (groups.length === 0) return view(query);
  const items = groups.flatMap((group, list) =>
    group.map(({ valueName }, item) => sql`${identifier(`list${list}`)}[${item + 1}] AS ${valueName}`),
  );
  return view(sql`SELECT *, ${join(items)} FROM ${table(query)}`);
}

export function readRecords(feed: Feed, ontology: Ontology, spellings: readonly Spelling[]): Records {
  const { file, source, mapping } = feed;
  const spellingsOf = groupBy(spellings, ({ column }) => column);
  const fields = new Map(fieldsOf(feed, ontology).map((field) => [fieldKey(field), field]));
  const readings = [...fields.values()].map((field, index) =>
    readingOf(
      feed,
      field,
      spellingsOf.get(field.column)?.find(({ family }) => family === familyOf(field.property.type)),
      index,
    ),
  );
  const idColumn = mapping.recordIdColumn === undefined ? undefined : columnIn(feed, mapping.recordIdColumn);
  const records = selectValues(
    readings,
    idColumn ? cellText(file.table, idColumn, source.settings) : nullOf('text'),
    stagedRecords(file.table),
  );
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
      };
    },
  };
}

/** Drops each record that a later one of its mapping replaces by having the same record id. */
export function overrideByRecordId(allRecords: readonly Records[]): Records[] {
  const replacements = new Map<Records, Records>();
  for (const [mapping, group] of groupBy(allRecords, ({ feed }) => feed.mapping)) {
    if (mapping.recordIdColumn === undefined) continue;
    const ids = group.map(
      (records, part) =>
        sql`SELECT ${part} AS part, "row", record_id FROM ${records.table} WHERE record_id IS NOT NULL`,
    );
    const replaced = table(sql`SELECT part, "row" FROM (
        SELECT part, "row", row_number() OVER (PARTITION BY record_id ORDER BY part DESC, "row" DESC) AS age
        FROM (${unionAll(ids)})) WHERE age > 1`);
    for (const [part, records] of group.entries()) {
      const overridden = view(sql`SELECT "row" FROM ${replaced} WHERE part = ${part}`);
      const kept = view(sql`SELECT * FROM ${records.table} WHERE "row" NOT IN (SELECT "row" FROM ${overridden})`);
      replacements.set(records, { ...records, table: kept, overridden });
    }
  }
  return allRecords.map((records) => replacements.get(records) ?? records);
}
