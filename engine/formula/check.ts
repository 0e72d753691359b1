import { own } from '../model/collections';
import { findColumn } from '../model/names';
import { named, namesOf, type Property, type PropertyType } from '../model/ontology';
import { counted, didYouMean, quoted } from '../model/wording';
import { checkReplacement, dateFormatOf, groupsIn, jsonPointerOf } from './fixed-text';
import {
  COLUMN_FUNCTIONS,
  type FormulaType,
  FUNCTIONS,
  type FunctionEntry,
  type FunctionName,
  signatureOf,
} from './functions';
import { type Call, type Expression, parseFormula, textIn } from './parse';
import { FormulaError, type Spot } from './tokens';

export interface LookupShape {
  /** Of a mapping, or of a target group of them. */
  name: string;
  isGroup?: boolean;
  isStatic: boolean;
  properties: Property[];
}

/** What a formula may name. */
export interface FormulaScope {
  /** In a mapping. */
  columns?: readonly { name: string; displayName?: string; type?: string }[];
  melts?: boolean;
  /** In a rule. */
  properties?: readonly Property[];
  /** Undefined where they are not known, so that any is let through. */
  lookups?: readonly LookupShape[];
}

export type Typed = Spot & { type: FormulaType } & (
    | { kind: 'literal'; value: string | number | boolean | null }
    | { kind: 'call'; name: string; args: Typed[] }
  );

export const formulaTypeOf = (type: PropertyType): FormulaType => (type === 'enum' ? 'text' : type);

const TYPE_NAMES: Record<FormulaType, string> = {
  text: 'text',
  number: 'a number',
  boolean: 'true or false',
  date: 'a date',
  datetime: 'a time',
  list: 'a list',
  format: 'a dateFormat(…)',
  any: 'a value',
};

const isTime = (type: FormulaType): boolean => type === 'date' || type === 'datetime';

function need(arg: Typed, ...types: FormulaType[]): void {
  const fits = (type: FormulaType): boolean =>
    type === arg.type ||
    (isTime(type) && isTime(arg.type)) ||
    ([type, arg.type].includes('any') && ![type, arg.type].includes('format'));
  if (types.some(fits)) return;
  const typedReader =
    arg.kind === 'call' && arg.name === 'column' && own(FUNCTIONS, `${types[0]}Column`)
      ? ` Use ${types[0]}Column(…).`
      : '';
  const hint = typedReader || (types.includes('text') ? ' Use text(…).' : '');
  throw new FormulaError(
    `This is ${TYPE_NAMES[arg.type]}, where ${types.map((type) => TYPE_NAMES[type]).join(' or ')} is needed.${hint}`,
    arg,
  );
}

/** The one type that all the arguments have. */
function common(args: readonly Typed[]): FormulaType {
  const types = args.map(({ type }) => type).filter((type) => type !== 'any');
  // A cell is text by default, so it is more likely the side that needs mending.
  const type = types.includes('datetime') ? 'datetime' : (types.find((one) => one !== 'text') ?? types[0] ?? 'any');
  for (const arg of args) need(arg, type === 'format' ? 'any' : type);
  return type;
}

function operatorType(name: string, args: Typed[]): FormulaType {
  const all = (type: FormulaType): FormulaType => {
    for (const arg of args) need(arg, type);
    return type;
  };
  if (['and', 'or', 'not'].includes(name)) return all('boolean');
  if (name === '+' && args.every(({ type }) => type === 'text'))
    throw new FormulaError(
      '“+” adds numbers. Use concat(…) to join text, or numberColumn(…) to read a number.',
      args[0] as Typed,
    );
  if (['+', '-', '*', '/'].includes(name)) return all('number');
  const cell = args.find((arg) => arg.kind === 'call' && arg.name === 'column');
  if (cell && /^[=!]=$/.test(name) && args.some((arg) => arg.kind === 'literal' && arg.value === null))
    throw new FormulaError(`column(…) is never null. For a blank cell, write ${name} "".`, cell);
  if (name === 'if') need(args[0] as Typed, 'boolean');
  const type = common(name === 'if' ? args.slice(1) : args);
  return name === 'if' || name === 'orelse' ? type : 'boolean';
}

function checkArguments(call: Call, args: readonly Typed[], { parameters }: FunctionEntry): void {
  const least = parameters.filter((parameter) => !parameter.includes('?')).length;
  const most = parameters.at(-1)?.startsWith('...') ? Number.POSITIVE_INFINITY : parameters.length;
  if (args.length < least || args.length > most)
    throw new FormulaError(
      `${signatureOf(call.name as FunctionName)} cannot take ${counted(args.length, 'value')}.`,
      call,
    );
  for (const [index, arg] of args.entries()) {
    const types = (parameters[index] ?? parameters.at(-1) ?? '').split(': ')[1]?.split(' or ') ?? [];
    const isMelted = own(COLUMN_FUNCTIONS, call.name) && arg.kind === 'call' && arg.name === 'meltColumns';
    if (isMelted || (types.includes('fixed') && arg.kind === 'literal' && typeof arg.value === 'string')) continue;
    if (types[0] === 'fixed') throw new FormulaError('This must be written out, in double quotes.', arg);
    need(arg, ...(types.filter((type) => type !== 'fixed') as FormulaType[]));
  }
}

