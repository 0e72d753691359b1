// Everyday wording for a calculation or a condition, as a formula.
import { textLiteral } from '../../../engine/formula/tokens';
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
  if (side) return whole`${side === 'first' ? 'left' : 'right'}(${textIn(request, of)}, ${count})`;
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

/** Undefined for a lone column, which needs no formula, and for words that are no calculation. */
export const formulaIn = (request: Request, words: string): string | undefined =>
  columnIn(request, words) || NUMBER.test(words) ? undefined : (textIn(request, words) ?? numberIn(request, words));

const ORDERINGS: [RegExp, string][] = [
  [/^(?:at least|>=|from|on or after) (.+)$/i, '>='],
  [/^(?:at most|<=|up to|on or before) (.+)$/i, '<='],
  [/^(?:over|above|(?:more|greater|higher|later) than|after|>) (.+)$/i, '>'],
  [/^(?:under|below|(?:less|lower|earlier) than|before|<) (.+)$/i, '<'],
];

/** The test, and whether it is to be turned round. */
function testIn(request: Request, words: string): [formula: string | undefined, isNegated: boolean] {
  const [, lacking] = /^(?:no|an? (?:blank|empty|missing)) (.+)$/i.exec(words) ?? [];
  if (lacking) return testIn(request, `${lacking} is blank`);
  const [, subject = '', verb = '', rest = ''] =
    /^(.+?) (is not|isn't|is|are|!=|==?|equals|(?:does not |doesn't )?(?:contain|start with|end with)|contains|starts with|ends with|(?=[<>]|over |above |under |below )) ?(.+)$/i.exec(
      words,
    ) ?? [];
  const [column, isNegated] = [columnIn(request, subject), /not|n't|!/i.test(verb)];
  const method = /contain|start|end/i.exec(verb)?.[0].toLowerCase();
  const folded = (text: string): string => textLiteral(request.restore(text).toLowerCase());
  if (method)
    return [
      whole`${method === 'contain' ? 'contains' : `${method}sWith`}(lower(column(${column})), ${folded(rest)})`,
      isNegated,
    ];
  if (/^(?:blank|empty|missing|filled|set)$/i.test(rest))
    return [whole`column(${column}) == ""`, isNegated !== /^(?:filled|set)$/i.test(rest)];
  const [pattern, operator] = ORDERINGS.find(([candidate]) => candidate.test(rest)) ?? [];
  const bound = request.restore(pattern?.exec(rest)?.[1] ?? rest);
  if (NUMBER.test(bound) && (operator || !/^0\d/.test(bound)))
    return [whole`numberColumn(${column}) ${operator ?? '=='} ${bound}`, isNegated];
  if (DAY.test(bound)) return [whole`dateColumn(${column}) ${operator ?? '=='} date("${bound}")`, isNegated];
  if (operator || / and /i.test(rest)) return [undefined, false];
  const choices = rest.split(/,? or |, /).map(folded);
  return [
    choices.length > 1
      ? whole`isOneOf(lower(column(${column})), ${choices.join(', ')})`
      : whole`lower(column(${column})) == ${choices[0]}`,
    isNegated,
  ];
}

/** The filter that keeps the records which fit the words or, with `drops`, the others. */
export function conditionIn(request: Request, words: string, drops: boolean): string | undefined {
  const turned = (test: string): string =>
    test.includes(' == ') && !test.includes(' and ') ? test.replace(' == ', ' != ') : `not (${test})`;
  const tests = words.split(/ and (?:whose |where )?/i).map((part) => testIn(request, part));
  if (tests.some(([test]) => !test)) return undefined;
  const flips = drops && tests.length === 1;
  const all = tests.map(([test = '', isNegated]) => (isNegated !== flips ? turned(test) : test)).join(' and ');
  return drops && !flips ? `not (${all})` : all;
}
