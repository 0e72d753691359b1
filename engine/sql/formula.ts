// A checked formula as SQL. Times in it are wall-clock times of the source's zone.
import type { Typed } from '../formula/check';
import { COLUMN_FUNCTIONS, type FormulaType, FUNCTIONS, type FunctionEntry } from '../formula/functions';
import { own } from '../model/collections';
import type { Property, PropertyType } from '../model/ontology';
import type { SourceSettings } from '../model/source';
import { letting } from './cell';
import { nullOf } from './dialect';
import { type Invocation, PURE_FUNCTIONS, type PureFunction } from './formula-functions';
import { castNumber } from './read-number';
import { fromZone, toZone } from './read-time';
import { readLoneValue } from './read-value';
import { literal, type Sql, sql } from './sql';
import { asText } from './write-value';

/** What a formula reads. The checker has made sure that it asks only for what is there. */
export interface Surroundings {
  settings: SourceSettings;
  /** Undefined names the melted column. NULL where the cell is blank. */
  column?(name: string | undefined, type: PropertyType): Sql;
  /** The cell's text where it cannot be read as the type, and otherwise NULL. Undefined if it always can. */
  badCell?(name: string | undefined, type: PropertyType): Sql | undefined;
  constants?: Record<'meltColumns' | 'fileName' | 'snapshotDate', Sql>;
  property?(name: string): Sql;
  lookUp(map: string, key: Sql, property: string): Sql;
}

const COMPARISONS: Record<string, Sql> = {
  '==': sql`=`,
  '!=': sql`<>`,
  '<': sql`<`,
  '<=': sql`<=`,
  '>': sql`>`,
  '>=': sql`>=`,
};
const ARITHMETIC: Record<string, Sql> = { '+': sql`+`, '-': sql`-`, '*': sql`*` };

export const isNullLiteral = (arg: Typed): boolean => arg.kind === 'literal' && arg.value === null;
export const nameIn = (arg: Typed | undefined): string | undefined =>
  arg?.kind === 'literal' ? String(arg.value) : undefined;
const isTrue = (value: Sql): Sql => sql`coalesce(${value}, FALSE)`;

function operation(name: string, [a, b, c]: [Sql, Sql, Sql], { args, type }: Invocation): Sql {
  const [comparison, arithmetic] = [own(COMPARISONS, name), own(ARITHMETIC, name)];
  if ((name === '==' || name === '!=') && args.some(isNullLiteral))
    return sql`(${isNullLiteral(args[0] as Typed) ? b : a} ${name === '==' ? sql`IS` : sql`IS NOT`} NULL)`;
  if (comparison) return sql`coalesce(${a} ${comparison} ${b}, ${literal(name === '!=')})`;
  if (arithmetic) return args.length === 1 ? sql`(0 - ${a})` : sql`(${a} ${arithmetic} ${b})`;
  if (name === '/') return sql`(${a} / ${letting('divisor', b, (bound) => sql`nullif(${bound}, 0)`)})`;
  if (name === 'not') return sql`(NOT ${isTrue(a)})`;
  if (name === 'if') return sql`CASE WHEN ${a} THEN ${b} ELSE ${c} END`;
  if (name === 'orelse')
    return sql`coalesce(${type === 'text' ? letting('first', a, (bound) => sql`nullif(${bound}, '')`) : a}, ${b})`;
  return sql`(${isTrue(a)} ${name === 'and' ? sql`AND` : sql`OR`} ${isTrue(b)})`;
}

/** To these, 1998.9999999999998 is not 1999. */
const EXACTING = ['floor', 'ceil', 'text', 'concat', 'isOneOf', 'lookup'];

/** Rounds what arithmetic gave to the 15 digits that a double is sure of, as spreadsheets do. */
function withoutNoise(node: Typed, value: Sql): Sql {
  if (node.kind === 'literal' || node.type !== 'number' || !/^[-+*/]$/.test(node.name)) return value;
  return letting(
    'exact',
    value,
    (number) =>
      sql`CASE WHEN abs(${number}) BETWEEN 1e-7 AND 1e14 THEN round(${number}, 14 - CAST(floor(log10(abs(${number}))) AS INTEGER)) ELSE ${number} END`,
  );
}

