// What DuckDB and Trino spell differently, for the steps that see all batches. Those use standard SQL otherwise.
import { inChunks } from '../model/collections';
import type { PropertyType } from '../model/ontology';
import { matches } from './cell';
import { duckDbOnly, join, literal, type Sql, spelled, sql } from './sql';

/** On Trino, dates and times are counts of days and microseconds. */
export const TYPES: Record<PropertyType, Sql> = {
  text: sql`VARCHAR`,
  enum: sql`VARCHAR`,
  number: sql`DOUBLE`,
  date: spelled(sql`DATE`, sql`INTEGER`),
  datetime: spelled(sql`TIMESTAMP`, sql`BIGINT`),
  boolean: sql`BOOLEAN`,
  list: spelled(sql`VARCHAR[]`, sql`ARRAY(VARCHAR)`),
};

export const ORIGINS = spelled(sql`BIGINT[]`, sql`ARRAY(BIGINT)`);

/** Trino takes at most 254 items in an array, and 10,000 in a sequence. */
const [MOST_ITEMS, LONGEST_SEQUENCE] = [250, 10_000];

const trinoArray = (items: readonly Sql[]): Sql =>
  items.length <= MOST_ITEMS
    ? sql`ARRAY[${join(items)}]`
    : sql`flatten(${trinoArray(inChunks(items, MOST_ITEMS).map(trinoArray))})`;

export const nullOf = (type: PropertyType): Sql => sql`CAST(NULL AS ${TYPES[type]})`;

export const NO_ORIGINS = sql`CAST(NULL AS ${ORIGINS})`;

export const originList = (origins: readonly Sql[]): Sql =>
  sql`CAST(${spelled(sql`[${join(origins)}]`, trinoArray(origins))} AS ${ORIGINS})`;

/** The engines hash differently, so a hash never passes from one to the other. */
export const hashOf = (values: readonly Sql[]): Sql =>
  spelled(
    sql`hash(${join(values)})`,
    sql`from_big_endian_64(xxhash64(to_utf8(json_format(CAST(ROW(${join(values)}) AS JSON)))))`,
  );

/** The value of the row with the highest rank, among rows that have a value. */
export const lastKnownBy = (value: Sql, rank: Sql): Sql =>
  spelled(sql`arg_max(${value}, ${rank})`, sql`max_by(${value}, CASE WHEN ${value} IS NOT NULL THEN ${rank} END)`);

/** The value of the row with the highest rank, even if that value is unknown. */
export const lastBy = (value: Sql, rank: Sql): Sql =>
  spelled(sql`arg_max_null(${value}, ${rank})`, sql`max_by(${value}, ${rank})`);

export const pair = (first: Sql, second: Sql): Sql =>
  spelled(sql`{'first': ${first}, 'second': ${second}}`, sql`ROW(${first}, ${second})`);
export const firstOf = (value: Sql): Sql => spelled(sql`(${value}).first`, sql`${value}[1]`);
export const secondOf = (value: Sql): Sql => spelled(sql`(${value}).second`, sql`${value}[2]`);

export const carriedForward = (value: Sql, window: Sql): Sql =>
  sql`${spelled(sql`last_value(${value} IGNORE NULLS)`, sql`last_value(${value}) IGNORE NULLS`)} OVER ${window}`;

/** Of whole numbers that are not negative. */
export const quotient = (dividend: Sql, divisor: number): Sql =>
  sql`(${dividend} ${spelled(sql`//`, sql`/`)} ${divisor})`;

export function castTo(text: Sql, type: PropertyType): Sql {
  const cast = sql`TRY_CAST(${text} AS ${TYPES[type]})`;
  return TYPES[type].trino ? duckDbOnly(cast) : cast;
}

/** The engines disagree on `ß`, and on letters that are new in Unicode. */
export const lowerCase = (text: Sql): Sql => duckDbOnly(sql`lower(${text})`);
export const upperCase = (text: Sql): Sql => duckDbOnly(sql`upper(${text})`);

/** The earliest of the times that are known. Trino's `least` is unknown when any is. */
export function earliestKnown(times: readonly Sql[]): Sql {
  const never = sql`${Number.MAX_SAFE_INTEGER} * 1000`;
  return spelled(
    sql`least(${join(times)})`,
    sql`nullif(least(${join(times.map((time) => sql`coalesce(${time}, ${never})`))}), ${never})`,
  );
}

/** One number that orders by time first, and then by a rank below 2⁵². */
export const timeThenRank = (time: Sql, rank: Sql | number): Sql =>
  sql`(${spelled(sql`CAST(epoch_us(${time}) AS HUGEINT)`, sql`CAST(${time} AS DECIMAL(38, 0))`)} * ${2 ** 52} + ${rank})`;

/** Each of the query's rows once for each whole number from `first` up to, but without, the greater `end`. */
export const withEachNumber = (query: Sql, name: Sql, first: Sql, end: Sql): Sql =>
  spelled(
    sql`SELECT *, unnest(range(${first}, ${end})) AS ${name} FROM (${query})`,
    sql`SELECT each.*, ${name} FROM (${query}) each
      CROSS JOIN UNNEST(sequence(${first}, ${end} - 1, ${LONGEST_SEQUENCE})) stretches(stretch)
      CROSS JOIN UNNEST(sequence(stretch, least(stretch + ${LONGEST_SEQUENCE}, ${end}) - 1)) numbers(${name})`,
  );

export const shiftedLeft = (value: Sql, bits: Sql): Sql =>
  spelled(
    sql`(CAST(${value} AS BIGINT) << ${bits})`,
    sql`bitwise_left_shift(CAST(${value} AS BIGINT), CAST(${bits} AS INTEGER))`,
  );

export const shiftedRight = (value: Sql, bits: Sql): Sql =>
  spelled(sql`(${value} >> ${bits})`, sql`bitwise_right_shift(${value}, CAST(${bits} AS INTEGER))`);

/** Of the text's UTF-8 bytes, in lower-case hex. */
export function digest(algorithm: 'md5' | 'sha256', text: Sql): Sql {
  const name = algorithm === 'md5' ? sql`md5` : sql`sha256`;
  return spelled(sql`${name}(${text})`, sql`lower(to_hex(${name}(to_utf8(${text}))))`);
}

/** Of texts that are all known. */
export const joinedWith = (separator: Sql, texts: readonly Sql[]): Sql =>
  spelled(sql`concat_ws(${separator}, ${join(texts)})`, sql`array_join(${trinoArray(texts)}, ${separator})`);

export const joinedInOrder = (text: Sql, separator: Sql, order: readonly Sql[]): Sql =>
  spelled(
    sql`string_agg(${text}, ${separator} ORDER BY ${join(order)})`,
    sql`array_join(array_agg(${text} ORDER BY ${join(order)}), ${separator})`,
  );

export function isDecimal(text: Sql): Sql {
  const pattern = String.raw`[-+]?[0-9]+(\.[0-9]+)?`;
  return spelled(matches(text, pattern), sql`regexp_like(${text}, ${literal(String.raw`\A${pattern}\z`)})`);
}
