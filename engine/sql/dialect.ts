// What DuckDB spells in its own way, for the steps that see all batches. Those use standard SQL otherwise.
import type { PropertyType } from '../model/ontology';
import { join, type Sql, sql } from './sql';

const TYPES: Record<PropertyType, Sql> = {
  text: sql`VARCHAR`,
  enum: sql`VARCHAR`,
  number: sql`DOUBLE`,
  date: sql`DATE`,
  datetime: sql`TIMESTAMP`,
  boolean: sql`BOOLEAN`,
  list: sql`VARCHAR[]`,
};

export const nullOf = (type: PropertyType): Sql => sql`CAST(NULL AS ${TYPES[type]})`;

export const NO_ORIGINS = sql`CAST(NULL AS BIGINT[])`;

export const originList = (origins: readonly Sql[]): Sql => sql`CAST([${join(origins)}] AS BIGINT[])`;

export const hashOf = (values: readonly Sql[]): Sql => sql`hash(${join(values)})`;

/** The value of the row with the highest rank, among rows that have a value. */
export const lastKnownBy = (value: Sql, rank: Sql): Sql => sql`arg_max(${value}, ${rank})`;

export const pair = (first: Sql, second: Sql): Sql => sql`{'first': ${first}, 'second': ${second}}`;
export const firstOf = (value: Sql): Sql => sql`(${value}).first`;
export const secondOf = (value: Sql): Sql => sql`(${value}).second`;

export const carriedForward = (value: Sql, window: Sql): Sql => sql`last_value(${value} IGNORE NULLS) OVER ${window}`;

export const quotient = (dividend: Sql, divisor: number): Sql => sql`(${dividend} // ${divisor})`;

export const castTo = (text: Sql, type: PropertyType): Sql => sql`TRY_CAST(${text} AS ${TYPES[type]})`;

/** The value of the row with the highest rank, even if that value is unknown. */
export const lastBy = (value: Sql, rank: Sql): Sql => sql`arg_max_null(${value}, ${rank})`;

/** The earliest of the times that are known. */
export const earliestKnown = (times: readonly Sql[]): Sql => sql`least(${join(times)})`;

/** One number that orders by time first, and then by a rank below 2⁵². */
export const timeThenRank = (time: Sql, rank: Sql | number): Sql =>
  sql`(CAST(epoch_us(${time}) AS HUGEINT) * ${2 ** 52} + ${rank})`;

/** In a select list: a row for each whole number from `first` up to, but without, `end`. */
export const eachNumber = (first: Sql, end: Sql): Sql => sql`unnest(range(${first}, ${end}))`;

export const shiftedLeft = (value: Sql, bits: Sql): Sql => sql`(CAST(${value} AS BIGINT) << ${bits})`;
export const shiftedRight = (value: Sql, bits: Sql): Sql => sql`(${value} >> ${bits})`;

/** Of the text's UTF-8 bytes, in lower-case hex. */
export const digest = (algorithm: 'md5' | 'sha256', text: Sql): Sql =>
  algorithm === 'md5' ? sql`md5(${text})` : sql`sha256(${text})`;

export const joinedInOrder = (text: Sql, separator: Sql, order: readonly Sql[]): Sql =>
  sql`string_agg(${text}, ${separator} ORDER BY ${join(order)})`;
