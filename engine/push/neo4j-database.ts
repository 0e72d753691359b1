// One workspace's part of a Neo4j database. All its nodes have a label of its own, and nothing else is ever matched.
import { isIPv6 } from 'node:net';
import neo4j, { type Driver, type Record as Row } from 'neo4j-driver-lite';
import type { Neo4jDestination } from '../model/destination';
import { isRefusal, Refusal } from '../model/refusal';
import { type Access, allowedAddressOf, CONNECT_MS } from '../network/addresses';

/** The property that has a node's or relationship's id. */
export const ID = '_mapwright';

/** Cypher turns `\uXXXX` into its character before it looks for the closing backtick. */
export const cypherName = (name: string): string => `\`${name.replaceAll('`', '``').replaceAll('\\u', '\\u005Cu')}\``;

function neo4jRefusal(error: unknown): Refusal {
  if (isRefusal(error)) return error;
  const { message, code = '', cause } = error as NodeJS.ErrnoException;
  const reason = /Caused by: (.*)/s.exec(message)?.[1] ?? (cause as Error | undefined)?.message ?? message;
  return new Refusal(
    code.startsWith('Neo.') ? `Neo4j says: ${message}` : `Neo4j cannot be reached, or broke off: ${reason}`,
  );
}

export class Neo4jDatabase {
  readonly marker: string;

  private constructor(
    private readonly driver: Driver,
    private readonly database: string,
    owner: string,
  ) {
    this.marker = cypherName(`Mapwright_${owner.slice(-12)}`);
  }

  static async connect(
    { host, port, user, tls, database }: Neo4jDestination,
    { secret, allowed }: Access,
    owner: string,
  ): Promise<Neo4jDatabase> {
    try {
      const address = await allowedAddressOf(host, allowed);
      // A certificate is checked against the name, and no private host that the name is turned to will have it.
      const at = tls === 'verify' ? host : address;
      const scheme = { verify: 'bolt+s', encrypt: 'bolt+ssc', off: 'bolt' }[tls];
      const driver = neo4j.driver(
        `${scheme}://${isIPv6(at) ? `[${at}]` : at}:${port}`,
        neo4j.auth.basic(user, secret),
        {
          connectionTimeout: CONNECT_MS,
          connectionAcquisitionTimeout: CONNECT_MS * 2,
          disableLosslessIntegers: true,
          telemetryDisabled: true,
        },
      );
      await driver.getServerInfo({ database }).catch((error) => driver.close().then(() => Promise.reject(error)));
      return new Neo4jDatabase(driver, database, owner);
    } catch (error) {
      throw neo4jRefusal(error);
    }
  }

  /** One transaction, which the driver tries again after a passing fault. So a statement must be safe to repeat. */
  async run(cypher: string, parameters?: object): Promise<Row[]> {
    const { database } = this;
    const { records } = await this.driver
      .executeQuery(cypher, parameters, { database })
      .catch((error) => Promise.reject(neo4jRefusal(error)));
    return records;
  }

  /** For more rows than memory should hold. */
  async *stream(cypher: string): AsyncGenerator<Row> {
    const session = this.driver.session({ database: this.database, fetchSize: 10_000 });
    try {
      yield* session.run(cypher);
    } catch (error) {
      throw neo4jRefusal(error);
    } finally {
      await session.close();
    }
  }

  close(): Promise<void> {
    return this.driver.close();
  }
}
