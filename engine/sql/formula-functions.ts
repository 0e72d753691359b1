// Each function of a formula as SQL. None uses an argument twice, or nesting would double the text at every level.
import { formatIn, type Typed } from '../formula/check';
import { groupsIn, jsonPointerOf } from '../formula/fixed-text';
import type { COLUMN_FUNCTIONS, FormulaType, FunctionName } from '../formula/functions';
import type { PropertyType } from '../model/ontology';
import { letting, trimmed } from './cell';
import { readDayNumber } from './spreadsheet-cells';
import { join, literal, type Sql, sql } from './sql';
import { asText } from './write-value';

/** The functions that read their surroundings are the compiler's own. */
export type PureFunction = Exclude<
  FunctionName,
  keyof typeof COLUMN_FUNCTIONS | 'meltColumns' | 'fileName' | 'snapshotDate' | 'lookup' | 'property'
>;

export interface Invocation {
  args: Typed[];
  type: FormulaType;
  /** Reads text as a cell, by the source's settings. */
  read(text: Sql, type: PropertyType): Sql;
}

type Compile = (args: [Sql, Sql, Sql, ...Sql[]], invocation: Invocation) => Sql;

/** DuckDB would take `epoch` and `infinity` for dates in any format. */
const WITH_DIGIT = String.raw`(?s).*\d.*`;
const LONGEST_PADDING = 1_000;

const whole = (number: Sql): Sql => sql`TRY_CAST(trunc(${number}) AS INTEGER)`;
const count = (number: Sql): Sql =>
  sql`((${letting('n', whole(number), (n) => sql`CASE WHEN ${n} < 0 THEN 0 ELSE ${n} END`)}))`;
const asNumber = (value: Sql): Sql => sql`CAST(${value} AS DOUBLE)`;
const test = (condition: Sql): Sql => sql`coalesce(${condition}, FALSE)`;
const fixed = (arg: Typed | undefined): string => (arg?.kind === 'literal' ? String(arg.value) : '');
const written = (value: Sql, arg: Typed | undefined): Sql => asText(value, arg?.type ?? 'any');

/** Unknown outside the years that a cell can hold, and where the arithmetic overflows. */
const inCalendar = (time: Sql, type: FormulaType): Sql =>
  letting(
    'time',
    sql`TRY(${time})`,
    (bound) =>
      sql`CASE WHEN ${bound} >= TIMESTAMP '1000-01-01' AND ${bound} < TIMESTAMP '10000-01-01' THEN ${type === 'date' ? sql`CAST(${bound} AS DATE)` : bound} END`,
  );

export const PURE_FUNCTIONS: Record<PureFunction, Compile> = {
  date: ([text], { args: [, format], type, read }) =>
    format
      ? inCalendar(
          sql`try_strptime(regexp_extract(${trimmed(text)}, ${literal(WITH_DIGIT)}), ${literal(formatIn(format).format)})`,
          type,
        )
      : letting('text', trimmed(text), (bound) => read(bound, 'date')),
  spreadsheetDate: ([text]) => letting('text', trimmed(text), readDayNumber),
  dateFormat: ([pattern]) => pattern,
  number: ([text], { read }) => letting('text', trimmed(text), (bound) => read(bound, 'number')),
  text: ([value], { args }) => written(value, args[0]),

  concat: (values, { args }) => sql`concat(${join(values.map((value, index) => written(value, args[index])))})`,
  upper: ([text]) => sql`upper(${text})`,
  lower: ([text]) => sql`lower(${text})`,
  titleCase: ([text]) =>
    sql`array_to_string(list_transform(regexp_extract_all(lower(${text}), ${literal(String.raw`[\pL\pM\pN'’]+|[^\pL\pM\pN'’]+`)}), lambda word: upper(word[1]) || word[2:]), '')`,
  trim: ([text]) => trimmed(text),
  replace: ([text, old, replacement]) => sql`replace(${text}, ${old}, ${replacement})`,
  contains: ([text, part]) => test(sql`contains(${text}, ${part})`),
  startsWith: ([text, start]) => test(sql`starts_with(${text}, ${start})`),
  endsWith: ([text, end]) => test(sql`ends_with(${text}, ${end})`),
  length: ([value]) => asNumber(sql`length(${value})`),
  left: ([text, size]) => sql`left(${text}, ${count(size)})`,
  right: ([text, size]) => sql`right(${text}, ${count(size)})`,
  substring: ([text, start, size]) => sql`substring(${join([text, whole(start), ...(size ? [count(size)] : [])])})`,
  padLeft: ([text, size, filler = literal('0')]) =>
    letting(
      'text',
      text,
      (bound) =>
        sql`lpad(${bound}, CAST(greatest(length(${bound}), least(coalesce(${whole(size)}, 0), ${LONGEST_PADDING})) AS INTEGER), coalesce(nullif(${filler}, ''), ' '))`,
    ),
  split: ([text, separator]) =>
    sql`list_filter(list_transform(string_split(${text}, ${separator}), lambda item: ${trimmed(sql`item`)}), lambda item: item <> '')`,
  join: ([list, separator]) =>
    letting(
      'glue',
      separator,
      (glue) => sql`list_reduce(nullif(${list}, []), lambda joined, item: joined || ${glue} || item)`,
    ),
  splitPart: ([text, separator, position]) => sql`split_part(${text}, ${separator}, ${whole(position)})`,
  matches: ([text, pattern]) => test(sql`regexp_matches(${text}, ${pattern})`),
  extract: ([text, pattern], { args: [, written] }) =>
    sql`regexp_extract(${text}, ${pattern}, ${Math.min(groupsIn(fixed(written), written as Typed), 1)})`,
  replacePattern: ([text, pattern, replacement]) => sql`regexp_replace(${text}, ${pattern}, ${replacement}, 'g')`,
  isOneOf: ([value, ...choices]) => test(sql`(${value} IN (${join(choices)}))`),
  json: ([text], { args: [, path] }) =>
    sql`TRY(json_extract_string(${text}, ${literal(jsonPointerOf(fixed(path), path as Typed))}))`,

  // The nudge makes 1.005, which a double holds as a little less, round as it is written.
  round: ([number, digits = sql`0`]) =>
    sql`round(${letting('x', number, (x) => sql`CASE WHEN abs(${x}) < 1e13 THEN ${x} * CAST('1.0000000000000004' AS DOUBLE) ELSE ${x} END`)}, ${whole(digits)})`,
  floor: ([number]) => sql`floor(${number})`,
  ceil: ([number]) => sql`ceil(${number})`,
  abs: ([number]) => sql`abs(${number})`,
  min: (values) => sql`least(${join(values)})`,
  max: (values) => sql`greatest(${join(values)})`,

  year: ([date]) => asNumber(sql`year(${date})`),
  month: ([date]) => asNumber(sql`month(${date})`),
  day: ([date]) => asNumber(sql`day(${date})`),
  addDays: ([date, days], { type }) => inCalendar(sql`${date} + to_days(${whole(days)})`, type),
  addMonths: ([date, months], { type }) => inCalendar(sql`${date} + to_months(${whole(months)})`, type),
  daysBetween: ([from, to]) => asNumber(sql`date_diff('day', ${from}, ${to})`),
  endOfMonth: ([date]) => sql`last_day(${date})`,
  formatDate: ([date], { args: [, format] }) => sql`strftime(${date}, ${literal(formatIn(format as Typed).format)})`,
};
