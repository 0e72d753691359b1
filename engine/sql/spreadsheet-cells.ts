// What a spreadsheet leaves in cells, whether it is saved as a workbook or as text.
import type { PropertyType } from '../model/ontology';
import { DAY_NUMBER } from '../model/source';
import { matches } from './cell';
import { FALSE, literal, type Sql, sql } from './sql';

/** Every error starts with it. */
export const ERROR_SIGN = '#';

/** A CSV file has them in the spreadsheet's language. */
const ERRORS = [
  'N/[ABD]|NV|DIV/0!|DEEL/0!|¡DIV/0!|GETTING_DATA|#{200,}',
  '(?:REF|VALUE|NUM|NULL|SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN|PYTHON|ERROR)!',
  '(?:BEZUG|WERT|ZAHL|VALEUR|NOMBRE|NUL|RIF|VALORE|VALOR|NÚM|NULO|VERW|WAARDE|GETAL|LEEG)!',
  '¡(?:REF|VALOR|NUM|NULO)!',
  String.raw`(?:NAME|NOM|NOME|NAAM|¿NOMBRE)\?`,
].join('|');

/** Whether a cell, trimmed or not, is an error such as `#REF!`. Never NULL. */
export const isErrorCell = (text: Sql): Sql =>
  sql`CASE WHEN contains(${text}, ${literal(ERROR_SIGN)}) THEN ${matches(text, String.raw`[\s\p{Zs}]*${ERROR_SIGN}(?:${ERRORS})[\s\p{Zs}]*`)} ELSE FALSE END`;

/** Trimmed text that counts days as spreadsheets do, as a time to the second, or NULL. */
export const readDayNumber = (text: Sql): Sql =>
  sql`CASE WHEN ${matches(text, DAY_NUMBER)}
    THEN TIMESTAMP '1899-12-30' + to_seconds(round(TRY_CAST(replace(${text}, ',', '.') AS DOUBLE) * 86400)) END`;

/** A sentence on why the text could not be read as the type, with a space before it, or NULL. */
export function causeOfUnread(text: Sql, type: PropertyType): Sql {
  const error = ' The cell holds a spreadsheet’s error, not a value. Mend its formula, and save the file again.';
  const dayNumber =
    ' The cell looks like a spreadsheet’s day number. Format the column as dates and save the file again, or read it with spreadsheetDate(…); the copilot’s “fix unreadable cells” does that.';
  const isDayNumber = type === 'date' || type === 'datetime' ? matches(text, DAY_NUMBER) : FALSE;
  return sql`CASE WHEN ${isErrorCell(text)} THEN ${literal(error)} WHEN ${isDayNumber} THEN ${literal(dayNumber)} END`;
}
