import { rm } from 'node:fs/promises';
import iconv from 'iconv-lite';
import { LIMITS } from '../model/limits';
import type { StagedTable } from '../model/table';
import { readablePath, type Session } from '../run/session';
import { SPACES } from '../sql/cell';
import { ERROR_SIGN } from '../sql/spreadsheet-cells';
import { join, literal, numbered, type Sql, sql } from '../sql/sql';
import { NULL_WORDS } from '../sql/staged';
import { contentId } from '../sql/step';
import { encodingOf, UTF8 } from './encoding';
import { type FileToStage, refuseBinary } from './file-kind';
import { detectLayout, type TextLayout } from './layout';
import { measure } from './measure';
import { regularise } from './regularise';
import { scanBytes } from './scan-bytes';

/** A staged table that lasts for one command is read often and never kept, so compressing it only costs time. */
const writing = ({ store }: Session, { headers }: TextLayout): Parameters<Session['writeTable']>[2] => ({
  width: headers.length,
  compresses: store.options.durable,
  // Its text is quicker to read, and only DuckDB has to.
  version: 'V2',
});

function readCsv(path: string, delimiter: string, skip: number, columns: readonly Sql[], maxLine: number): Sql {
  return sql`read_csv(${readablePath(path)}, auto_detect = false, header = false, strict_mode = true,
    delim = ${literal(delimiter)}, quote = '"', escape = '"', skip = ${skip}, max_line_size = ${maxLine},
    compression = 'none', hive_partitioning = false, columns = {${join(columns.map((column) => sql`${column}: 'VARCHAR'`))}})`;
}

/** Has DuckDB read the file as it is. False when it turns out not to be strict CSV. */
async function stageDirectly(session: Session, id: string, path: string, layout: TextLayout): Promise<boolean> {
  const cells = readCsv(
    path,
    layout.delimiter,
    layout.headerRow,
    numbered('c', layout.headers.length),
    LIMITS.rowBytes,
  );
  try {
    await session.writeTable(
      id,
      sql`SELECT *, CAST(NULL AS VARCHAR) AS overflow FROM ${cells}`,
      writing(session, layout),
    );
    return true;
  } catch (error) {
    if (error instanceof Error && /^(?:Invalid Input|Not implemented) Error/.test(error.message)) return false;
    throw error;
  }
}

async function stageUntidy(
  session: Session,
  id: string,
  path: string,
  encoding: string,
  layout: TextLayout,
): Promise<string[]> {
  const regular = session.store.scratchPath();
  try {
    const warnings = await regularise(path, encoding, layout, regular);
    const columns = [...numbered('c', layout.headers.length), sql`overflow`];
    await session.writeTable(
      id,
      sql`FROM ${readCsv(regular, ',', 0, columns, LIMITS.rowBytes + 2)}`,
      writing(session, layout),
    );
    return warnings;
  } finally {
    await rm(regular, { force: true });
  }
}

/** Every file has line ends, but a cell can start or end with one only next to a quote. */
const signsOf = (text: string): string[] => (/[\r\n]/.test(text) ? [`"${text}`, `${text}"`] : [text]);

export async function stageText(
  session: Session,
  { path, identity, settings }: FileToStage,
  typedFractions?: ReadonlySet<number>,
): Promise<StagedTable> {
  const bytes = await scanBytes(path, [...SPACES, ...NULL_WORDS, ERROR_SIGN].flatMap(signsOf));
  const encoding = encodingOf(bytes, settings.encoding);
  const head = iconv.decode(bytes.head, encoding);
  refuseBinary(head);
  const layout = detectLayout(head, bytes.isWhole, settings);
  const { delimiter, headerRow, headers } = layout;

  const id = contentId('staged', identity, encoding, delimiter, headerRow, layout.hasUnitsRow);
  const looksStrict = encoding === UTF8 && !bytes.notUtf8 && !bytes.hasOddLines && layout.isHeadPlain;
  const isDone = looksStrict && (await stageDirectly(session, id, path, layout));
  const padding = isDone ? [] : await stageUntidy(session, id, path, encoding, layout);

  const mayHold = (text: string): boolean => !isDone || signsOf(text).some((sign) => !bytes.absent.includes(sign));
  const table = await measure(session, {
    id,
    layout: { format: 'text', encoding, delimiter, headerRow },
    headers,
    settings,
    typedFractions,
    mayHold,
  });
  return { ...table, warnings: [...layout.warnings, ...padding, ...table.warnings] };
}
