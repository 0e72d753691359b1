// A number cell as text. Its format decides only whether it is a date, a time, or a code with leading zeros.
import { LRUCache } from 'lru-cache';
import { format, getFormatInfo, isValidFormat } from 'numfmt';

/** Gives undefined where the cell is just a number. */
export type NumberWriter = (value: number) => string | undefined;

/** The built-in formats that matter, by their ids in ECMA-376. 27 to 36 and 50 to 58 are East Asian. */
export function builtInFormat(id: number): string {
  if (id === 46) return '[h]:mm:ss';
  if ((id >= 18 && id <= 21) || (id >= 32 && id <= 35) || id === 45 || id === 47) return 'h:mm';
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? 'yyyy-mm-dd' : 'General';
}

const DAYS_FROM_1900_TO_1904 = 1_462;
const LAST_DAY = 2_958_465;
const MILLISECONDS_A_DAY = 86_400_000;

function clockFor(days: number): string {
  const milliseconds = Math.round((days % 1) * MILLISECONDS_A_DAY) % MILLISECONDS_A_DAY;
  // A time that was typed or computed is often off by a millisecond.
  return milliseconds % 1_000 > 1 && milliseconds % 1_000 < 999 ? ':mm:ss.000' : ':mm:ss';
}

const written = (days: number): string => format(`yyyy-mm-dd hh${clockFor(days)}`, days).replace(/ 00:00:00$/, '');

/** Formatting is dear, and a sheet names the same days again and again. */
const writtenDays = new LRUCache<number, string>({ max: 50_000, memoMethod: written });
const dateOf = (days: number): string => (Number.isInteger(days) ? writtenDays.memo(days) : written(days));

export function writerFor(pattern: string, startsIn1904: boolean): NumberWriter {
  const { type } = getFormatInfo(isValidFormat(pattern) ? pattern : 'General');
  if (type === 'time' && /\[[hms]+\]/i.test(pattern))
    return (days) => (days >= 0 && days < LAST_DAY ? format(`[h]${clockFor(days)}`, days) : undefined);
  if (type === 'time' || type === 'date' || type === 'datetime') {
    return (days) => {
      if (!(days >= 0 && days <= LAST_DAY)) return undefined;
      if (days < 1 && (type === 'time' || !startsIn1904)) return format(`hh${clockFor(days)}`, days);
      return dateOf(days + (startsIn1904 ? DAYS_FROM_1900_TO_1904 : 0));
    };
  }
  // Only the section for positive numbers counts, without its colour and padding.
  const [digits = ''] = pattern.replace(/_.|\[\w+\]/g, '').split(';');
  const isCode = /^(?:0|[- ()/]|\\.|"[^"]*")+$/.test(digits) && /0.*0/.test(digits) && isValidFormat(digits);
  return (value) =>
    isCode && Number.isInteger(value) && value >= 0 ? format(digits, value, { nbsp: false }) : undefined;
}

const SPELLED_PLAINLY = /^-?(?:\d+|(?=.{0,16}$)[1-9]\d*\.\d*[1-9])$/;

/** With the 15 digits that a spreadsheet shows, so that 0.1 + 0.2 is 0.3. Longer whole numbers stay as they are stored. */
export function plainNumber(stored: string): string {
  if (SPELLED_PLAINLY.test(stored)) return stored;
  const number = Number(stored);
  // Rounding is dear, and most numbers' shortest spelling needs none.
  const shortest = String(number);
  return Number.isNaN(number) ? stored : shortest.length <= 15 ? shortest : String(Number(number.toPrecision(15)));
}