function find<T extends { name: string }>(elements: readonly T[], arg: Expression | undefined, lack: string): T {
  const name = textIn(arg) ?? '';
  const found = named(elements, name);
  if (!found) throw new FormulaError(`${lack} ${quoted(name)}.${didYouMean(name, namesOf(elements))}`, arg as Spot);
  return found;
}

/** The pattern in a `dateFormat(…)`, or in text that stands for one. */
export const formatIn = (arg: Typed): ReturnType<typeof dateFormatOf> =>
  arg.kind === 'call' ? formatIn(arg.args[0] as Typed) : dateFormatOf(String(arg.value), arg);

/** Checks what the function's names and patterns refer to. Gives its type, where that depends on them. */
function resolve(
  { name, args: [first, second, third], nameSpot }: Call,
  args: Typed[],
  scope: FormulaScope,
): FormulaType | undefined {
  const column = own(COLUMN_FUNCTIONS, name) && textIn(first);
  if (column !== undefined && !findColumn(scope.columns ?? [], column))
    find(scope.columns ?? [], first, 'There is no column');
  switch (name) {
    case 'meltColumns':
      if (!scope.melts) throw new FormulaError('The mapping melts no columns.', nameSpot);
      return undefined;
    case 'property':
      return formulaTypeOf(find(scope.properties ?? [], first, 'There is no property').type);
    case 'lookup': {
      const map = scope.lookups && find(scope.lookups, first, 'There is no lookup');
      if (map && !map.isStatic)
        throw new FormulaError(`${quoted(map.name)} changes over time, so only a rule can use it.`, first as Spot);
      return map && formulaTypeOf(find(map.properties, third, `${quoted(map.name)} has no property`).type);
    }
    case 'dateFormat':
    case 'formatDate':
      formatIn(args.at(-1) as Typed);
      return undefined;
    case 'date': {
      const format = args[1] && formatIn(args[1]);
      if (format && !format.hasYear) throw new FormulaError('To read a date, the format needs a year.', second as Spot);
      return format?.hasTime ? 'datetime' : 'date';
    }
    case 'matches':
    case 'extract':
    case 'replacePattern':
      checkReplacement(textIn(third) ?? '', groupsIn(textIn(second) ?? '', second as Spot), third as Spot);
      return undefined;
    case 'json':
      jsonPointerOf(textIn(second) ?? '', second as Spot);
      return undefined;
    case 'isOneOf':
      common(args);
      return undefined;
    case 'min':
    case 'max':
      return common(args);
    default:
      return name.startsWith('add') && args[0]?.type === 'datetime' ? 'datetime' : undefined;
  }
}

const OPERATOR = /^(?:\W+|if|and|or|not|orelse)$/;

function typed(expression: Expression, scope: FormulaScope): Typed {
  if (expression.kind === 'literal') {
    const { value } = expression;
    return {
      ...expression,
      type: value === null ? 'any' : typeof value === 'string' ? 'text' : (typeof value as 'number' | 'boolean'),
    };
  }
  const { name, nameSpot } = expression;
  const entry: FunctionEntry | undefined = own(FUNCTIONS, name);
  if (!entry && !OPERATOR.test(name))
    throw new FormulaError(
      `There is no function ${quoted(name)}.${didYouMean(name, Object.keys(FUNCTIONS))}`,
      nameSpot,
    );
  if (entry?.only && entry.only !== (scope.properties ? 'rules' : 'mappings'))
    throw new FormulaError(
      `${name}(…) is for ${entry.only}. Here, use ${scope.properties ? 'property' : 'column'}(…).`,
      nameSpot,
    );
  const args = expression.args.map((arg) => typed(arg, scope));
  if (!entry) return { ...expression, args, type: operatorType(name, args) };
  checkArguments(expression, args, entry);
  return { ...expression, args, type: resolve(expression, args, scope) ?? entry.result };
}

/** Text is read into any type as a cell would be, and anything can be written as text. A filter must be true or false. */
export function typeFormula(formula: string, scope: FormulaScope, target: PropertyType | 'filter' = 'text'): Typed {
  const result = typed(parseFormula(formula), scope);
  if (target === 'filter') need(result, 'boolean');
  else if (formulaTypeOf(target) === 'text' || result.type === 'text') need(result, 'any');
  else need(result, formulaTypeOf(target));
  return result;
}

export function problemWith(...request: Parameters<typeof typeFormula>): FormulaError | undefined {
  try {
    typeFormula(...request);
    return undefined;
  } catch (error) {
    if (error instanceof FormulaError) return error;
    throw error;
  }
}

/** The message, with where in the formula it is. */
export function describeProblem(formula: string, { message, spot }: FormulaError): string {
  const lines = formula.slice(0, spot.from).split('\n');
  const line = formula.includes('\n') ? `line ${lines.length}, ` : '';
  return `at ${line}character ${(lines.at(-1)?.length ?? 0) + 1}: ${message}`;
}
