import { Paper, Switch } from '@mantine/core';
import type { ReactElement } from 'react';
import type { MetaFunction } from 'react-router';
import { LIMITS } from '~/engine/model/limits';
import { allSettings } from '~/services/settings';
import type { PageHandle } from '../features/copilot/page-state';
import { ModelForm } from '../features/settings/model-form';
import { ProjectFolder } from '../features/settings/project-folder';
import { TenantForm } from '../features/settings/tenant-form';
import { VaultForm } from '../features/settings/vault-form';
import { WorkspaceForm } from '../features/settings/workspace-form';
import { pageLoader } from '../server/handlers.server';
import { send, useWork } from '../ui/commands';
import { pageTitle } from '../ui/format';
import { Page, Section } from '../ui/page';
import { usePageData } from '../ui/page-data';

export { ErrorPage as ErrorBoundary } from '../ui/error-page';

export const handle: PageHandle = { page: 'settings' };

export const meta: MetaFunction = () => pageTitle('Settings');

export const loader = pageLoader(allSettings);

export default function Settings(): ReactElement {
  const settings = usePageData<typeof loader>();
  const work = useWork();
  const { sharesSamples } = settings;
  return (
    <Page title="Settings">
      <Section title="Workspace">
        <WorkspaceForm />
      </Section>
      <Section title="Project folder">
        <ProjectFolder />
      </Section>
      <Section title="Language model">
        <ModelForm settings={settings} />
      </Section>
      <Section title="What a model may see">
        <Paper p="md">
          <Switch
            label="Send sample values"
            description={`At most ${LIMITS.samples} values a column, each cut at ${LIMITS.sampleLength} characters. When this is off, a model or an outside assistant sees only your messages, names, types and counts.`}
            checked={sharesSamples}
            onChange={() => work.run(() => send('setSharesSamples', { sharesSamples: !sharesSamples }))}
          />
        </Paper>
      </Section>
      <Section title="Shared files">
        <TenantForm key={settings.tenantCode} saved={settings.tenantCode} />
      </Section>
      <Section title="Data Vault">
        <VaultForm key={JSON.stringify(settings.vault)} saved={settings.vault} />
      </Section>
    </Page>
  );
}
