import { mkdir, writeFile } from 'node:fs/promises';
import { join as joinPath } from 'node:path';
import { type EventType, namesOf } from '../model/ontology';
import { REJECT_COLUMNS } from '../query/rejects';
import type { Session } from '../run/session';
import type { EdgeColumns, GraphColumns } from '../sql/graph-tables';
import { vaultColumnsOf } from '../sql/graph-tables';
import { join, literal, type Sql, sql } from '../sql/sql';
import { given } from '../sql/step';
import { unionAll } from '../sql/union';
import { isoTime, jsonKey, jsonProperties, writtenValue } from '../sql/write-value';
import { type Excerpt, tablesIn, vaultRowsIn } from './excerpt';
import { copyTo, safeFileNames } from './files';
import { systemEventsIn } from './system-events';

const INTERVAL = sql`${isoTime(sql`_valid_from`)} AS "validFrom", ${isoTime(sql`_valid_to`)} AS "validTo"`;

const eventLines = (
  name: string,
  entity: string,
  { identity, properties }: Omit<GraphColumns, 'values'>,
  rows: Sql,
): Sql =>
  sql`SELECT ${literal(name)} AS event, ${literal(entity)} AS entity, ${jsonKey(identity)} AS subject, ${isoTime(sql`_at`)} AS "at",
    ${jsonProperties(properties)} AS properties FROM ${rows}`;

export async function writeJsonLines(session: Session, excerpt: Excerpt, folder: string): Promise<void> {
  const write = (name: string, queries: Sql[]): Promise<void> => {
    const path = joinPath(folder, `${name}.jsonl`);
    return queries.length ? copyTo(session, path, unionAll(queries), sql`FORMAT json`) : writeFile(path, '');
  };
  await write(
    'nodes',
    tablesIn(excerpt, 'nodes').map(
      ({ name, rows, columns: { identity, properties } }) =>
        sql`SELECT ${literal(name)} AS entity, ${jsonKey(identity)} AS key, ${INTERVAL}, ${jsonProperties(properties)} AS properties FROM ${rows}`,
    ),
  );
  await write(
    'edges',
    tablesIn(excerpt, 'edges').map(({ name, rows, columns }) => {
      const { from, to, properties } = columns as EdgeColumns;
      return sql`SELECT ${literal(name)} AS relationship, ${jsonKey(from)} AS "from", ${jsonKey(to)} AS "to", ${INTERVAL},
        ${jsonProperties(properties)} AS properties FROM ${rows}`;
    }),
  );
  await write('events', [
    ...tablesIn(excerpt, 'events').map(({ name, owner, columns, rows }) =>
      eventLines(name, (owner as EventType).subject, columns, rows),
    ),
    ...systemEventsIn(excerpt).map(({ name, entity, identity, rows }) =>
      eventLines(name, entity, { identity, properties: [] }, rows),
    ),
  ]);
  const { rejectsTableId, vault } = excerpt.manifest;
  await write('rejects', [sql`SELECT ${REJECT_COLUMNS} FROM ${given(rejectsTableId)}`]);
  if (vault.length) await mkdir(joinPath(folder, 'vault'));
  const fileNames = safeFileNames(namesOf(vault));
  for (const [index, table] of vault.entries()) {
    const columns = vaultColumnsOf(table).map((column) => sql`${writtenValue(column)} AS ${column.sql}`);
    await write(`vault/${fileNames[index]}`, [sql`SELECT ${join(columns)} FROM ${vaultRowsIn(excerpt, table)}`]);
  }
}
