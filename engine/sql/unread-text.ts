// Finds the text that a formula could not read, so that a wrong cell is reported rather than taken for unknown.
import type { Typed } from '../formula/check';
import { COLUMN_FUNCTIONS } from '../formula/functions';
import { own } from '../model/collections';
import type { PropertyType } from '../model/ontology';
import { trimmed } from './cell';
import { nullOf } from './dialect';
import { compile, compileFilter, isNullLiteral, nameIn, type Surroundings } from './formula';
import { isUnreadable } from './read-value';
import { join, not, onlyIf, type Sql, sql, unknown } from './sql';

function firstOf(texts: readonly (Sql | undefined)[]): Sql | undefined {
  const possible = texts.filter((text) => text !== undefined);
  return possible.length ? sql`coalesce(${join([...possible, nullOf('text')])})` : undefined;
}

/**
 * NULL for a record with none, and undefined if none can have one. Only what is evaluated counts, and a formula that
 * tests for unknown, or gives a fallback with `orElse`, has dealt with it.
 */
export function unreadTextIn(node: Typed, around: Surroundings): Sql | undefined {
  if (node.kind === 'literal') return undefined;
  const { name, args, type } = node;
  const cellType = own(COLUMN_FUNCTIONS, name);
  if (cellType) return around.badCell?.(nameIn(args[0]), cellType);
  if ((name === '==' || name === '!=') && args.some(isNullLiteral)) return undefined;

  const [first] = args as [Typed];
  const inner = args.map((arg) => unreadTextIn(arg, around));
  const when = (holds: boolean, text: Sql | undefined): Sql | undefined =>
    text && onlyIf(holds ? compileFilter(first, around) : not(compileFilter(first, around)), text);
  if (name === 'if') return firstOf([inner[0], when(true, inner[1]), when(false, inner[2])]);
  if (name === 'and' || name === 'or') return firstOf([inner[0], when(name === 'and', inner[1])]);
  const within = firstOf(inner);
  if (name === 'orelse')
    return within && onlyIf(unknown(sql`nullif(CAST(${compile(node, around)} AS VARCHAR), '')`), within);
  if (!['date', 'spreadsheetDate', 'number'].includes(name) || first.type === 'any') return within;
  const text = sql`nullif(${trimmed(compile(first, around, 'text'))}, '')`;
  return firstOf([
    within,
    onlyIf(isUnreadable(text, compile(node, around), { name, type: type as PropertyType }), text),
  ]);
}
