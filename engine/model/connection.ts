// Where a source's records are pulled from. The secret is never part of this document.
import { z } from 'zod';
import { documentObject } from './document';
import type { LayoutSettings } from './layout';

export const SINCE = '{since}';

const text = z.string().trim().max(500).default('');
const needed = (what: string): z.ZodString => z.string().trim().min(1, `Give the ${what}.`).max(500);

function isPlainUrl(address: string): boolean {
  const url = URL.parse(address);
  return url !== null && /^https?:$/.test(url.protocol) && !url.username && !url.password;
}

const apiSchema = documentObject({
  kind: z.literal('api'),
  url: z
    .string()
    .trim()
    .max(4_000)
    .refine(isPlainUrl, 'Give an http or https address, with no user or password in it.'),
  credentials: z.enum(['none', 'bearer', 'header', 'basic']).default('none'),
  /** The header's name, or the user's. */
  credentialName: text,
  paging: z.enum(['link', 'page', 'offset', 'cursor', 'none']).default('link'),
  /** The query parameter that takes the page number, offset or cursor. */
  pagingParameter: text,
  /** Where in an answer the next link or the cursor is. */
  pagingPath: text,
  firstPage: z.int().min(0).max(1).default(1),
  /** Whether a pull must bring as many records as the API says that it has. */
  checksTotal: z.boolean().default(true),
  recordsPath: text,
  timestampField: text,
  /** Query parameters that ask for what is new, such as `updated_since={since}`. */
  sinceQuery: text,
  dropPrefix: text,
  dropPath: z.boolean().default(false),
}).superRefine((api, context) => {
  const problems = [
    api.credentials === 'header' && !/^[\w-]+$/.test(api.credentialName) && 'Name the header, such as X-API-Key.',
    api.credentials === 'basic' && api.credentialName.includes(':') && 'A user name has no colon.',
    ['page', 'offset', 'cursor'].includes(api.paging) &&
      !api.pagingParameter &&
      `Name the parameter that takes the ${api.paging}.`,
    api.paging === 'cursor' && !api.pagingPath && 'Say where in an answer the cursor is.',
    api.timestampField && api.sinceQuery && !/=.*\{since\}/.test(api.sinceQuery) && `Write the query as name=${SINCE}.`,
  ];
  for (const message of problems) if (message) context.addIssue({ code: 'custom', message });
});

export const databaseServerSchema = documentObject({
  // The driver would take a path for a Unix socket, which no address check covers.
  host: z
    .string()
    .trim()
    .regex(/^[\w.:-]{1,253}$/, 'Give the host’s name or IP address alone.'),
  port: z.int().min(1).max(65_535).default(5432),
  database: needed('database'),
  user: needed('user'),
  tls: z.enum(['verify', 'encrypt', 'off']).default('verify'),
});

export type DatabaseServer = z.infer<typeof databaseServerSchema>;

const databaseSchema = documentObject({
  kind: z.literal('postgres'),
  ...databaseServerSchema.shape,
  reads: z.enum(['table', 'query']).default('table'),
  /** The table's name, or the query. */
  text: z.string().trim().min(1, 'Give a table or a query.').max(50_000),
  timestampField: text,
});

export const connectionSchema = z.discriminatedUnion('kind', [apiSchema, databaseSchema]);

export type ApiConnection = z.infer<typeof apiSchema>;
export type DatabaseConnection = z.infer<typeof databaseSchema>;
export type Connection = ApiConnection | DatabaseConnection;

/** How far an earlier pull got. */
export interface Watermark {
  /** The timestamp to ask from, as the source wrote it. */
  value?: string;
  /** Hashes of the records from that timestamp on, or with none, since a later pull is sent those again. */
  seen: string[];
}

export type Recipient = ApiConnection | (DatabaseServer & { kind: 'postgres' | 'neo4j' });

/** Who is given the secret. A stored one is only ever sent to the recipient that it was stored for. */
const recipientOf = (connection: Recipient): string =>
  JSON.stringify(
    connection.kind === 'api'
      ? [URL.parse(connection.url)?.origin, connection.credentials, connection.credentialName.toLowerCase()]
      : [connection.kind, connection.host, connection.port, connection.user, connection.tls],
  );

/** A stored secret is never sent anywhere else, or in another way. */
export const isSameRecipient = (a: Recipient, b: Recipient): boolean => recipientOf(a) === recipientOf(b);

/** What is read. A watermark holds only while this stays the same. */
export const basisOf = (connection: Connection): string =>
  JSON.stringify([
    connection.timestampField,
    ...(connection.kind === 'api'
      ? [connection.url, connection.recordsPath]
      : [connection.host, connection.port, connection.database, connection.text]),
  ]);

export const layoutOf = (connection: Connection): LayoutSettings =>
  connection.kind === 'api'
    ? { keepNames: true, dropPrefix: connection.dropPrefix || undefined, dropPath: connection.dropPath || undefined }
    : {};

/** Leaves out a URL's query, which may hold a key. */
export function describeConnection(connection: Connection): string {
  if (connection.kind === 'api') return connection.url.replace(/[?#].*/s, '');
  const { reads, text, database, host } = connection;
  return `${reads === 'table' ? text : 'A query'} in ${database} on ${host}`;
}
