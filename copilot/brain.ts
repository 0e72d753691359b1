import type { LanguageModel } from 'ai';

export interface ModelSettings {
  model: string;
  apiKey?: string;
  /** Absent for OpenAI's own service. */
  baseUrl?: string;
}

export const OPENAI_URL = 'https://api.openai.com/v1';
const DEFAULT_MODEL = 'gpt-4.1-mini';

/** Undefined when no language model is configured. */
export function modelFromEnvironment(env: Record<string, string | undefined>): ModelSettings | undefined {
  const [apiKey, baseUrl] = [env.OPENAI_API_KEY || undefined, env.OPENAI_BASE_URL || undefined];
  return apiKey || baseUrl ? { apiKey, baseUrl, model: env.COPILOT_MODEL || DEFAULT_MODEL } : undefined;
}

/** Where prompts and samples go. */
export const hostOf = ({ baseUrl = OPENAI_URL }: ModelSettings): string =>
  URL.parse(baseUrl)?.host ?? 'an invalid address';

export async function languageModel({ model, apiKey, baseUrl }: ModelSettings): Promise<LanguageModel> {
  // OpenAI's reasoning models refuse max_tokens, which only its own client knows to replace.
  if (!baseUrl || baseUrl.replace(/\/$/, '') === OPENAI_URL) {
    const { createOpenAI } = await import('@ai-sdk/openai');
    return createOpenAI({ apiKey, baseURL: OPENAI_URL }).chat(model);
  }
  // Most self-hosted servers speak only chat completions.
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  return createOpenAICompatible({ name: 'custom', apiKey, baseURL: baseUrl })(model);
}
