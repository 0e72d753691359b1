import { createReadStream, createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { refuseUnpacked } from '../model/limits';
import { Refusal } from '../model/refusal';

const CHUNK_BYTES = 1024 * 1024;

export async function gunzip(from: string, to: string): Promise<void> {
  const inflating = createGunzip({ chunkSize: CHUNK_BYTES });
  async function* counting(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    let bytes = 0;
    for await (const chunk of chunks) {
      bytes += chunk.length;
      refuseUnpacked(bytes, inflating.bytesWritten);
      yield chunk;
    }
  }
  await pipeline(createReadStream(from), inflating, counting, createWriteStream(to)).catch((error) => {
    throw String(error.code).startsWith('Z_') ? new Refusal('The archive is damaged or cut short.') : error;
  });
}
