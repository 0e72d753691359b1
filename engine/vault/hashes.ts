// Hash keys and hashdiffs, spelled as datavault4dbt spells them.
import type { VaultSettings } from '../model/vault';
import { digest, joinedWith, upperCase } from '../sql/dialect';
import { literal, type Sql, sql } from '../sql/sql';
import { QUOTE_ESCAPES, replacedInTurn } from '../sql/write-value';

export const DELIMITER = literal('||');

/** The values as the one text that is hashed. It is never NULL, and differs for different values. */
export const spelledOut = (values: readonly Sql[]): Sql =>
  joinedWith(
    DELIMITER,
    values.map((value) => sql`coalesce('"' || ${replacedInTurn(value, QUOTE_ESCAPES)} || '"', '^^')`),
  );

export interface Hashing {
  hash(text: Sql): Sql;
  /** Keys that are equal after this are one key. */
  fold(key: Sql): Sql;
  keyText(key: readonly Sql[]): Sql;
  unknownKey: string;
  errorKey: string;
}

export function hashingFor({ hash = 'md5', upperCaseKeys }: VaultSettings = {}): Hashing {
  const digits = hash === 'md5' ? 32 : 64;
  const fold = (key: Sql): Sql => (upperCaseKeys ? upperCase(key) : key);
  return {
    hash: (text) => digest(hash, text),
    fold,
    keyText: (key) => spelledOut(key.map(fold)),
    unknownKey: '0'.repeat(digits),
    errorKey: 'f'.repeat(digits),
  };
}
