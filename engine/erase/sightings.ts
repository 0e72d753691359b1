// Where a key stands in a file, whatever the mappings say.

import { stageFile } from '../intake/stage';
import type { LayoutSettings } from '../model/layout';
import { isRefusal } from '../model/refusal';
import type { StagedTable } from '../model/table';
import type { Session } from '../run/session';
import { originalKey } from '../run/store';
import { trimmed } from '../sql/cell';
import { all, join, literal, NULL, not, onlyIf, type Sql, sql, TRUE } from '../sql/sql';
import { cellAt, stagedRows } from '../sql/staged';
import { table } from '../sql/step';
import { unionAll } from '../sql/union';
import { allMarks, type ErasableFile, type Marked, marked } from './marks';

const asWord = (cell: Sql, text: string): Sql =>
  sql`regexp_matches(${cell}, '(?i)(?:^|[^\\pL\\pN])' || regexp_escape(${literal(text)}) || '(?:$|[^\\pL\\pN])')`;

/** A short number must be the whole cell, or every date and amount would have it. */
const holds = (cell: Sql, text: string): Sql =>
  /^\d{1,5}$/.test(text) ? sql`ltrim(${trimmed(cell)}, '0') = ltrim(${literal(text)}, '0')` : asWord(cell, text);

/** The `row` and column `name` of each such cell that is not going already. A row that could not be parsed has no name. */
export function sightings({ table: own, rows, goes }: Marked, key: readonly string[]): Sql {
  const longest = key.reduce((a, b) => (b.length > a.length ? b : a));
  const line = sql`lower(concat_ws(' ', overflow, ${join(goes.map((_, index) => cellAt(index)))}))`;
  const near = table(
    sql`SELECT * FROM ${rows} WHERE NOT is_whole AND ${all(key.map((part) => sql`contains(${line}, ltrim(lower(${literal(part)}), '0'))`))}`,
  );
  const names = own.columns.map(({ name }, index) =>
    onlyIf(all([not(goes[index] as Sql), holds(cellAt(index), longest)]), literal(name)),
  );
  return table(
    unionAll([
      sql`SELECT * FROM (SELECT "row", unnest([${join(names)}]) AS name FROM ${near}) WHERE name IS NOT NULL`,
      sql`SELECT "row", ${NULL} FROM ${near} WHERE ${asWord(sql`overflow`, longest)}`,
    ]),
  );
}

/** The rows on which a transformer failed, so that no mapping has seen them. */
export const failedRows = ({ read }: ErasableFile): Sql =>
  unionAll([
    sql`SELECT 0 AS "row" WHERE FALSE`,
    ...read
      .filter(({ isPrepared }) => isPrepared)
      .map((own) => sql`SELECT "row" FROM ${stagedRows(own)} WHERE failure IS NOT NULL`),
  ]);

export const otherSheets = ({ staged: { layout } }: ErasableFile): string[] =>
  (layout.sheets ?? []).filter((other) => other !== layout.sheet);

/** `unsure`: nothing was found, but a part of the file could not be read. */
export type Search = 'found' | 'clear' | 'unsure';

/** Reads another part of the original. */
async function stageAgain(
  session: Session,
  { hash, name }: ErasableFile,
  settings: LayoutSettings,
): Promise<StagedTable | 'empty' | 'unreadable'> {
  const path = await session.pathOf(originalKey(hash));
  return stageFile(session, { path, name, identity: hash, settings }).catch((error) => {
    if (!isRefusal(error) || error.kind === 'disk_full' || error.kind === 'unavailable') throw error;
    return error.message.endsWith('is empty.') ? 'empty' : 'unreadable';
  });
}

/** Reads the original with each of the settings, until a part has what is sought. */
export async function searchParts(
  session: Session,
  file: ErasableFile,
  parts: readonly LayoutSettings[],
  isIn: (part: StagedTable, settings: LayoutSettings) => Promise<boolean>,
): Promise<Search> {
  let search: Search = 'clear';
  for (const settings of file.hasOriginal ? parts : []) {
    const part = await stageAgain(session, file, settings);
    if (part === 'unreadable') search = 'unsure';
    else if (part !== 'empty' && (await isIn(part, settings))) return 'found';
  }
  return search;
}

/** An original also has the rows above the header, and a workbook the sheets that were never read. */
export function searchOutsideTable(session: Session, file: ErasableFile, key: readonly string[]): Promise<Search> {
  const { layout, stated } = file.staged;
  const parts = [...(layout.headerRow > 1 ? [layout.sheet] : []), ...otherSheets(file)].map((sheet) => ({
    ...stated,
    delimiter: layout.delimiter,
    sheet,
    headerRow: 0,
  }));
  return searchParts(session, file, parts, (part, { sheet }) => {
    const among = sheet === layout.sheet ? sql`"row" < ${layout.headerRow}` : TRUE;
    return session.value(sql`SELECT count(*) > 0 FROM ${sightings(marked(part, allMarks([])), key)} WHERE ${among}`);
  });
}
