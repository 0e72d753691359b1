// What a workbook says of all its sheets.
import { posix } from 'node:path';
import { distinct } from '../../model/collections';
import { LIMITS } from '../../model/limits';
import { Refusal } from '../../model/refusal';
import { ADVICE } from '../file-kind';
import { csvCell } from '../regularise';
import type { Archive, Attributes } from './archive';
import { builtInFormat, type NumberWriter, writerFor } from './number-formats';
import { textRuns, unescaped } from './text-runs';

export interface Book {
  /** Hidden ones last. */
  sheets: { name: string; part: string }[];
  /** The shared texts, as CSV cells. They are read when they are first asked for, so that a sheet can be parsed meanwhile. */
  strings(): Promise<string[]>;
  /** By a cell's style. */
  writers: NumberWriter[];
}

async function elementsOf(archive: Archive, part: string): Promise<(Attributes & { element: string })[]> {
  const elements: (Attributes & { element: string })[] = [];
  if (archive.sizeOf(part) > LIMITS.workbookTextBytes / 10)
    throw new Refusal('Its list of sheets or styles is too large.', 'too_large');
  await archive.read(part, { open: (element, attributes) => elements.push({ ...attributes, element }) });
  return elements;
}

async function linksOf(archive: Archive, part: string): Promise<{ id?: string; type: string; part: string }[]> {
  const { dir, base } = posix.parse(part);
  return (await elementsOf(archive, posix.join(dir, '_rels', `${base}.rels`))).map(
    ({ Id, Type = '', Target = '' }) => ({
      id: Id,
      type: posix.basename(Type),
      part: posix.resolve('/', dir, Target).slice(1),
    }),
  );
}

async function readStrings(archive: Archive, part: string): Promise<string[]> {
  if (archive.sizeOf(part) > LIMITS.workbookTextBytes)
    throw new Refusal(
      `Its distinct texts take more than ${LIMITS.workbookTextBytes / 1e6} MB. Save the sheet as CSV.`,
      'too_large',
    );
  const [strings, runs]: [string[], ReturnType<typeof textRuns>] = [[], textRuns()];
  await archive.read(part, {
    open: runs.open,
    close: (name, text) => (name === 'si' ? strings.push(csvCell(unescaped(runs.take()))) : runs.close(name, text)),
  });
  return strings;
}

async function readWriters(archive: Archive, part: string, startsIn1904: boolean): Promise<NumberWriter[]> {
  const elements = await elementsOf(archive, part);
  const start = elements.findIndex(({ element }) => element === 'cellXfs');
  const patterns = new Map(
    elements
      .slice(0, start)
      .filter(({ element }) => element === 'numFmt')
      .map(({ numFmtId, formatCode }) => [numFmtId, formatCode]),
  );
  const styles = elements.slice(start).filter(({ element }) => element === 'xf');
  const ids = distinct(styles.map(({ numFmtId }) => numFmtId));
  const writers = new Map(
    ids.map((id) => [id, writerFor(patterns.get(id) ?? builtInFormat(Number(id)), startsIn1904)]),
  );
  return styles.map(({ numFmtId }) => writers.get(numFmtId) as NumberWriter);
}

export async function readBook(archive: Archive): Promise<Book> {
  const main = (await linksOf(archive, '')).find(({ type }) => type === 'officeDocument')?.part ?? '';
  const [elements, links] = main.endsWith('.xml')
    ? [await elementsOf(archive, main), await linksOf(archive, main)]
    : [[], []];
  const sheets = elements
    .filter(({ element }) => element === 'sheet')
    .toSorted((a, b) => Number((a.state ?? 'visible') !== 'visible') - Number((b.state ?? 'visible') !== 'visible'))
    .flatMap((sheet) => {
      const id = Object.entries(sheet).find(([attribute]) => attribute.endsWith(':id'))?.[1];
      return links
        .filter((link) => link.id === id && link.type === 'worksheet')
        .map(({ part }) => ({ name: sheet.name ?? '', part }));
    });
  if (sheets.length === 0) throw new Refusal(`It is a zip archive, but no Excel workbook with a sheet. ${ADVICE}`);
  const partOf = (wanted: string): string => links.find(({ type }) => type === wanted)?.part ?? '';
  const startsIn1904 = elements.some(({ date1904 }) => date1904 === '1' || date1904 === 'true');
  let strings: Promise<string[]> | undefined;
  return {
    sheets,
    strings: () => (strings ??= readStrings(archive, partOf('sharedStrings'))),
    writers: await readWriters(archive, partOf('styles'), startsIn1904),
  };
}
