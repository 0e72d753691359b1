// Which of the erased cells have found their way into other texts: samples, chats and messages.
import { rm, writeFile } from 'node:fs/promises';
import { distinct } from '../model/collections';
import { phraseOf, wordsOf } from '../model/erasure';
import { LIMITS } from '../model/limits';
import { readablePath, type Session } from '../run/session';
import { trimmed } from '../sql/cell';
import { join, onlyIf, type Sql, sql, TRUE } from '../sql/sql';
import { cellAt } from '../sql/staged';
import { table } from '../sql/step';
import { unionAll } from '../sql/union';
import type { Marked } from './marks';

export interface Mentions {
  /** Phrases of erased cells. */
  erased: string[];
  /** Those that no remaining cell has, and that are long enough to tell of someone. */
  telling: string[];
}

const cellsOf = ({ rows, goes }: Marked, isWanted: (isGone: Sql) => Sql, among: Sql): Sql =>
  sql`SELECT unnest([${join(goes.map((isGone, index) => onlyIf(isWanted(isGone), cellAt(index))))}]) AS cell FROM ${rows} WHERE ${among}`;

const tells = (phrase: string): boolean => phrase.replaceAll(' ', '').length >= (/\p{L}/u.test(phrase) ? 2 : 5);

export async function findMentions(
  session: Session,
  tables: readonly Marked[],
  texts: readonly string[],
  key: readonly string[],
): Promise<Mentions> {
  // A part of a key, such as an office, is nobody's alone.
  const keyPhrases = [phraseOf(key.join(' '))];
  if (tables.length === 0) return { erased: keyPhrases, telling: keyPhrases.filter(tells) };
  const path = session.store.scratchPath();
  try {
    await writeFile(path, JSON.stringify(distinct(texts.flatMap(wordsOf)).map((word) => ({ word }))));
    const words = table(
      sql`SELECT word FROM read_json(${readablePath(path)}, format = 'array', columns = {word: 'VARCHAR'})`,
    );
    const gone = sql`SELECT DISTINCT cell FROM (${unionAll(tables.map((own) => cellsOf(own, (isGone) => isGone, sql`is_marked`)))})`;
    // A batch has millions of cells, so only those that start and end with a word of the texts are brought back.
    const likely =
      table(sql`SELECT cell FROM (SELECT cell, regexp_extract_all(lower(cell), '[\\pL\\pN]+') AS words FROM (${gone}))
      WHERE words[1] IN (FROM ${words}) AND (length(cell) > ${LIMITS.sampleLength} OR words[-1] IN (FROM ${words}))`);
    const staying = unionAll(tables.map((own) => cellsOf(own, (isGone) => sql`NOT ${isGone}`, TRUE)));
    const found = await session.rows<{ text: string; stays: boolean }>(sql`SELECT ${trimmed(sql`cell`)} AS text,
      cell IN (SELECT DISTINCT cell FROM (${staying}) WHERE cell IN (FROM ${likely})) AS stays FROM ${likely}`);
    const phrases = (cells: typeof found): string[] =>
      cells.flatMap(({ text }) => [text, text.slice(0, LIMITS.sampleLength)].map(phraseOf));
    const stays = new Set(phrases(found.filter((cell) => cell.stays)));
    const erased = distinct(phrases(found));
    return {
      erased: [...erased, ...keyPhrases],
      telling: [...erased.filter((phrase) => !stays.has(phrase)), ...keyPhrases].filter(tells),
    };
  } finally {
    await rm(path, { force: true });
  }
}
