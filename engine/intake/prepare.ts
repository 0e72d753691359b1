import { describeImporterProblem, type Preparation, parseImporter, type Rename, renameFields } from '../model/importer';
import { Refusal } from '../model/refusal';
import type { StagedTable } from '../model/table';
import { quoted } from '../model/wording';
import type { Session } from '../run/session';
import { aliased, join, sql } from '../sql/sql';
import { allRows, cellText } from '../sql/staged';
import { writePrepared } from './prepared-table';
import { type PrepareOptions, transformTable } from './transform-table';

export function renamesOf({ importer }: Preparation, keepNames?: boolean): Rename[] {
  const { renames, problems } = parseImporter(importer?.rules ?? '', keepNames);
  if (problems.length)
    throw new Refusal(
      `The importer ${quoted(importer?.name ?? '')}: ${problems.slice(0, 10).map(describeImporterProblem).join(' ')}`,
    );
  return renames;
}

/** The table itself, if there is nothing to do to it. */
export async function prepareTable(
  session: Session,
  table: StagedTable,
  preparation: Preparation,
  options: PrepareOptions,
): Promise<StagedTable> {
  const { importer, transformer } = preparation;
  const { settings } = options;
  const cells = table.columns.map((column) => ({ ...column, cell: cellText(table, column, settings) }));
  const fields = renameFields(cells, renamesOf(preparation, settings.keepNames));
  if (transformer) return transformTable(session, table, fields, transformer, options);
  if (!importer) return table;
  return writePrepared(
    session,
    table,
    fields,
    sql`SELECT ${join(
      aliased(
        fields.map(({ cell }) => cell),
        'c',
      ),
    )}, overflow, failure, is_record FROM ${allRows(table)}`,
  );
}
