// A folder in an S3 bucket. Credentials, the region and the endpoint come from the SDK's own settings.

import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import {
  AbortMultipartUploadCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  ListMultipartUploadsCommand,
  NoSuchUpload,
  NotFound,
  paginateListObjectsV2,
  S3Client,
} from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import { Refusal } from '../model/refusal';
import { sideBySide } from '../model/side-by-side';

export interface StoredObject {
  key: string;
  bytes: number;
  modifiedAt: number;
}

/** An upload has at most 10,000 parts, so this allows 160 GB. */
const PART_BYTES = 16 * 1024 ** 2;
const REMOVED_AT_ONCE = 16;

const client = new S3Client({
  region: process.env.AWS_REGION || 'us-east-1',
  // With the region in a profile, or not given, Amazon answers with the bucket's own.
  followRegionRedirects: true,
  // Other servers than Amazon's seldom have a host name for each bucket.
  forcePathStyle: Boolean(process.env.AWS_ENDPOINT_URL_S3 || process.env.AWS_ENDPOINT_URL),
  requestHandler: { connectionTimeout: 15_000, socketTimeout: 120_000 },
});

export class Bucket {
  private readonly Bucket: string;
  private readonly prefix: string;

  /** `s3://bucket/prefix` */
  constructor(url: string) {
    const { hostname, pathname } = new URL(url);
    this.Bucket = hostname;
    this.prefix = decodeURIComponent(pathname)
      .split('/')
      .filter(Boolean)
      .map((part) => `${part}/`)
      .join('');
  }

  async has(key: string): Promise<boolean> {
    return client.send(new HeadObjectCommand(this.at(key))).then(
      () => true,
      (error) => (error instanceof NotFound ? false : this.refuse(error)),
    );
  }

  async read(key: string): Promise<Readable> {
    return (await client.send(new GetObjectCommand(this.at(key))).catch(this.refuse)).Body as Readable;
  }

  async write(key: string, path: string): Promise<void> {
    await new Upload({ client, partSize: PART_BYTES, params: { ...this.at(key), Body: createReadStream(path) } })
      .done()
      .catch(this.refuse);
  }

  async remove(keys: readonly string[]): Promise<void> {
    await sideBySide(keys, REMOVED_AT_ONCE, (key) =>
      client.send(new DeleteObjectCommand(this.at(key))).catch(this.refuse),
    );
  }

  async list(folder = ''): Promise<StoredObject[]> {
    const found: StoredObject[] = [];
    try {
      for await (const { Contents = [] } of paginateListObjectsV2(
        { client },
        { Bucket: this.Bucket, Prefix: this.prefix + folder },
      ))
        for (const { Key = '', Size = 0, LastModified } of Contents)
          found.push({ key: Key.slice(this.prefix.length), bytes: Size, modifiedAt: Number(LastModified) });
    } catch (error) {
      this.refuse(error as Error);
    }
    return found;
  }

  /** A large write that was cut off leaves its parts, which no listing of objects shows. */
  async abortWrites(folder = ''): Promise<void> {
    const { Bucket } = this;
    const listing = new ListMultipartUploadsCommand({ Bucket, Prefix: this.prefix + folder });
    const { Uploads = [], IsTruncated } = await client.send(listing).catch(this.refuse);
    for (const { Key, UploadId } of Uploads)
      await client
        .send(new AbortMultipartUploadCommand({ Bucket, Key, UploadId }))
        // It may have ended since it was listed.
        .catch((error) => error instanceof NoSuchUpload || this.refuse(error));
    if (IsTruncated && Uploads.length) await this.abortWrites(folder);
  }

  urlOf(key: string): string {
    return `s3://${this.Bucket}/${this.prefix}${key}`;
  }

  private at(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.Bucket, Key: this.prefix + key };
  }

  private readonly refuse = ({ name, message }: Error): never => {
    throw new Refusal(`The bucket ${this.Bucket} cannot be used. ${name}: ${message}`, 'unavailable');
  };
}
