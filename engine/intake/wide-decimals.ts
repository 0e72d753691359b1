// DuckDB reads a Parquet decimal of over 38 digits as a double, so those columns are read from their bytes instead.
import { appendFile, writeFile } from 'node:fs/promises';
import { brotliDecompressSync, gunzipSync, zstdDecompressSync } from 'node:zlib';
import {
  asyncBufferFromFile,
  type Compressors,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
  type SchemaTree,
} from 'hyparquet';
import { inChunks } from '../model/collections';
import { isRefusal, Refusal } from '../model/refusal';
import { listed, quoted } from '../model/wording';

const unpacking =
  (unpack: (packed: Uint8Array, options: { maxOutputLength: number }) => Uint8Array) =>
  (packed: Uint8Array, size: number): Uint8Array =>
    unpack(packed, { maxOutputLength: Math.max(size, 1) });

const COMPRESSORS: Compressors = {
  GZIP: unpacking(gunzipSync),
  BROTLI: unpacking(brotliDecompressSync),
  ZSTD: unpacking(zstdDecompressSync),
};

const WRITTEN_ROWS = 50_000;

const unreadable = (columns: readonly SchemaTree[]): Refusal =>
  new Refusal(
    `The decimals in ${listed(columns.map(({ element }) => quoted(element.name)))} have too many digits to be read exactly as they are stored. Export them as text.`,
  );

const precisionOf = ({ element, children }: SchemaTree): number =>
  Math.max(element.precision ?? 0, ...children.map(precisionOf));

/** The bytes are a whole number in two's complement. A scale of 38 is usual, so zeros at the end are left out. */
function decimalText(bytes: Uint8Array, scale: number): string {
  const whole = BigInt.asIntN(bytes.length * 8, BigInt(`0x0${Buffer.from(bytes).toString('hex')}`));
  const digits = `${whole < 0 ? -whole : whole}`.padStart(scale + 1, '0');
  const point = digits.length - scale;
  const fraction = digits.slice(point).replace(/0+$/, '');
  return `${whole < 0 ? '-' : ''}${digits.slice(0, point)}${fraction && `.${fraction}`}`;
}

/** Writes a JSON array for each row, with the exact text of those columns. Gives their positions in the file. */
export async function writeWideDecimals(path: string, mostDigits: number, outPath: string): Promise<number[]> {
  const file = await asyncBufferFromFile(path);
  let wide: SchemaTree[] = [];
  try {
    const metadata = await parquetMetadataAsync(file);
    const { children } = parquetSchema(metadata);
    wide = children.filter((column) => precisionOf(column) > mostDigits);
    const nested = wide.filter((column) => column.children.length || column.element.repetition_type === 'REPEATED');
    if (nested.length) throw unreadable(nested);
    const elements = wide.map(({ element }) => element);
    // With no type to convert them to, the library hands over the bytes.
    for (const element of elements) Object.assign(element, { converted_type: undefined, logical_type: undefined });
    const reading = {
      file,
      metadata,
      columns: elements.map(({ name }) => name),
      compressors: COMPRESSORS,
      utf8: false,
    };
    await writeFile(outPath, '');
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const rowEnd = rowStart + Number(group.num_rows);
      for (const rows of inChunks(await parquetReadObjects({ ...reading, rowStart, rowEnd }), WRITTEN_ROWS)) {
        const cells = rows.map((row) =>
          elements.map(({ name, scale = 0 }) => row[name] && decimalText(row[name], scale)),
        );
        await appendFile(outPath, cells.map((row) => `${JSON.stringify(row)}\n`).join(''));
      }
      rowStart = rowEnd;
    }
    return wide.map((column) => children.indexOf(column));
  } catch (error) {
    // A full disk is no fault of the file's.
    if (isRefusal(error) || (error as NodeJS.ErrnoException).syscall) throw error;
    throw wide.length ? unreadable(wide) : new Refusal('It is damaged or cut short.');
  }
}
