// What the environment says, checked before anything starts.
import { z } from 'zod';
import { type ModelSettings, modelFromEnvironment } from '../../copilot/brain';
import { parseOrRefuse } from '../../engine/model/document';
import { didYouMean } from '../../engine/model/wording';
import { ALLOW_SETTING, parseAllowed } from '../../engine/network/addresses';

export interface OidcSettings {
  issuer: string;
  clientId: string;
  clientSecret?: string;
  /** For the button. */
  name: string;
}

export interface Settings {
  /** The address that people use, where that is not the one listened on. */
  publicOrigin?: string;
  /** How many proxies stand in front. */
  proxies: number;
  secret?: string;
  databaseUrl?: string;
  storeUrl?: string;
  trinoUrl?: string;
  /** Of this process's copies of the bucket's files. */
  cacheBytes: number;
  metricsToken?: string;
  logLevel: string;
  oidc?: OidcSettings;
  defaultModel?: ModelSettings;
  /** The private ranges that pulls and pushes may reach. */
  allowedAddresses: string[];
  warnings: string[];
}

export const isLoopback = (hostname: string): boolean => /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(hostname);

const address = (message: string, fits: (url: URL) => boolean = () => true): z.ZodString =>
  z.string().refine((text) => URL.canParse(text) && /^https?:/i.test(text) && fits(new URL(text)), message);

const environmentSchema = z
  .object({
    MAPWRIGHT_URL: address(
      'Give an address with no path, such as https://mapwright.example.org.',
      ({ href, origin }) => href === `${origin}/`,
    ),
    MAPWRIGHT_PROXIES: z.string().regex(/^\d$/, 'Give the number of proxies in front of the server, from 0 to 9.'),
    MAPWRIGHT_SECRET: z.string().min(32, 'Give at least 32 random characters.'),
    MAPWRIGHT_METRICS_TOKEN: z.string().min(16, 'Give at least 16 random characters.'),
    MAPWRIGHT_LOG_LEVEL: z.enum(['info', 'warn', 'error'], 'Choose info, warn or error.'),
    MAPWRIGHT_MEMORY_LIMIT: z.string().regex(/^\d+(?:\.\d+)? ?[MGT]i?B$/i, 'Give a size such as 4GB.'),
    MAPWRIGHT_OIDC_ISSUER: address(
      'Give the provider’s https address.',
      ({ protocol, hostname }) => protocol === 'https:' || isLoopback(hostname),
    ),
    MAPWRIGHT_OIDC_CLIENT_ID: z.string(),
    MAPWRIGHT_OIDC_CLIENT_SECRET: z.string(),
    MAPWRIGHT_OIDC_NAME: z.string(),
    DATABASE_URL: z
      .string()
      .regex(
        /^postgres(?:ql)?:\/\//,
        'Give an address such as postgres://user:password@host/mapwright, or unset it for SQLite.',
      ),
    STORE_URL: z.string().regex(/^s3:\/\/[\w.-]+(?:\/[\w./-]*)?$/, 'Give an address such as s3://bucket/folder.'),
    TRINO_URL: address(
      'Give the coordinator and a Hive catalog, such as https://user:password@host:8443/hive. A password needs https.',
      ({ pathname, protocol, password }) => /^\/[\w-]+$/.test(pathname) && (protocol === 'https:' || !password),
    ),
    MAPWRIGHT_CACHE_MB: z.string().regex(/^\d{1,9}$/, 'Give a number of megabytes.'),
    MAPWRIGHT_DATA: z.string(),
    MAPWRIGHT_TOKEN: z.string(),
    [ALLOW_SETTING]: z.string(),
    OPENAI_BASE_URL: address('Give an http or https address.'),
  })
  .partial()
  .refine(
    (env) =>
      (env.MAPWRIGHT_OIDC_ISSUER && env.MAPWRIGHT_OIDC_CLIENT_ID) ||
      !Object.keys(env).some((name) => name.includes('_OIDC_')),
    'Single sign-on needs both MAPWRIGHT_OIDC_ISSUER and MAPWRIGHT_OIDC_CLIENT_ID.',
  )
  .refine(
    (env) => env.MAPWRIGHT_SECRET || !env.DATABASE_URL || !env.STORE_URL,
    'With DATABASE_URL and STORE_URL, every process needs the same MAPWRIGHT_SECRET.',
  )
  .refine((env) => env.STORE_URL || !env.TRINO_URL, 'TRINO_URL needs STORE_URL, a bucket that Trino can use too.');

export function readSettings(environment: Record<string, string | undefined>): Settings {
  const given = Object.fromEntries(Object.entries(environment).filter(([, value]) => value));
  const env = parseOrRefuse(environmentSchema, given);
  const known = Object.keys(environmentSchema.shape);
  const publicOrigin = env.MAPWRIGHT_URL && new URL(env.MAPWRIGHT_URL).origin;
  const { MAPWRIGHT_OIDC_ISSUER: issuer, MAPWRIGHT_OIDC_CLIENT_ID: clientId } = env;
  return {
    publicOrigin,
    // The server speaks no TLS, so an https address is a proxy's.
    proxies: Number(env.MAPWRIGHT_PROXIES ?? publicOrigin?.startsWith('https:') ?? 0),
    secret: env.MAPWRIGHT_SECRET,
    databaseUrl: env.DATABASE_URL,
    storeUrl: env.STORE_URL,
    trinoUrl: env.TRINO_URL,
    cacheBytes: Number(env.MAPWRIGHT_CACHE_MB ?? 10_000) * 1e6,
    metricsToken: env.MAPWRIGHT_METRICS_TOKEN,
    logLevel: env.MAPWRIGHT_LOG_LEVEL ?? 'info',
    oidc:
      issuer && clientId
        ? {
            issuer,
            clientId,
            clientSecret: env.MAPWRIGHT_OIDC_CLIENT_SECRET,
            name: env.MAPWRIGHT_OIDC_NAME ?? 'single sign-on',
          }
        : undefined,
    defaultModel: modelFromEnvironment(given),
    allowedAddresses: parseAllowed(env[ALLOW_SETTING]),
    // Not refused, since Kubernetes sets such names for a service called mapwright.
    warnings: Object.keys(given)
      .filter((name) => name.startsWith('MAPWRIGHT_') && !known.includes(name))
      .map((name) => `${name} is no setting.${didYouMean(name, known)}`),
  };
}
