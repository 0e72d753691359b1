import type { LanguageModel } from 'ai';

export interface ModelSettings {
  model: string;
  apiKey?: string;
  /** Absent for OpenAI's own service. */
  baseUrl?: string;
}

export const OPENAI_URL = 'https://api.openai.com/v1';
const DEFAULT_MODEL = 'gpt-6-luna';

/** Undefined when no language model is configured. */
export function modelFromEnvironment(env: Record<string, string | undefined>): ModelSettings | undefined {
  const [apiKey, baseUrl] = [env.OPENAI_API_KEY || undefined, env.OPENAI_BASE_URL || undefined];
  return apiKey || baseUrl ? { apiKey, baseUrl, model: env.COPILOT_MODEL || DEFAULT_MODEL } : undefined;
}

/** Where prompts and samples go. */
export const hostOf = ({ baseUrl = OPENAI_URL }: ModelSettings): string =>
  URL.parse(baseUrl)?.host ?? 'an invalid address';

export async function languageModel({ model, apiKey, baseUrl }: ModelSettings): Promise<LanguageModel> {
  // OpenAI's newer models call tools only through its Responses API, which keeps each exchange unless told not to.
  if (!baseUrl || baseUrl.replace(/\/$/, '') === OPENAI_URL) {
    const { createOpenAI } = await import('@ai-sdk/openai');
    const { defaultSettingsMiddleware, wrapLanguageModel } = await import('ai');
    // It would note on every request which schema keywords OpenAI ignores. The tools check their own input.
    globalThis.AI_SDK_LOG_WARNINGS = false;
    return wrapLanguageModel({
      model: createOpenAI({ apiKey, baseURL: OPENAI_URL }).responses(model),
      middleware: defaultSettingsMiddleware({ settings: { providerOptions: { openai: { store: false } } } }),
    });
  }
  // Most self-hosted servers speak only chat completions.
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  return createOpenAICompatible({ name: 'custom', apiKey, baseURL: baseUrl })(model);
}
