// The XML parts of a workbook, read as they stream. The libraries for workbooks either hold a whole sheet in memory, or
// lose characters and date formats when they stream.
import type { TransformOptions } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { StringDecoder } from 'node:string_decoder';
import { createInflateRaw, type ZlibOptions } from 'node:zlib';
import { SaxesParser } from 'saxes';
import { type Entry, openPromise, type ZipFile } from 'yauzl';
import { refuseUnpacked } from '../../model/limits';
import { isRefusal, Refusal } from '../../model/refusal';

export type Attributes = Record<string, string | undefined>;

/** Names come without their namespace's prefix. */
export interface XmlListener {
  open?(name: string, attributes: Attributes): void;
  /** With the text that stands directly before the closing tag. */
  close?(name: string, text: string): void;
  /** After each chunk. */
  flush?(): Promise<void>;
}

export interface Archive {
  path: string;
  /** Does nothing for a part that is not there. */
  read(part: string, listener: XmlListener): Promise<void>;
  sizeOf(part: string): number;
  close(): void;
}

const MOST_PARTS = 100_000;
const DEFLATED = 8;
/** It unpacks a few megabytes ahead of the parser. */
const UNPACKING: ZlibOptions & TransformOptions = { chunkSize: 256 * 1024, highWaterMark: 4_000_000 };

/** Nearly all of a sheet's names are one letter. */
const local = (name: string): string => (name.length === 1 ? name : name.slice(name.indexOf(':') + 1));

/** A full disk is no fault of the file's. */
function asDamage(error: NodeJS.ErrnoException): never {
  throw isRefusal(error) || error.syscall ? error : new Refusal('The workbook is damaged or cut short.');
}

async function parse(chunks: AsyncIterable<Buffer>, size: number, { open, close, flush }: XmlListener): Promise<void> {
  const [parser, decoder] = [new SaxesParser({ position: false }), new StringDecoder()];
  let text = '';
  const gather = (more: string): void => {
    text += more;
  };
  parser.on('text', gather);
  parser.on('cdata', gather);
  parser.on('opentag', ({ name, attributes }) => {
    text = '';
    open?.(local(name), attributes as Attributes);
  });
  parser.on('closetag', ({ name }) => close?.(local(name), text));
  let left = size;
  for await (const chunk of chunks) {
    left -= chunk.length;
    if (left < 0) break;
    parser.write(decoder.write(chunk));
    await flush?.();
  }
  if (left) throw new Error('The part is not of the size that the archive states.');
  parser.close();
}

/** In yauzl's small chunks, the parser would wait for each. Large ones are unpacked on another thread meanwhile. */
async function readEntry(zip: ZipFile, entry: Entry, listener: XmlListener): Promise<void> {
  const consume = (chunks: AsyncIterable<Buffer>): Promise<void> => parse(chunks, entry.uncompressedSize, listener);
  if (entry.compressionMethod !== DEFLATED) return consume(await zip.openReadStreamPromise(entry));
  const packed = await zip.openReadStreamPromise(entry, { decodeFileData: false });
  return pipeline(packed, createInflateRaw(UNPACKING), consume);
}

export async function openArchive(path: string): Promise<Archive> {
  const zip = await openPromise(path, { autoClose: false }).catch(asDamage);
  const parts = new Map<string, Entry>();
  try {
    for await (const entry of zip.eachEntry())
      if (parts.set(entry.fileName.toLowerCase(), entry).size > MOST_PARTS) break;
  } catch (error) {
    zip.close();
    asDamage(error as Error);
  }
  return {
    path,
    sizeOf: (part) => parts.get(part.toLowerCase())?.uncompressedSize ?? 0,
    close: () => zip.close(),
    async read(part, listener) {
      const entry = parts.get(part.toLowerCase());
      if (!entry) return;
      // Reading fails if the part outgrows this size.
      refuseUnpacked(entry.uncompressedSize, entry.compressedSize);
      await readEntry(zip, entry, listener).catch(asDamage);
    },
  };
}
