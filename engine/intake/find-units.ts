// A row under the header that says what the columns are measured in, such as `,kg,EUR,(yyyy-mm-dd)`.
import { isFilled } from './find-header';

/** In their own case, since `M` is a size or a sex where `m` is a length. */
const SYMBOL =
  /^(?:[nuµμmcdhkMGT]?(?:m|g|s|l|L|t|Pa|bar|Wh?|V|Hz|J|mol|cal)|[mk][AN]|[kKMGT]i?B|h|d|ha|oz|ft|yd|mi|psi|dB|pp[mb]|[km]ph|rpm|kn|kts?)(?:\^?-?[123]|[²³])?$/;
const WORD =
  /^(?:[%‰°]|[°º] ?[cfk]|deg(?:rees?)?(?:_\w+|[cf])?|celsius|fahrenheit|kelvin|utc|gmt|k?\p{Sc}[km]?|(?:lb|hr|yr|sec|min|pc|second|minute|hour|day|week|month|year|gram|kilogram|ton|tonne|met(?:er|re)|kilomet(?:er|re)|mile|lit(?:er|re)|gal|piece|person|dollar|euro|thousand|million)s?|inch(?:es)?|percent|count|[dmy]{1,4}(?:[-/.][dmy]{1,4})+\S*|[tmj]{2,4}(?:\.[tmj]{2,4})+|yyyy\w*|hh?:mm\S*)$/iu;
/** These may stand over a column of words too. */
const LABEL = /^(?:units?:?|einheit|unité|text|string|[-–—])$/i;
/** A size and a wildcard as often as litres and leks, so they prove nothing. */
const AMBIGUOUS = ['L', 'ALL'];
/** Such as `yes/no`. */
const CHOICES = /^\p{Ll}+(?:\/\p{Ll}+)+$/u;
const BRACKETED = /^[([](.*)[)\]]$/;

const CURRENCIES = new Set(Intl.supportedValuesOf('currency'));

const isSimpleUnit = (text: string): boolean => SYMBOL.test(text) || WORD.test(text) || CURRENCIES.has(text);

function isUnit(cell: string): boolean {
  const text = cell.replace(BRACKETED, '$1').trim();
  // As in `EUR/kg`, `m s-1` and `in 1000 t`.
  const parts = text.replace(/^(?:in )?(?:1[,. ]?000 |'?000s? )?/i, '').split(/\s*[/·*]\s*| per |\s+/);
  return isSimpleUnit(text) || parts.every(isSimpleUnit);
}

const isMeasure = (cell: string): boolean => /^\P{L}*\d/u.test(cell);

/**
 * A row that could be a record is never taken for units: it must name one over a column of figures, and have neither a
 * figure nor anything that could be a key.
 */
export function isUnitsRow(header: readonly string[], row: readonly string[], below: readonly string[][]): boolean {
  const first = header.findIndex(isFilled);
  const filled = row.flatMap((cell, index) => (isFilled(cell) ? { cell: cell.trim(), index } : []));
  const holdsFigures = (index: number): boolean => {
    const cells = below.map((cells) => cells[index] ?? '').filter(isFilled);
    return cells.filter(isMeasure).length * 2 > cells.length;
  };
  const isEmptyBelow = (index: number): boolean => !below.some((cells) => isFilled(cells[index] ?? ''));
  const units = filled.filter(({ cell, index }) => isUnit(cell) && !AMBIGUOUS.includes(cell) && holdsFigures(index));
  const fits = ({ cell, index }: (typeof filled)[number]): boolean => {
    // A header's cell that is merged downwards fills this row too.
    if (LABEL.test(cell) || cell === header[index]?.trim()) return true;
    if (BRACKETED.test(cell)) return isUnit(cell) || (index !== first && !isMeasure(cell));
    // Alone, one in the first column may be a key.
    if (index === first) return isUnit(cell) && holdsFigures(index) && units.length > 1;
    if (isMeasure(cell) && !isUnit(cell)) return false;
    return holdsFigures(index) || (isUnit(cell) && isEmptyBelow(index)) || (units.length > 1 && CHOICES.test(cell));
  };
  return units.length > 0 && filled.every(fits);
}
