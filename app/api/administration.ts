import { z } from 'zod';
import { BEYOND_ERASURE } from '~/engine/model/erasure';
import { nameSchema } from '~/engine/model/names';
import { roleSchema } from '~/engine/model/role-schema';
import { vaultSettingsSchema } from '~/engine/model/vault';
import { emailSchema } from '~/services/access/account-form';
import { auditRequestSchema, listAudit } from '~/services/access/audit-trail';
import { invite, listInvitations, withdrawInvitation } from '~/services/access/invitations';
import { listMembers, removeMember, setRole } from '~/services/access/members';
import { changePassword, passwordChangeSchema, resetPassword } from '~/services/access/passwords';
import { createToken, listTokens, newTokenSchema, revokeToken } from '~/services/access/tokens';
import {
  createWorkspace,
  deleteWorkspace,
  listWorkspaces,
  renameWorkspace,
  switchWorkspace,
  workspaceNameSchema,
} from '~/services/access/workspaces';
import { modelFormSchema, removeModel, saveModel, setSharesSamples } from '~/services/copilot/model-settings';
import { testConnection } from '~/services/copilot/test-connection';
import { erasureSchema, listErasures, previewErasure, startErasure } from '~/services/erasure/erasures';
import { exportProject } from '~/services/project/export-project';
import { importProject } from '~/services/project/import-project';
import { allSettings, setTenantCode, setVaultSettings } from '~/services/settings';
import type { Download, Need } from './operation';
import { bodyOf, GIVES_ID, nothing, one, operation, paged, paging } from './operation';

const ADMIN: Need[] = ['admin'];
const GIVES_TOKEN = { gives: 'token' };

export const ADMINISTRATION = {
  me: operation(
    'GET /me',
    'Who is calling, in which workspace, with which grants',
    [],
    nothing,
    async ({ actor }) => actor,
  ),
  changePassword: operation(
    'PUT /me/password',
    'Change your password, and end your other sessions',
    ['person'],
    passwordChangeSchema,
    (scope, input, { headers }) => changePassword(scope, input, headers),
  ),
  listTokens: operation(
    'GET /tokens',
    'List your tokens, or as an administrator everyone’s',
    ['person'],
    paging,
    paged(listTokens),
  ),
  createToken: operation('POST /tokens', 'Create a token', ['person'], newTokenSchema, createToken, GIVES_TOKEN),
  revokeToken: operation('DELETE /tokens/{id}', 'Revoke a token', ['person'], one, (scope, { id }) =>
    revokeToken(scope, id),
  ),

  listWorkspaces: operation('GET /workspaces', 'List your workspaces', [], paging, paged(listWorkspaces)),
  createWorkspace: operation(
    'POST /workspaces',
    'Create a workspace',
    ['admin', 'person'],
    workspaceNameSchema,
    (scope, { name }) => createWorkspace(scope, name),
    GIVES_ID,
  ),
  switchWorkspace: operation(
    'POST /workspaces/{id}/open',
    'Make it the one that the console opens in',
    ['person'],
    one,
    (scope, { id }) => switchWorkspace(scope, id),
  ),
  renameWorkspace: operation(
    'PUT /workspace/name',
    'Rename this workspace',
    ADMIN,
    workspaceNameSchema,
    (scope, { name }) => renameWorkspace(scope, name),
  ),
  deleteWorkspace: operation(
    'DELETE /workspace',
    'Delete this workspace and all in it. Give its name to confirm',
    ['admin', 'person'],
    workspaceNameSchema,
    (scope, { name }) => deleteWorkspace(scope, name),
  ),

  listMembers: operation('GET /members', 'List the members', ADMIN, paging, paged(listMembers)),
  setRole: operation(
    'PUT /members/{id}',
    'Change a member’s access',
    ADMIN,
    roleSchema.extend(one.shape),
    (scope, { id, ...role }) => setRole(scope, id, role),
  ),
  removeMember: operation('DELETE /members/{id}', 'Remove a member', ADMIN, one, (scope, { id }) =>
    removeMember(scope, id),
  ),
  resetPassword: operation(
    'POST /members/{id}/password-reset',
    'Make a link, /reset/TOKEN, with which a member chooses a new password',
    ['admin', 'person'],
    one,
    (scope, { id }) => resetPassword(scope, id),
    GIVES_TOKEN,
  ),
  listInvitations: operation('GET /invitations', 'List the open invitations', ADMIN, paging, paged(listInvitations)),
  invite: operation(
    'POST /invitations',
    'Make a link, /join/TOKEN, that invites someone',
    ['admin', 'person'],
    roleSchema.extend({ email: emailSchema }),
    (scope, { email, ...role }) => invite(scope, email, role),
    GIVES_TOKEN,
  ),
  withdrawInvitation: operation('DELETE /invitations/{id}', 'Withdraw an invitation', ADMIN, one, (scope, { id }) =>
    withdrawInvitation(scope, id),
  ),
  listAudit: operation('GET /audit', 'Who did what, newest first', ADMIN, auditRequestSchema, listAudit),

  getSettings: operation('GET /settings', 'The workspace’s settings', ADMIN, nothing, allSettings),
  setTenantCode: operation(
    'PUT /settings/tenant',
    'Set the tenant code',
    ADMIN,
    z.object({ tenantCode: nameSchema }),
    (scope, { tenantCode }) => setTenantCode(scope, tenantCode),
  ),
  setVaultSettings: operation(
    'PUT /settings/vault',
    'Set how the vault hashes',
    ADMIN,
    vaultSettingsSchema,
    setVaultSettings,
  ),
  setSharesSamples: operation(
    'PUT /settings/samples',
    'Set whether models and outside assistants get sample values',
    ADMIN,
    z.object({ sharesSamples: z.boolean() }),
    (scope, { sharesSamples }) => setSharesSamples(scope, sharesSamples),
  ),
  saveModel: operation('PUT /settings/model', 'Choose the copilot’s language model', ADMIN, modelFormSchema, saveModel),
  removeModel: operation(
    'DELETE /settings/model',
    'Forget the workspace’s language model',
    ADMIN,
    nothing,
    removeModel,
  ),
  testConnection: operation(
    'POST /settings/model/test',
    'List the models that a server has',
    ADMIN,
    modelFormSchema,
    testConnection,
  ),

  exportProject: operation(
    'GET /project',
    'The workspace as a zipped project folder. With data, it needs read access to data too',
    ['ontology:read', 'sources:read'],
    z.object({ withData: z.boolean().default(false) }),
    async (scope, { withData }): Promise<Download> => ({
      name: 'project.zip',
      body: await exportProject(scope, withData),
    }),
    { sends: 'application/zip' },
  ),
  importProject: operation(
    'POST /project',
    'Compare a zipped project folder with the workspace, or with the digest of that apply it',
    ADMIN,
    z.object({ digest: z.string().optional() }),
    (scope, { digest }, request) => importProject(scope, bodyOf(request), digest),
    { takes: 'application/zip' },
  ),

  listErasures: operation('GET /erasures', 'List the erasures, newest first', ADMIN, paging, (scope, { page }) =>
    listErasures(scope, page),
  ),
  previewErasure: operation(
    'POST /erasures/preview',
    'What erasing a subject or a batch would take',
    ADMIN,
    erasureSchema.pick({ target: true }),
    (scope, { target }) => previewErasure(scope, target),
  ),
  startErasure: operation(
    'POST /erasures',
    `Erase a subject or a batch, for good. ${BEYOND_ERASURE}`,
    ADMIN,
    erasureSchema,
    startErasure,
    GIVES_ID,
  ),
};
