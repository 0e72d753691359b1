// Everyday wording for a calculation or a condition, as a formula.

import { textLiteral } from '../../../engine/formula/tokens';
import { own } from '../../../engine/model/collections';
import { normaliseName } from '../../../engine/model/names';
import { nameIn, type Request } from '../request';

const NUMBER = /^-?\d+(?:\.\d+)?$/;
const DAY = /^\d{4}-\d\d-\d\d$/;

export const namesIn = (request: Request, words: string): string[] =>
  words.split(/,? and |, ?/).map((part) => nameIn(request, part));

function columnIn(request: Request, words: string): string | undefined {
  const spoken = normaliseName(nameIn(request, words));
  const columns = request.mentions.flatMap(({ terms }) => terms.filter(({ kind }) => kind === 'column'));
  const found = columns.find(({ name, alias = name }) => [name, alias].some((one) => normaliseName(one) === spoken));
  return found && textLiteral(found.name);
}

/** Undefined unless every part is. */
const whole = (template: TemplateStringsArray, ...parts: (string | undefined)[]): string | undefined =>
  parts.includes(undefined) ? undefined : String.raw(template, ...parts);

const OPERATORS: [RegExp, string][] = [
  [/^(.+) (?:plus|\+) (.+)$/i, '+'],
  [/^(.+) (?:minus|-) (.+)$/i, '-'],
  [/^(.+) (?:divided by|over|\/) (.+)$|^divide (.+) by (.+)$/i, '/'],
  [/^(.+) (?:times|multiplied by|[*x×]) (.+)$|^multiply (.+) (?:by|and|with) (.+)$/i, '*'],
];

function numberIn(request: Request, words: string): string | undefined {
  const plain = NUMBER.test(words) ? words : whole`numberColumn(${columnIn(request, words)})`;
  if (plain) return plain;
  const [, rounded, digits = '0'] =
    /^(?:round |(?=.+ rounded))(.+?)(?:,? rounded)?(?: to (\d) (?:decimals?|decimal places?|digits?))?$/i.exec(words) ??
    [];
  if (rounded && rounded !== words) return whole`round(${numberIn(request, rounded)}, ${digits})`;
  // What stands before a comma is worked out first.
  const [, group, rest = ''] =
    /^(.+), (?:all |then )?((?:plus|minus|divided|over|times|multiplied) .+)$/i.exec(words) ?? [];
  if (group) return whole`(${numberIn(request, group)})${numberIn(request, `0 ${rest}`)?.slice(1)}`;
  // The loosest operator first, and its last occurrence, so that the parts read in the usual order.
  const [pattern, operator] = OPERATORS.find(([candidate]) => candidate.test(words)) ?? [];
  const [left = '', right = ''] = pattern?.exec(words)?.slice(1).filter(Boolean) ?? [];
  return operator && whole`${numberIn(request, left)} ${operator} ${numberIn(request, right)}`;
}

const CASES: [RegExp, string][] = [
  [/^upper-?case (?:of )?(.+)$|^(.+?),? (?:in )?(?:upper[ -]?cased?|capitals)$/i, 'upper'],
  [/^lower-?case (?:of )?(.+)$|^(.+?),? (?:in )?(?:lower[ -]?cased?|small letters)$/i, 'lower'],
  [/^capitali[sz]e (.+)$|^(.+?),? (?:in title[ -]?case|capitali[sz]ed)$/i, 'titleCase'],
];

