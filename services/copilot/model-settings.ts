import { symmetricEncrypt } from 'better-auth/crypto';
import { z } from 'zod';
import { hostOf, type ModelSettings } from '../../copilot/brain';
import { Refusal } from '../../engine/model/refusal';
import type { Workspace } from '../../prisma/generated/client';
import { requireAdmin, type Scope } from '../access/scope';
import { updateWorkspace } from '../access/workspaces';
import { readSecret } from '../secrets';

const isPlainAddress = (text: string): boolean => {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url !== undefined && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.search;
};

export const modelFormSchema = z.object({
  /** Empty for OpenAI's own service. */
  baseUrl: z
    .string()
    .trim()
    .max(500)
    .refine((text) => !text || isPlainAddress(text), 'Give an http or https address, with no key or password in it.'),
  /** Empty to keep the stored one. */
  apiKey: z
    .string()
    .trim()
    .max(2_000)
    .regex(/^[!-~]*$/, 'A key has no spaces or accents.'),
  model: z.string().trim().max(200),
});

export type ModelForm = z.infer<typeof modelFormSchema>;

/** All that the browser learns about the brain. */
export interface BrainInfo {
  /** Absent for the built-in assistant. */
  model?: { name: string; host: string };
  sharesSamples: boolean;
}

export interface SettingsView extends BrainInfo {
  stored?: { model: string; baseUrl: string; hasKey: boolean };
}

const workspaceOf = ({ db, actor }: Scope): Promise<Workspace> =>
  db.workspace.findUniqueOrThrow({ where: { id: actor.workspaceId } });

async function storedModel(
  { secret }: Scope,
  { modelName, modelBaseUrl, modelKey }: Workspace,
): Promise<ModelSettings | undefined> {
  if (!modelName) return undefined;
  return {
    model: modelName,
    baseUrl: modelBaseUrl ?? undefined,
    apiKey: (await readSecret(secret, modelKey)) || undefined,
  };
}

/** The workspace's own model, else the server's. Undefined for the built-in assistant. */
export const modelFor = async (scope: Scope): Promise<ModelSettings | undefined> =>
  (await storedModel(scope, await workspaceOf(scope))) ?? scope.defaultModel;

export async function brainInfo(scope: Scope): Promise<BrainInfo> {
  const workspace = await workspaceOf(scope);
  const settings = (await storedModel(scope, { ...workspace, modelKey: null })) ?? scope.defaultModel;
  return {
    model: settings && { name: settings.model, host: hostOf(settings) },
    sharesSamples: workspace.sharesSamples,
  };
}

export async function getSettings(scope: Scope): Promise<SettingsView> {
  requireAdmin(scope);
  const { modelName, modelBaseUrl, modelKey } = await workspaceOf(scope);
  return {
    ...(await brainInfo(scope)),
    stored: modelName ? { model: modelName, baseUrl: modelBaseUrl ?? '', hasKey: modelKey !== null } : undefined,
  };
}

/** A stored key is only ever sent to the address that it was stored for. */
export async function settingsFromForm(scope: Scope, form: ModelForm): Promise<ModelSettings> {
  requireAdmin(scope);
  const baseUrl = form.baseUrl.replace(/\/+$/, '') || undefined;
  const stored = form.apiKey ? undefined : await storedModel(scope, await workspaceOf(scope));
  const apiKey = form.apiKey || (stored?.baseUrl === baseUrl ? stored?.apiKey : undefined);
  if (!baseUrl && !apiKey) throw new Refusal('OpenAI needs a key. For another server, give its address.');
  return { model: form.model, baseUrl, apiKey };
}

export async function saveModel(scope: Scope, form: ModelForm): Promise<void> {
  const { model, baseUrl, apiKey } = await settingsFromForm(scope, form);
  if (!model) throw new Refusal('Name a model. Test connection lists those that the server has.');
  const modelKey = apiKey ? await symmetricEncrypt({ key: scope.secret, data: apiKey }) : null;
  await updateWorkspace(scope, 'settings.model', model, { modelName: model, modelBaseUrl: baseUrl ?? null, modelKey });
}

export const removeModel = (scope: Scope): Promise<void> =>
  updateWorkspace(scope, 'settings.model', 'none', { modelName: null, modelBaseUrl: null, modelKey: null });

export const setSharesSamples = (scope: Scope, sharesSamples: boolean): Promise<void> =>
  updateWorkspace(scope, 'settings.samples', sharesSamples ? 'shared' : 'none', { sharesSamples });
