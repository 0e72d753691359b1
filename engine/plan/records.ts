// The steps "read values" and "override": a feed's rows as typed records.
import { groupBy } from '../model/collections';
import type { Ontology } from '../model/ontology';
import { castNumber } from '../sql/read-number';
import { castDate } from '../sql/read-time';
import { isUnreadable, readValue } from '../sql/read-value';
import { FALSE, identifier, join, NULL, type Sql, sql, unionAll } from '../sql/sql';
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

function read(text: Sql, { property }: Field, spelling: Spelling | undefined): { value: Sql; isPlain: boolean } {
  const isPlain = property.type === 'text' || property.type === 'list' || spelling?.isPlain === true;
  if (isPlain && property.type === 'number') return { value: castNumber(text), isPlain };
  if (isPlain && property.type === 'date') return { value: castDate(text), isPlain };
  const conventions = spelling ?? { dateOrder: 'dmy', decimal: '.', listSeparator: ';', timeZone: 'UTC' };
  return { value: readValue(text, property, conventions), isPlain };
}

export function readRecords(feed: Feed, ontology: Ontology, spellings: readonly Spelling[]): Records {
  const { file, source, mapping } = feed;
  const fields = [...groupBy(fieldsOf(feed, ontology), fieldKey).values()].map(([field]) => field as Field);
  const spellingsOf = groupBy(spellings, ({ column }) => column);
  const readings = fields.map((field, index) => {
    const spelling = spellingsOf.get(field.column)?.find(({ family }) => family === familyOf(field.property.type));
    const text = cellText(file.table, field.column, source.settings);
    return {
      field,
      text,
      ...read(text, field, spelling),
      textName: identifier(`text${index}`),
      valueName: identifier(`value${index}`),
    };
  });
  const idColumn = mapping.recordIdColumn === undefined ? undefined : columnIn(feed, mapping.recordIdColumn);
  const recordId = idColumn ? cellText(file.table, idColumn, source.settings) : sql`CAST(${NULL} AS VARCHAR)`;

  const columns = readings.flatMap(({ text, value, isPlain, textName, valueName }) => [
    sql`${value} AS ${valueName}`,
    ...(isPlain ? [] : [sql`${text} AS ${textName}`]),
  ]);
  const query = sql`SELECT ${join([sql`"row"`, sql`${recordId} AS record_id`, ...columns])} FROM ${stagedRecords(file.table)}`;
  const byKey = new Map(readings.map((reading) => [fieldKey(reading.field), reading]));
  return {
    feed,
    // Casting again wherever a column is needed costs less than holding all rows; reading other spellings costs more.
    table: readings.every(({ isPlain }) => isPlain) ? view(query) : table(query),
    cellOf(field) {
      const { isPlain, textName, valueName } = byKey.get(fieldKey(field)) as (typeof readings)[number];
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