function textIn(request: Request, words: string): string | undefined {
  if (/^the melted (?:column|header)(?:'s (?:name|header))?$/i.test(words)) return 'meltColumns()';
  if (/^the melted (?:value|cell)$/i.test(words)) return 'column(meltColumns())';
  if (/^the file(?:'s)? ?name$/i.test(words)) return 'fileName()';
  return whole`column(${columnIn(request, words)})` ?? formulaOfText(request, words);
}

function formulaOfText(request: Request, words: string): string | undefined {
  const [pattern, change] = CASES.find(([candidate]) => candidate.test(words)) ?? [];
  if (pattern) return whole`${change}(${textIn(request, pattern.exec(words)?.slice(1).find(Boolean) ?? '')})`;
  const [, side, count, of = ''] = /^the (first|last) (\d+) (?:letters|characters|digits) of (.+)$/i.exec(words) ?? [];
  if (side) return whole`${/^f/i.test(side) ? 'left' : 'right'}(${textIn(request, of)}, ${count})`;
  const [, part, date = ''] = /^the (year|month|day) (?:of|from) (.+)$/i.exec(words) ?? [];
  if (part) return whole`${part.toLowerCase()}(dateColumn(${columnIn(request, date)}))`;
  const [, first = '', second] =
    /^(.+?),? or(?: else)? (.+?)(?: if (?:that is |it is )?(?:blank|empty|missing))?$/i.exec(words) ?? [];
  if (second)
    return whole`${textIn(request, first)} orElse ${textIn(request, second) ?? textLiteral(request.restore(second))}`;
  const [, joined] =
    /^(?:combin(?:e|ing)|join(?:ing)?|concatenat(?:e|ing)) (.+?)(?: with a space)?$/i.exec(words) ??
    /^(.+?) (?:joined|combined)(?: with a space)?$/i.exec(words) ??
    [];
  const parts = joined?.split(/,? and |, ?/).map((one) => textIn(request, one));
  return parts && parts.length > 1 && !parts.includes(undefined) ? `concat(${parts.join(', " ", ')})` : undefined;
}

/** Undefined for a lone column, which needs no formula, and for words that are no calculation. For text, a sum joins. */
export function formulaIn(request: Request, words: string, isText: boolean): string | undefined {
  if (columnIn(request, words) || NUMBER.test(words)) return undefined;
  const joins = isText && / (?:\+|plus|and) /i.test(words) && !/^(?:combin|join|concat)/i.test(words);
  return (
    textIn(request, words) ??
    (joins ? textIn(request, `join ${words.replace(/ (?:\+|plus) /gi, ' and ')}`) : numberIn(request, words))
  );
}

const ORDERINGS: [RegExp, string][] = [
  [/^(?:at least|>=|from|on or after) (.+)$|^(.+) or (?:more|over|above|higher|later)$/i, '>='],
  [/^(?:at most|<=|up to|on or before) (.+)$|^(.+) or (?:less|fewer|under|below|lower|earlier)$/i, '<='],
  [/^(?:over|above|(?:more|greater|higher|later) than|after|>) (.+)$/i, '>'],
  [/^(?:under|below|(?:less|lower|earlier) than|before|<) (.+)$/i, '<'],
];

const SIGNS: Record<string, string> = { zero: '0', negative: 'under 0', positive: 'over 0' };
const BLANK = /^(?:blank|empty|missing|null|unknown)$/i;
/** Outside quotes, these words say something that a plain value does not. */
const NO_VALUE =
  /\b(?:is|are|not|no|in|of|or|and|than|between|either|the|an?|any|today|yesterday|last|this|next|same|like|more|less|over|under|before|after|valid|filled|set)\b|[<>=]/i;

/** In small letters, as the cell is compared. */
const valueIn = (request: Request, words: string): string | undefined =>
  BLANK.test(words)
    ? '""'
    : NO_VALUE.test(words) || (columnIn(request, words) && !words.includes('\uE000'))
      ? undefined
      : textLiteral(request.restore(words).toLowerCase());

function comparison(request: Request, column: string | undefined, words: string): string | undefined {
  const rest = own(SIGNS, words.toLowerCase()) ?? words;
  const [, side, year] = /^(after|before|in) ((?:19|20)\d\d)$/i.exec(rest) ?? [];
  // Cells of the column may be years or dates, and four digits are the year in both.
  if (side)
    return whole`number(extract(column(${column}), "\d{4}")) ${{ a: '>', b: '<', i: '==' }[side.charAt(0).toLowerCase()]} ${year}`;
  const [pattern, operator] = ORDERINGS.find(([candidate]) => candidate.test(rest)) ?? [];
  const bound = request.restore(pattern?.exec(rest)?.slice(1).find(Boolean) ?? rest);
  if (NUMBER.test(bound) && (operator || !/^0\d/.test(bound)))
    return whole`numberColumn(${column}) ${operator ?? '=='} ${bound}`;
  if (DAY.test(bound)) return whole`dateColumn(${column}) ${operator ?? '=='} date("${bound}")`;
  if (operator) return undefined;
  if (BLANK.test(rest)) return whole`column(${column}) == ""`;
  const choices = rest
    .replace(/^(?:one of|either|in(?= .+,)) /i, '')
    .split(/,? or |, ?/)
    .map((one) => valueIn(request, one));
  if (choices.includes(undefined)) return undefined;
  return choices.length > 1
    ? whole`isOneOf(lower(column(${column})), ${choices.join(', ')})`
    : whole`lower(column(${column})) == ${choices[0]}`;
}

const TEST =
  /^(.+?) (is not |isn't |is |are |!=|==?|equals |(?:does not |doesn't )?(?:contains?|starts? with|ends? with) |(?=[<>]|over |above |under |below )) ?(.+)$/i;

/** The test, and whether it is to be turned round. */
function testIn(request: Request, words: string): [formula: string | undefined, isNegated: boolean] {
  const [, lacking] = /^(?:no|an? (?:blank|empty|missing)) (.+)$/i.exec(words) ?? [];
  if (lacking) return testIn(request, `${lacking} is blank`);
  const [, subject = '', verb = '', rest = ''] = TEST.exec(words) ?? [];
  const [column, isNegated] = [columnIn(request, subject), /not|n't|!/i.test(verb)];
  const method = /contain|start|end/i.exec(verb)?.[0].toLowerCase();
  if (method)
    return [
      whole`${method === 'contain' ? 'contains' : `${method}sWith`}(lower(column(${column})), ${valueIn(request, rest)})`,
      isNegated,
    ];
  return /^(?:filled|set)$/i.test(rest)
    ? [whole`column(${column}) == ""`, !isNegated]
    : [comparison(request, column, rest), isNegated];
}

/** The filter that keeps the records which fit the words or, with `drops`, the others. */
export function conditionIn(request: Request, words: string, drops: boolean): string | undefined {
  const turned = (test: string): string =>
    /^[^"]*"[^"]*"\)+ == /.test(test) ? test.replace(') == ', ') != ') : `not (${test})`;
  const isEither = words.split(/ or /i).every((part) => TEST.test(part)) && / or /i.test(words);
  const tests = words.split(isEither ? / or /i : / and (?:whose |where )?/i).map((part) => testIn(request, part));
  if (tests.some(([test]) => !test)) return undefined;
  const flips = drops && tests.length === 1;
  const all = tests
    .map(([test = '', isNegated]) => (isNegated !== flips ? turned(test) : test))
    .join(isEither ? ' or ' : ' and ');
  return drops && !flips ? `not (${all})` : all;
}
