// Whether an upload that is in no source has rows of a batch that goes, however it was saved.

import { namesOf } from '../model/ontology';
import type { StagedTable } from '../model/table';
import type { Session } from '../run/session';
import { any, join, known, type Sql, sql } from '../sql/sql';
import { cellAt, stagedRecords } from '../sql/staged';
import { type ErasableFile, folded } from './marks';
import { otherSheets, type Search, searchParts } from './sightings';

interface Pair {
  own: string;
  theirs: string;
}

/** The rows that have anything in these columns. */
function valuesIn(table: StagedTable, names: readonly string[]): Sql {
  const cells = names.map((name) => sql`nullif(${folded(cellAt(namesOf(table.columns).indexOf(name)))}, '')`);
  return sql`(SELECT ${join(cells)} FROM ${stagedRecords(table)} WHERE ${any(cells.map(known))})`;
}

/** By name, or in tables of one width by position, since a header may have been renamed. */
function pairColumns(loose: StagedTable, doomed: StagedTable): Pair[] {
  const [ownNames, theirNames] = [namesOf(loose.columns), namesOf(doomed.columns)];
  return ownNames.flatMap((own, index) => {
    if (theirNames.includes(own)) return { own, theirs: own };
    const theirs = theirNames[index] as string;
    return ownNames.length === theirNames.length && !ownNames.includes(theirs) ? { own, theirs } : [];
  });
}

async function hasRowOf(
  session: Session,
  loose: StagedTable,
  doomed: StagedTable,
  staying: readonly StagedTable[],
): Promise<boolean> {
  const exists = (rows: Sql): Promise<boolean> => session.value(sql`SELECT EXISTS (${rows})`);
  const compared: Pair[] = [];
  let width = Math.min(loose.columns.length, doomed.columns.length);
  for (const pair of pairColumns(loose, doomed)) {
    const [own, theirs] = [valuesIn(loose, [pair.own]), valuesIn(doomed, [pair.theirs])];
    // A spreadsheet respells a column of dates throughout, so one with no value in common is left out.
    if (await exists(sql`${own} INTERSECT ${theirs}`)) compared.push(pair);
    else if (!(await exists(sql`${own} UNION ALL ${theirs}`))) width -= 1;
  }
  // Unrelated tables have a column or two in common.
  if (compared.length * 2 <= width) return false;
  const [ownNames, names] = [compared.map(({ own }) => own), compared.map(({ theirs }) => theirs)];
  const kept = staying
    .filter(({ columns }) => names.every((name) => namesOf(columns).includes(name)))
    .map((table) => valuesIn(table, names));
  return exists(
    join([sql`(${valuesIn(loose, ownNames)} INTERSECT ${valuesIn(doomed, names)})`, ...kept], sql` EXCEPT `),
  );
}

/** A row that a file that stays has too makes no copy: snapshots repeat most of theirs. */
export async function searchForCopy(
  session: Session,
  file: ErasableFile,
  files: readonly ErasableFile[],
  doomedIds: readonly string[],
): Promise<Search> {
  const doomed = files.filter(({ id }) => doomedIds.includes(id));
  if (doomed.length === 0) return 'clear';
  if (doomed.some(({ hash }) => hash === file.hash)) return 'found';
  const staying = files.filter((one) => one.sources.length > 0 && !doomed.includes(one)).map(({ staged }) => staged);
  const isCopy = async (table: StagedTable): Promise<boolean> => {
    for (const { staged } of doomed) if (await hasRowOf(session, table, staged, staying)) return true;
    return false;
  };
  const sheets = otherSheets(file).map((sheet) => ({ sheet }));
  return (await isCopy(file.staged)) ? 'found' : searchParts(session, file, sheets, isCopy);
}
