// Finds what an erasure takes from each file, and can write the tables that replace theirs. It deletes nothing.

import { sum } from '../model/collections';
import type { Place, Subject, Treatment } from '../model/erasure';
import { isErasureList } from '../model/mapping';
import type { Project } from '../model/project';
import type { StagedTable } from '../model/table';
import type { OnProgress } from '../run/load';
import type { Session } from '../run/session';
import { literal, type Sql, sql } from '../sql/sql';
import { stagedRows } from '../sql/staged';
import { unionAll } from '../sql/union';
import { searchForCopy } from './copies';
import { mappedMarks } from './mapped-rows';
import { allMarks, cellMarks, type ErasableFile, type Marked, marked, rowMarks, tablesOf, writeWithout } from './marks';
import { findMentions, type Mentions } from './mentions';
import { failedRows, type Search, searchOutsideTable, sightings } from './sightings';

export interface EraseTask {
  kind: 'erase';
  project: Project;
  files: ErasableFile[];
  /** Absent when whole files go. */
  subject?: Subject;
  doomedIds: string[];
  /** Of the files that cannot be searched in full, those whose originals go all the same. */
  distrustedIds: string[];
  /** To be searched for the erased cells. */
  texts: string[];
  writes: boolean;
}

export interface FileErasure {
  id: string;
  /** `removed`: the file goes. `changed`: rows or cells go, and with them its original. */
  fate: 'removed' | 'changed';
  rows: number;
  /** Rows that stay, without their cells about the subject. */
  references: number;
}

export interface Sighted extends Place {
  rows: number;
  isDeletionList: boolean;
}

export interface Erased extends Mentions {
  files: FileErasure[];
  elsewhere: Sighted[];
  /** The files in which nothing was found, but a sheet could not be read. */
  unsearchedIds: string[];
  /** By the file's id and that of the table that each replaces, with a space between. */
  replacements: Record<string, StagedTable>;
}

/** Anywhere else, keeping may leak and erasing may take somebody else's, so nothing is assumed. */
const usualTreatment = (column: string | null, isDeletionList: boolean): Treatment | undefined =>
  isDeletionList ? 'keep' : column === null ? 'row' : undefined;

/** The key's other places in a file, and the marks for those that are to go as well. */
async function lookElsewhere(
  session: Session,
  file: ErasableFile,
  marks: Sql,
  { key, elsewhere }: Subject,
  { mappings }: Project,
): Promise<{ places: Erased['elsewhere']; marks: Sql[] }> {
  const seen = tablesOf(file).map((own) => ({
    own,
    rows: sql`SELECT "row", CASE WHEN "row" NOT IN (${failedRows(file)}) THEN name END AS name FROM ${sightings(marked(own, marks, file.read), key)}`,
  }));
  const counts = await session.rows<{ column: string | null; rows: number }>(
    sql`SELECT name AS "column", count(DISTINCT "row") AS rows FROM (${unionAll(seen.map(({ rows }) => rows))}) GROUP BY name ORDER BY name`,
  );
  const source = file.sources[0] ?? '';
  const isDeletionList = mappings.some((mapping) => mapping.source === source && isErasureList(mapping));
  const places = counts.map((found) => ({
    ...found,
    source,
    isDeletionList,
    treatment:
      elsewhere.find((place) => place.source === source && place.column === found.column)?.treatment ??
      usualTreatment(found.column, isDeletionList),
  }));
  return {
    places,
    marks: places
      .filter(({ treatment }) => treatment === 'row' || treatment === 'cell')
      .flatMap(({ column, treatment }) =>
        seen.flatMap(({ own, rows }) => {
          const there = sql`(SELECT "row" FROM (${rows}) WHERE name IS NOT DISTINCT FROM ${literal(column)})`;
          if (treatment === 'row' || column === null) return rowMarks(there);
          return own.columns.some(({ name }) => name === column) ? cellMarks(own, column, there) : [];
        }),
      ),
  };
}

export async function erase(
  session: Session,
  { project, files, subject, doomedIds, distrustedIds, texts, writes }: EraseTask,
  onProgress: OnProgress,
): Promise<Erased> {
  const mapped = Map.groupBy(
    subject ? await mappedMarks(session, project, files, subject) : [],
    ({ fileId }) => fileId,
  );
  const [fates, places, tables]: [FileErasure[], Erased['elsewhere'], Marked[]] = [[], [], []];
  const replacements: Erased['replacements'] = {};
  const unsearchedIds: string[] = [];
  /** What cannot be read may be anybody's, so it goes only if the administrator says so. */
  const goes = ({ id }: ErasableFile, search: Search): boolean => {
    if (search === 'unsure') unsearchedIds.push(id);
    return search === 'found' || (search === 'unsure' && distrustedIds.includes(id));
  };
  for (const [done, file] of files.entries()) {
    // Nobody sees a preview's progress, and each report is a write to the database.
    if (writes) onProgress({ done, total: files.length, step: `Searching ${file.name}` });
    const own = mapped.get(file.id)?.map(({ marks }) => marks) ?? [];
    if (doomedIds.includes(file.id)) own.push(rowMarks(stagedRows(file.staged)));
    const more = subject && (await lookElsewhere(session, file, allMarks(own), subject, project));
    const marks = allMarks([...own, ...(more?.marks ?? [])]);
    const counts = await session.row<{
      rows: number;
      references: number;
    }>(sql`SELECT count(*) FILTER (whole) AS rows, count(*) FILTER (NOT whole) AS "references"
      FROM (SELECT bool_or(name IS NULL) AS whole FROM ${marks} GROUP BY "row")`);
    const isLoose = file.sources.length === 0;
    const hasMarks = counts.rows + counts.references > 0;
    const isTainted =
      isLoose && (more ? more.places.length > 0 : goes(file, await searchForCopy(session, file, files, doomedIds)));
    if (doomedIds.includes(file.id) || isTainted)
      fates.push({ id: file.id, fate: 'removed', rows: file.staged.rowCount, references: 0 });
    else if (hasMarks || (subject && goes(file, await searchOutsideTable(session, file, subject.key))))
      fates.push({ id: file.id, fate: 'changed', ...counts });
    if (isLoose) {
      // No mapping says which of its cells are the subject's, so all those in the rows with the key count.
      if (subject && isTainted && !files.some(({ hash, sources }) => hash === file.hash && sources.length))
        tables.push(
          marked(file.staged, allMarks([rowMarks(sightings(marked(file.staged, allMarks([])), subject.key))])),
        );
      continue;
    }
    places.push(...(more?.places ?? []));
    for (const one of tablesOf(file).map((table) => marked(table, marks, file.read))) {
      tables.push(one);
      if (writes && subject && hasMarks) replacements[`${file.id} ${one.table.id}`] = await writeWithout(session, one);
    }
  }
  const elsewhere = [...Map.groupBy(places, ({ source, column }) => JSON.stringify([source, column])).values()].map(
    (same) => ({ ...(same[0] as Sighted), rows: sum(same.map(({ rows }) => rows)) }),
  );
  return {
    files: fates,
    elsewhere,
    unsearchedIds,
    replacements,
    ...(await findMentions(session, tables, texts, subject?.key ?? [])),
  };
}
