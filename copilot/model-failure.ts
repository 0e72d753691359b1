import { APICallError, type FinishReason, RetryError } from 'ai';

const BROKE_OFF = 'The model’s answer broke off. Try again.';

/** A stream that ends for one of these reasons has no error, and yet is not whole. */
export const UNFINISHED: Partial<Record<FinishReason, string>> = {
  error: BROKE_OFF,
  length: 'The model’s answer was cut short at its length limit. Ask for less at once, or start a new conversation.',
  'content-filter': 'The content filter of the model’s server stopped the answer. Put it another way.',
};

/** A plain sentence for a failed turn. It never quotes the server, whose errors can echo the key. */
export function describeFailure(failure: unknown): string {
  const error = RetryError.isInstance(failure) ? failure.lastError : failure;
  if (error instanceof Error && error.name === 'TimeoutError') return 'The model took too long to answer. Try again.';
  if (!APICallError.isInstance(error) || error.statusCode === 200) return BROKE_OFF;
  return describeStatus(error.statusCode);
}

/** `status` is undefined when there was no answer at all. */
export function describeStatus(status: number | undefined): string {
  if (status === undefined) return 'The model’s server cannot be reached. Check its address in Settings.';
  if (status === 401 || status === 403) return 'The model’s server refused the key. Check it in Settings.';
  if (status === 404) return 'The model’s server does not know that model or address. Check them in Settings.';
  if (status === 429)
    return 'The model’s server says that its rate limit or quota is reached. Wait a moment and try again.';
  if (status < 500)
    return `The model’s server refused the request (status ${status}). The model may lack tool calling, or the conversation may be too long for it.`;
  return `The model’s server failed (status ${status}). Try again.`;
}
