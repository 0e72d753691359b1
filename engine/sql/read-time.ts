import { letting, matches, replaced, withPlainDigits } from './cell';
import { literal, literals, type Sql, sql } from './sql';

export type DateOrder = 'dmy' | 'mdy';

const CLOCK = String.raw`(?i)(?:T|,?\s+)([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?[\s\p{Zs}]*(?:([ap])\.?m\.?)?\s*(Z|UTC|GMT|[-+](?:[01]\d|2[0-3])(?::?[0-5]\d)?)?$`;
const ISO_DAY = String.raw`\d{4}-\d\d-\d\d`;

export const castDate = (text: Sql): Sql => sql`TRY_CAST(${text} AS DATE)`;

export const isPlainDate = (text: Sql): Sql =>
  sql`coalesce(strlen(${text}) = 10 AND CAST(${castDate(text)} AS VARCHAR) = ${text}, FALSE)`;

/** Year-last formats. The width picks the format, because `%Y` would read `25` as the year 25. */
function parseYearLast(words: Sql, starts: readonly string[]): Sql {
  const parse = (year: string): Sql =>
    sql`try_strptime(${words}, [${literals(starts.map((start) => `${start} ${year}`))}])`;
  return sql`CASE WHEN ${matches(words, String.raw`.* \d{4}`)} THEN ${parse('%Y')}
    WHEN ${matches(words, String.raw`.* \d\d`)} THEN ${parse('%y')} END`;
}

function readDay(text: Sql, order: DateOrder): Sql {
  return letting('day', replaced(withPlainDigits(text), CLOCK, ''), (day) => {
    const spaced = sql`translate(replace(${day}, '. ', '.'), '-/.', '   ')`;
    const withoutExtras = replaced(
      sql`lower(${day})`,
      String.raw`^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+|(\d)(?:st|nd|rd|th)\b|(sep)t\b`,
      String.raw`\1\2`,
    );
    const named = letting('words', replaced(withoutExtras, String.raw`[\s,./-]+`, ' '), (words) =>
      parseYearLast(words, ['%d %b', '%d %B', '%b %d', '%B %d']),
    );
    return sql`CAST(CASE
      WHEN ${matches(day, String.raw`\d{4}[-/.]\d\d?[-/.]\d\d?`)} THEN try_strptime(${spaced}, '%Y %m %d')
      WHEN ${matches(day, String.raw`\d\d?[-/]\d\d?[-/]\d+`)} THEN ${parseYearLast(spaced, [order === 'dmy' ? '%d %m' : '%m %d'])}
      WHEN ${matches(day, String.raw`\d\d?\. ?\d\d?\. ?\d+`)} THEN ${parseYearLast(spaced, ['%d %m'])}
      WHEN ${matches(day, String.raw`[12]\d{7}`)} THEN try_strptime(${day}, '%Y%m%d')
      WHEN ${matches(day, String.raw`.*[A-Za-z]{3}.*\d`)} THEN ${named} END AS DATE)`;
  });
}

/** A trimmed cell as the day that it names, whatever time and zone follow, or NULL. */
export const readDate = (text: Sql, order: DateOrder): Sql =>
  sql`CASE WHEN ${matches(text, ISO_DAY)} THEN ${castDate(text)} WHEN ${text} IS NOT NULL THEN ${readDay(text, order)} END`;

/** Whether a cell that reads as a date also names a time other than midnight. */
export const hasTimeOfDay = (text: Sql): Sql =>
  sql`regexp_matches(regexp_extract(${text}, ${literal(CLOCK)}), '^[T,\\s]*[0:.]*[1-9]')`;

/** Whether a cell that reads as a date names any time, midnight included. */
export const hasClock = (text: Sql): Sql => sql`regexp_matches(${withPlainDigits(text)}, ${literal(CLOCK)})`;

/** A time in UTC as the zone's clocks show it, and back. */
export const toZone = (time: Sql, zone: string): Sql =>
  zone === 'UTC' ? time : sql`timezone(${literal(zone)}, timezone('UTC', ${time}))`;
export const fromZone = (local: Sql, zone: string): Sql =>
  zone === 'UTC' ? local : sql`timezone('UTC', timezone(${literal(zone)}, ${local}))`;

/** The same time of day on the zone's next day, which is not always 24 hours later. */
export const dayAfter = (time: Sql, zone: string): Sql => fromZone(sql`(${toZone(time, zone)} + INTERVAL 1 DAY)`, zone);

/** A trimmed cell as a time in UTC, or NULL. A time with no zone is in `timeZone`. */
export function readDateTime(text: Sql, order: DateOrder, timeZone: string): Sql {
  const parts = sql`regexp_extract(${withPlainDigits(text)}, ${literal(CLOCK)}, ['hour', 'minute', 'second', 'half', 'zone'])`;
  return letting('clock', parts, (clock) => {
    const part = (field: Sql): Sql => sql`coalesce(TRY_CAST(${field} AS INTEGER), 0)`;
    const hour = part(sql`${clock}['hour']`);
    const hours = sql`CASE WHEN ${clock}['half'] = '' THEN ${hour}
      WHEN ${hour} <= 12 THEN ${hour} % 12 + CASE lower(${clock}['half']) WHEN 'p' THEN 12 ELSE 0 END END`;
    const microseconds = sql`CAST(coalesce(TRY_CAST(${clock}['second'] AS DOUBLE), 0) * 1000000 AS BIGINT)`;
    const zone = sql`replace(${clock}['zone'], ':', '')`;
    const offset = sql`CASE ${zone}[1] WHEN '+' THEN 1 WHEN '-' THEN -1 ELSE 0 END
      * (${part(sql`${zone}[2:3]`)} * 60 + ${part(sql`${zone}[4:5]`)})`;
    const written = sql`${readDate(text, order)} + to_minutes(${hours} * 60 + ${part(sql`${clock}['minute']`)}) + to_microseconds(${microseconds})`;
    return letting('written', written, (local) => {
      return sql`CASE WHEN ${zone} = '' THEN ${fromZone(local, timeZone)} ELSE ${local} - to_minutes(${offset}) END`;
    });
  });
}
