// Writes workbooks. Tests use this too.
import { strToU8, zipSync } from 'fflate';

type Format = string | number;
export type Cell = string | number | boolean | null | [number, Format] | { xml: string };

const escaped = (text: string): string =>
  text
    .replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`)
    .replace(/\r|_(?=x)/g, (mark) => `_x${mark.charCodeAt(0).toString(16).padStart(4, '0')}_`);
const links = (...targets: string[][]): string =>
  `<Relationships>${targets.map(([type, target], index) => `<Relationship Id="r${index}" Type="types/${type}" Target="${target}"/>`).join('')}</Relationships>`;

/**
 * An .xlsx from `{ sheet: rows }`. A cell is text, a number, a boolean, null, `[number, format]` with a pattern or a
 * built-in id, or `{ xml }` for what follows its reference.
 */
export function workbook(
  sheets: Record<string, Cell[][]>,
  { hidden = [] as string[], startsIn1904 = false, merged = [] as string[] } = {},
): Buffer {
  const [strings, formats]: [string[], Format[]] = [[], [0]];
  const contentOf = (cell: NonNullable<Cell>): string => {
    if (typeof cell === 'object' && 'xml' in cell) return cell.xml;
    if (typeof cell === 'string') return `t="s"><v>${strings.push(cell) - 1}</v>`;
    if (typeof cell === 'boolean') return `t="b"><v>${Number(cell)}</v>`;
    return Array.isArray(cell) ? `s="${formats.push(cell[1]) - 1}"><v>${cell[0]}</v>` : `><v>${cell}</v>`;
  };
  const rowOf = (cells: Cell[], row: number): string =>
    `<row r="${row + 1}">${cells.map((cell, column) => (cell === null ? '' : `<c r="${String.fromCharCode(65 + column)}${row + 1}" ${contentOf(cell)}</c>`)).join('')}</row>`;
  const names = Object.keys(sheets);
  const parts = Object.fromEntries(
    names.map((name, index) => [
      `xl/sheets/${index}.xml`,
      `<worksheet><sheetData>${sheets[name]?.map((cells, row) => (cells.length ? rowOf(cells, row) : '')).join('')}</sheetData><mergeCells>${merged.map((range) => `<mergeCell ref="${range}"/>`).join('')}</mergeCells></worksheet>`,
    ]),
  );
  const idOf = (format: Format, index: number): Format => (typeof format === 'string' ? 164 + index : format);
  Object.assign(parts, {
    '_rels/.rels': links(['officeDocument', 'xl/workbook.xml']),
    'xl/_rels/workbook.xml.rels': links(
      ...names.map((_, index) => ['worksheet', `sheets/${index}.xml`]),
      ['sharedStrings', '/xl/strings.xml'],
      ['styles', 'styles.xml'],
    ),
    'xl/workbook.xml': `<workbook><workbookPr date1904="${Number(startsIn1904)}"/><sheets>${names.map((name, index) => `<sheet name="${name}" state="${hidden.includes(name) ? 'hidden' : 'visible'}" r:id="r${index}"/>`).join('')}</sheets></workbook>`,
    'xl/strings.xml': `<sst>${strings.map((text) => `<si><t>${escaped(text)}</t><rPh><t>guide</t></rPh></si>`).join('')}</sst>`,
    'xl/styles.xml': `<styleSheet><numFmts>${formats.map((format, index) => (typeof format === 'string' ? `<numFmt numFmtId="${164 + index}" formatCode="${escaped(format)}"/>` : '')).join('')}</numFmts>
      <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs>${formats.map((format, index) => `<xf numFmtId="${idOf(format, index)}"/>`).join('')}</cellXfs></styleSheet>`,
  });
  return Buffer.from(zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]))));
}
