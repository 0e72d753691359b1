import { distinctNames, ignoringCase } from '../model/names';
import type { Session } from '../run/session';
import { known, literal, NOTHING, onlyIf, type Sql, sql } from '../sql/sql';
import { unionAll } from '../sql/union';

export const CSV = sql`FORMAT csv, HEADER`;

/** A file name has room for 255 bytes, which is 60 of the widest characters and a suffix. */
const LONGEST_NAME = 60;

/** Types' names as file names on any system: characters that a path would misread are percent-encoded. */
export const safeFileNames = (names: readonly string[]): string[] =>
  distinctNames(
    names.map((name) =>
      [...name]
        .slice(0, LONGEST_NAME)
        .join('')
        .replace(/^\.|[\p{Cc}<>:"/\\|?*%]/gu, (unsafe) => `%${unsafe.charCodeAt(0).toString(16).padStart(2, '0')}`),
    ),
    ignoringCase,
  );

export const copyTo = (session: Session, path: string, query: Sql, options: Sql): Promise<void> =>
  session.run(sql`COPY (${query}) TO ${literal(path)} (${options})`);

/** Pieces for one `concat`, all NULL where `value` is. Joining them with `||` would copy the text again for each. */
export const enclosed = (value: Sql, before: readonly Sql[], content: Sql, after: Sql): Sql[] => [
  ...before.map((piece) => onlyIf(known(value), piece)),
  content,
  onlyIf(known(value), after),
];

/** Writes the queries' one column as it is, a row a line. In order, long lines would pile up in memory. */
export const writeLines = (session: Session, path: string, queries: readonly Sql[], prefix?: string): Promise<void> =>
  copyTo(
    session,
    path,
    unionAll([sql`SELECT '' WHERE FALSE`, ...queries]),
    sql`FORMAT csv, HEADER false, QUOTE '', ESCAPE '', PRESERVE_ORDER false${prefix ? sql`, PREFIX ${literal(prefix)}, SUFFIX ${literal('\n')}` : NOTHING}`,
  );
