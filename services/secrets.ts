import { createHash, randomBytes } from 'node:crypto';
import { symmetricDecrypt, symmetricEncrypt } from 'better-auth/crypto';
import { isSameRecipient, type Recipient } from '../engine/model/connection';
import { Refusal } from '../engine/model/refusal';

/** What to store: the secret that was typed, or else the stored one, which is never sent to a new recipient. */
export async function secretToStore(
  key: string,
  typed: string,
  recipient: Recipient,
  stored?: { secret: string | null; recipient: Recipient },
): Promise<string | null> {
  if (typed) return symmetricEncrypt({ key, data: typed });
  if (!stored?.secret) return null;
  if (isSameRecipient(stored.recipient, recipient)) return stored.secret;
  throw new Refusal('Enter the token or password again, since it would now be sent somewhere else, or in another way.');
}

/** `''` where none is stored. */
export const readSecret = async (key: string, data: string | null): Promise<string> =>
  data
    ? symmetricDecrypt({ key, data }).catch(() => {
        throw new Refusal(
          'The stored key or password was encrypted with another secret than this server has. Enter it again.',
        );
      })
    : '';

export const newToken = (): string => randomBytes(24).toString('base64url');

/** Only this is stored of a token. */
export const hashToken = (token: string): string => createHash('sha256').update(token).digest('hex');
