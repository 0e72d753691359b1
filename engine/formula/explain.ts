import { own } from '../model/collections';
import { listed, quoted } from '../model/wording';
import { COLUMN_FUNCTIONS } from './functions';
import { type Expression, parseFormula, textIn } from './parse';

const PHRASES: Record<string, (...args: string[]) => string> = {
  if: (test, then, otherwise) => `if ${test} then ${then}, otherwise ${otherwise}`,
  and: (a, b) => `${a} and ${b}`,
  or: (a, b) => `${a} or ${b}`,
  not: (a) => `it is not so that ${a}`,
  orelse: (a, b) => `${a} or, if that is blank, ${b}`,
  '==': (a, b) => `${a} is ${b}`,
  '!=': (a, b) => `${a} is not ${b}`,
  '<': (a, b) => `${a} is less than ${b}`,
  '<=': (a, b) => `${a} is at most ${b}`,
  '>': (a, b) => `${a} is more than ${b}`,
  '>=': (a, b) => `${a} is at least ${b}`,
  '+': (a, b) => `${a} plus ${b}`,
  '-': (a, b) => (b === undefined ? `minus ${a}` : `${a} minus ${b}`),
  '*': (a, b) => `${a} times ${b}`,
  '/': (a, b) => `${a} divided by ${b}`,
  meltColumns: () => 'the melted column’s header',
  concat: (...parts) => `${listed(parts, 20)} joined`,
  upper: (text) => `${text} in capitals`,
  lower: (text) => `${text} in small letters`,
  contains: (text, part) => `${text} contains ${part}`,
  isOneOf: (value, ...choices) => `${value} is one of ${listed(choices, 20)}`,
  lookup: (map, key, property) => `the ${property} that ${map} has for ${key}`,
  property: (name) => `the property ${name}`,
  dateFormat: (format) => `the format ${format}`,
};

const NEEDS_BRACKETS = /^(?:[-+*/]|if|and|or|orelse)$/;

function inWords(expression: Expression, isInner: boolean): string {
  if (expression.kind === 'literal') {
    const { value } = expression;
    return value === null
      ? 'unknown'
      : value === ''
        ? 'blank'
        : typeof value === 'string'
          ? quoted(value)
          : String(value);
  }
  const { name, args } = expression;
  const type = own(COLUMN_FUNCTIONS, name);
  if (type)
    return `${textIn(args[0]) === undefined ? 'the melted cell' : `the column ${quoted(textIn(args[0]) ?? '')}`}${type === 'text' ? '' : ` as a ${type}`}`;
  const parts = args.map((arg) => inWords(arg, true));
  const phrase = own(PHRASES, name)?.(...parts) ?? `${name}(${parts.join(', ')})`;
  return isInner && NEEDS_BRACKETS.test(name) ? `(${phrase})` : phrase;
}

/** Throws a `FormulaError` if it does not parse. */
export const explainFormula = (formula: string): string => inWords(parseFormula(formula), false);
