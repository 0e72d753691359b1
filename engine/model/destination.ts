// Where versions are pushed to. The password is never part of this document.
import { z } from 'zod';
import { databaseServerSchema } from './connection';
import { documentObject } from './document';
import { nameSchema } from './names';

const common = {
  name: nameSchema.pipe(z.string().trim().min(1, 'The destination needs a name.')),
  ...databaseServerSchema.shape,
  /** Each version is pushed as it becomes current. */
  isAutomatic: z.boolean().default(false),
  /** Reprocessing leaves alone the records that it has received. */
  locksRecords: z.boolean().default(false),
};

const postgresSchema = documentObject({
  kind: z.literal('postgres'),
  ...common,
  schema: z
    .string()
    .trim()
    .regex(/^[\w$ -]{1,63}$/, 'Name the schema with up to 63 plain letters, digits or underscores.')
    .default('mapwright'),
});

const neo4jSchema = documentObject({ kind: z.literal('neo4j'), ...common, port: common.port.default(7687) });

export const destinationSchema = z.discriminatedUnion('kind', [postgresSchema, neo4jSchema]);

export type PostgresDestination = z.infer<typeof postgresSchema>;
export type Neo4jDestination = z.infer<typeof neo4jSchema>;
export type Destination = PostgresDestination | Neo4jDestination;

export const DESTINATION_KINDS: Record<Destination['kind'], string> = { postgres: 'PostgreSQL', neo4j: 'Neo4j' };

/** Equal for destinations that hold the same data. */
export function describeDestination(destination: Destination): string {
  const { kind, host, port, database } = destination;
  return `${DESTINATION_KINDS[kind]} at ${host}:${port}, ${database}${kind === 'postgres' ? `.${destination.schema}` : ''}`;
}

export interface PushOutcome {
  version: number;
  /** Rows, or nodes and relationships. */
  written: number;
  removed: number;
  /** Why nothing was sent: it would change rows of the vault that were delivered. */
  holds: string[];
}
