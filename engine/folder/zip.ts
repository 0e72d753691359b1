import { createWriteStream } from 'node:fs';
import { mkdir, readdir, stat } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { openPromise } from 'yauzl';
import { ZipFile } from 'yazl';
import { refuseUnpacked } from '../model/limits';
import { asRefusal, Refusal } from '../model/refusal';
import { formatCount } from '../model/wording';

const MOST_ENTRIES = 100_000;

/** By its path in the zip file: a text, the file that has its bytes, or a way to read them. */
export type Entries = Map<string, string | { path: string } | (() => Promise<Readable>)>;

export async function entriesIn(folder: string): Promise<Entries> {
  const found = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = found.filter((entry) => !entry.isDirectory()).map(({ parentPath, name }) => join(parentPath, name));
  return new Map(paths.map((path) => [relative(folder, path), { path }]));
}

export function zipped(entries: Entries): Readable {
  const zip = new ZipFile();
  const body = zip.outputStream as Readable;
  const fail = (error: Error): unknown => body.destroy(error);
  zip.on('error', fail);
  for (const [name, content] of entries) {
    // The lightest level is several times as fast, for a little more size. Parquet is packed already.
    const options = { compressionLevel: name.endsWith('.parquet') ? 0 : 1 };
    if (typeof content === 'string') zip.addBuffer(Buffer.from(content), name, options);
    else if (typeof content === 'function')
      zip.addReadStreamLazy(name, options, (give) =>
        content().then((stream) => give(null, stream.on('error', fail)), fail),
      );
    else zip.addFile(content.path, name, options);
  }
  zip.end();
  return body;
}

/** The library refuses a path that leads outside the folder, and an entry that outgrows its stated size. */
export async function unzip(path: string, folder: string): Promise<void> {
  const damaged = (error: Error): never => {
    throw asRefusal(error) ?? new Refusal(`That is no zip file of a folder, or it is damaged: ${error.message}`);
  };
  const [{ size }, zip] = [await stat(path), await openPromise(path, { autoClose: false }).catch(damaged)];
  try {
    if (zip.entryCount > MOST_ENTRIES)
      throw new Refusal(`It has more than ${formatCount(MOST_ENTRIES)} files.`, 'too_large');
    let bytes = 0;
    for await (const entry of zip.eachEntry()) {
      bytes += entry.uncompressedSize;
      refuseUnpacked(bytes, size);
      if (entry.fileName.endsWith('/')) continue;
      const target = join(folder, entry.fileName);
      await mkdir(dirname(target), { recursive: true });
      await pipeline(await zip.openReadStreamPromise(entry), createWriteStream(target));
    }
  } catch (error) {
    damaged(error as Error);
  } finally {
    zip.close();
  }
}
