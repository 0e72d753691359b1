import { OPENAI_URL } from '../../copilot/brain';
import { describeStatus } from '../../copilot/model-failure';
import { Refusal } from '../../engine/model/refusal';
import type { Scope } from '../access/scope';
import { type ModelForm, settingsFromForm } from './model-settings';

const TIMEOUT_MS = 15_000;
const MOST_MODELS = 500;

/** Asks the server for its models, which proves the address and the key. */
export async function testConnection(scope: Scope, form: ModelForm): Promise<string[]> {
  const { baseUrl = OPENAI_URL, apiKey } = await settingsFromForm(scope, form);
  const { default: OpenAI } = await import('openai');
  // Each option is given, because the client would otherwise take it from the environment, the server's own key included.
  const client = new OpenAI({
    baseURL: baseUrl,
    apiKey: apiKey ?? 'none',
    defaultHeaders: apiKey ? undefined : { Authorization: null },
    organization: null,
    project: null,
    timeout: TIMEOUT_MS,
    maxRetries: 0,
    logLevel: 'off',
  });
  const { data } = await client.models.list().catch((error) => {
    throw new Refusal(describeStatus(error instanceof OpenAI.APIError ? error.status : undefined));
  });
  const names = Array.isArray(data) ? data.map(({ id }) => id).filter((id) => typeof id === 'string') : [];
  if (names.length === 0)
    throw new Refusal('The server answered, but listed no models. Its address usually ends in /v1.');
  return names.sort().slice(0, MOST_MODELS);
}
