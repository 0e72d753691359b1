// The names that a formula refers to.
import { own } from '../model/collections';
import { COLUMN_FUNCTIONS } from './functions';
import { type Call, callsOf, textIn } from './parse';
import { textLiteral } from './tokens';

export type ReferenceKind = 'column' | 'property' | 'lookup';

const isOfKind = ({ name }: Call, kind: ReferenceKind): boolean =>
  kind === 'column' ? own(COLUMN_FUNCTIONS, name) !== undefined : name === kind;

export const referencesIn = (formula: string, kind: ReferenceKind): string[] =>
  callsOf(formula).flatMap((call) => (isOfKind(call, kind) ? (textIn(call.args[0]) ?? []) : []));

/** The same formula, comments and all, with other names. */
export function renameReferences(formula: string, kind: ReferenceKind, rename: (name: string) => string): string {
  const literals = callsOf(formula)
    .flatMap((call) => (isOfKind(call, kind) ? call.args.slice(0, 1) : []))
    .sort((a, b) => b.from - a.from);
  return literals.reduce((text, literal) => {
    const name = textIn(literal);
    return name === undefined || rename(name) === name
      ? text
      : text.slice(0, literal.from) + textLiteral(rename(name)) + text.slice(literal.to);
  }, formula);
}