/** The type that an unknown must have as this argument. */
function wantedBy({ name, args, type }: Extract<Typed, { kind: 'call' }>, index: number): FormulaType {
  const entry: FunctionEntry | undefined = own(FUNCTIONS, name);
  const declared = /: (\w+)/.exec(entry?.parameters[index] ?? '')?.[1];
  if (declared && declared !== 'any' && declared !== 'fixed') return declared as FormulaType;
  if (name === 'if' && index === 0) return 'boolean';
  const sibling = args.slice(name === 'if' ? 1 : 0).find((arg) => arg.type !== 'any')?.type;
  return own(COMPARISONS, name) || entry ? (sibling ?? 'any') : type;
}

export function compile(node: Typed, around: Surroundings, wanted: FormulaType = 'any'): Sql {
  const { timeZone = 'UTC' } = around.settings;
  // Only what is sure to be unknown has no type.
  if (node.type === 'any') return nullOf(wanted === 'any' || wanted === 'format' ? 'text' : wanted);
  if (node.kind === 'literal')
    return typeof node.value === 'number' ? castNumber(literal(String(node.value))) : literal(node.value);

  const { name, args, type } = node;
  const cellType = own(COLUMN_FUNCTIONS, name);
  const cell = cellType && around.column?.(nameIn(args[0]), cellType);
  if (cell) return cellType === 'text' ? sql`coalesce(${cell}, '')` : cell;
  const constant = own(around.constants, name);
  if (constant) return constant;
  if (name === 'property') return around.property?.(nameIn(args[0]) ?? '') as Sql;

  const isExacting = own(COMPARISONS, name) !== undefined || EXACTING.includes(name);
  const compiled = args.map((arg, index) => {
    const value = compile(arg, around, wantedBy(node, index));
    return isExacting ? withoutNoise(arg, value) : value;
  }) as [Sql, Sql, Sql];
  if (name === 'lookup') {
    const found = around.lookUp(
      nameIn(args[0]) ?? '',
      asText(compiled[1], args[1]?.type ?? 'any'),
      nameIn(args[2]) ?? '',
    );
    return type === 'datetime' ? toZone(found, timeZone) : found;
  }
  const invocation: Invocation = {
    args,
    type,
    read: (text, as) => readLoneValue(text, { name, type: as }, around.settings),
  };
  return own(PURE_FUNCTIONS, name)
    ? PURE_FUNCTIONS[name as PureFunction](compiled, invocation)
    : operation(name, compiled, invocation);
}

export const compileFilter = (formula: Typed, around: Surroundings): Sql => isTrue(compile(formula, around, 'boolean'));

/** Trimming is dear, and cells are trimmed already. */
function mayBePadded(node: Typed): boolean {
  if (node.kind === 'literal') return typeof node.value === 'string' && node.value !== node.value.trim();
  if (['if', 'orelse', 'upper', 'lower', 'titleCase'].includes(node.name)) return node.args.some(mayBePadded);
  return node.type === 'text' && !['column', 'trim', 'lookup', 'property'].includes(node.name);
}

/** What a formula gives, and how that becomes a value of the property. `read` may use its argument more than once. */
export interface Outcome {
  result: Sql;
  /** Set when `result` is text that may prove unreadable. */
  isText: boolean;
  /** Set when `result` must be trimmed before it is read. */
  mayBePadded: boolean;
  read(result: Sql): Sql;
}

export function compileFor(property: Property, formula: Typed, around: Surroundings, goesThroughText = false): Outcome {
  const result = compile(formula, around);
  const { type } = formula;
  if (goesThroughText || type === 'any' || type === 'text' || property.type === 'text' || property.type === 'enum') {
    const blankless = (text: Sql): Sql => sql`nullif(${text}, '')`;
    return {
      result: asText(goesThroughText ? result : withoutNoise(formula, result), type),
      mayBePadded: mayBePadded(formula),
      isText: true,
      read: (text) => readLoneValue(blankless(text), property, around.settings),
    };
  }
  const conversions: Partial<Record<PropertyType, (value: Sql) => Sql>> = {
    number: (value) => sql`CASE WHEN isfinite(${value}) THEN ${value} + 0 END`,
    date: (value) => sql`CAST(${value} AS DATE)`,
    datetime: (value) => fromZone(sql`CAST(${value} AS TIMESTAMP)`, around.settings.timeZone ?? 'UTC'),
  };
  return { result, isText: false, mayBePadded: false, read: conversions[property.type] ?? ((value) => value) };
}
