// The XML parts of a workbook, read as they stream. The libraries for workbooks either hold a whole sheet in memory, or
// lose characters and date formats when they stream.
import { SaxesParser } from 'saxes';
import { type Entry, openPromise } from 'yauzl';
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
  /** Does nothing for a part that is not there. */
  read(part: string, listener: XmlListener): Promise<void>;
  sizeOf(part: string): number;
  close(): void;
}

const MOST_PARTS = 100_000;

const local = (name: string): string => name.slice(name.indexOf(':') + 1);

/** A full disk is no fault of the file's. */
function asDamage(error: NodeJS.ErrnoException): never {
  throw isRefusal(error) || error.syscall ? error : new Refusal('The workbook is damaged or cut short.');
}

async function parse(chunks: AsyncIterable<Uint8Array>, { open, close, flush }: XmlListener): Promise<void> {
  const [parser, decoder] = [new SaxesParser({ position: false }), new TextDecoder()];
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
  for await (const chunk of chunks) {
    parser.write(decoder.decode(chunk, { stream: true }));
    await flush?.();
  }
  parser.close();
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
    sizeOf: (part) => parts.get(part.toLowerCase())?.uncompressedSize ?? 0,
    close: () => zip.close(),
    async read(part, listener) {
      const entry = parts.get(part.toLowerCase());
      if (!entry) return;
      // The stream fails if it outgrows this size.
      refuseUnpacked(entry.uncompressedSize, entry.compressedSize);
      await zip
        .openReadStreamPromise(entry)
        .then((chunks) => parse(chunks, listener))
        .catch(asDamage);
    },
  };
}
