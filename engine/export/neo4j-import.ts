// The files that `neo4j-admin database import full` takes.
import { mkdir, writeFile } from 'node:fs/promises';
import { join as joinPath } from 'node:path';
import { distinctNames, ignoringCase } from '../model/names';
import type { PropertyType } from '../model/ontology';
import type { Session } from '../run/session';
import type { GraphColumn } from '../sql/graph-tables';
import { identifier, join, literal, type Sql, sql } from '../sql/sql';
import { UNWRITABLE, writtenValue } from '../sql/write-value';
import { CSV, copyTo } from './files';
import type { Elements, PropertyGraph } from './property-graph';

const TYPES: Record<PropertyType, string> = {
  text: 'string',
  enum: 'string',
  number: 'double',
  date: 'date',
  datetime: 'datetime',
  boolean: 'boolean',
  list: 'string[]',
};

/** The tool cannot escape what parts a list's items, so that is a character which text does not hold. */
const ITEM_SEPARATOR = literal('\u001f');
const OPTIONS = ['--multiline-fields=true', '--array-delimiter=U+001F'];

const cellOf = (column: GraphColumn): Sql =>
  column.property.type === 'list'
    ? sql`nullif(array_to_string(list_transform(${column.sql}, lambda item: replace(item, ${ITEM_SEPARATOR}, ${UNWRITABLE})), ${ITEM_SEPARATOR}), '')`
    : writtenValue(column);

function propertyCells({ properties }: Elements): Sql[] {
  // In a header, these would begin an id space or options.
  const names = distinctNames(properties.map(({ name }) => name.replace(/[(){}\p{Cc}]/gu, '_')));
  return properties.map(
    (column, index) => sql`${cellOf(column)} AS ${identifier(`${names[index]}:${TYPES[column.property.type]}`)}`,
  );
}

export async function writeNeo4jImport(
  session: Session,
  { nodes, edges }: PropertyGraph,
  folder: string,
): Promise<void> {
  const lines = [...OPTIONS];
  const write = async <Set extends Elements>(
    kind: string,
    option: string,
    sets: readonly Set[],
    structure: (set: Set) => Sql,
  ): Promise<void> => {
    await mkdir(joinPath(folder, kind));
    // The tool reads a file's name as a pattern.
    const fileNames = distinctNames(
      sets.map(({ name }) => name.replace(/\W/g, '_').slice(0, 60)),
      ignoringCase,
    );
    for (const [index, set] of sets.entries()) {
      const path = `${kind}/${fileNames[index]}.csv`;
      await copyTo(
        session,
        joinPath(folder, path),
        sql`SELECT ${join([structure(set), ...propertyCells(set)])} FROM ${set.rows}`,
        CSV,
      );
      lines.push(`${option}=${path}`);
    }
  };
  await write('nodes', '--nodes', nodes, ({ id, name }) => sql`${id} AS ":ID", ${literal(name)} AS ":LABEL"`);
  await write(
    'edges',
    '--relationships',
    edges,
    ({ from, to, name }) => sql`${from} AS ":START_ID", ${to} AS ":END_ID", ${literal(name)} AS ":TYPE"`,
  );
  await writeFile(joinPath(folder, 'import.args'), `${lines.join('\n')}\n`);
}
