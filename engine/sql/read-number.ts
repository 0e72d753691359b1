import { letting, matches, replaced, withPlainDigits } from './cell';
import { literal, type Sql, sql } from './sql';

export type DecimalMark = '.' | ',';

const CURRENCY = String.raw`(?:(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|CZK|kr\.?|zł|Kč))`;
const GAP = String.raw`[\s\p{Zs}]`;
const LARGEST_EXACT = 2 ** 53;

function digitsPattern(mark: DecimalMark): string {
  const [point, group] = mark === '.' ? [String.raw`\.`, ','] : [',', String.raw`\.`];
  const grouped = [group, GAP, "['’]"].map((separator) => String.raw`[1-9]\d{0,2}(?:${separator}\d{3})+`);
  const lakhs = mark === '.' ? [String.raw`[1-9]\d?(?:,\d\d)+,\d{3}`] : [];
  const whole = [String.raw`\d+`, ...grouped, ...lakhs].join('|');
  return String.raw`(?:(?:${whole})(?:${point}\d*)?|${point}\d+)(?:[eE][-+]?\d{1,3})?`;
}

/** Whole numbers, and decimals whose point cannot be a thousands separator: a cast reads these rightly. */
export const isPlainNumber = (text: Sql): Sql =>
  matches(text, String.raw`-?(?:\d{1,15}(?:\.(?:\d\d?|\d{4,}))?|(?:0|\d{4,15})\.\d{3})`);

// Adding zero turns -0 into 0, so that the two are one key.
export const castNumber = (text: Sql): Sql => sql`(TRY_CAST(${text} AS DOUBLE) + 0)`;

function readSpelled(text: Sql, mark: DecimalMark): Sql {
  const digits = digitsPattern(mark);
  const withoutCurrency = sql`regexp_replace(${withPlainDigits(text)}, ${literal(`${GAP}*${CURRENCY}${GAP}*`)}, '')`;
  return letting('signed', withoutCurrency, (signed) => {
    const amount = `${digits}(?:${GAP}?%)?`;
    const kept = replaced(signed, String.raw`^[-+(]|[-)]$|[^\deE${mark}+-]`, '');
    const size = letting('digits', sql`replace(${kept}, ',', '.')`, (plain) => {
      // Shifting the exponent keeps 7% exactly 0.07, which dividing by 100 would not always.
      const scaled = sql`CASE WHEN contains(${signed}, '%') THEN ${plain} || 'e-2' ELSE ${plain} END`;
      const isExact = sql`NOT ${matches(plain, String.raw`\d{16,}(?:\.0*)?`)}
        OR TRY_CAST(split_part(${plain}, '.', 1) AS HUGEINT) <= ${literal(String(LARGEST_EXACT))}::HUGEINT`;
      return sql`CASE WHEN ${isExact} THEN nullif(TRY_CAST(${scaled} AS DOUBLE), 'infinity'::DOUBLE) END`;
    });
    return sql`(CASE WHEN ${matches(signed, String.raw`\+?${amount}`)} THEN 1
      WHEN ${matches(signed, String.raw`-${amount}|${amount}-|\(${amount}\)`)} THEN -1 END * ${size} + 0)`;
  });
}

/** A trimmed cell as a number, or NULL. DuckDB's own cast is too lenient: it takes `nan` and `1_000`. */
export function readNumber(text: Sql, mark: DecimalMark): Sql {
  const simple = String.raw`-?\d{1,15}(?:[${mark}]\d+)?`;
  const withPoint = mark === '.' ? text : sql`replace(${text}, ',', '.')`;
  return sql`CASE WHEN ${matches(text, simple)} THEN ${castNumber(withPoint)}
    WHEN ${text} IS NOT NULL THEN ${readSpelled(text, mark)} END`;
}
