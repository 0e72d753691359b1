import type { ReactElement } from 'react';
import type { ActionFunctionArgs, LoaderFunctionArgs, MetaFunction } from 'react-router';
import { quoted } from '~/engine/model/wording';
import type { InvitationView } from '~/services/access/invitations';
import { acceptInvitation, viewInvitation } from '~/services/access/invitations';
import { AccountPage, CurrentPassword, NewAccountFields } from '../features/account/account-page';
import { readForm, signingIn } from '../server/account-forms.server';
import { answering } from '../server/handlers.server';
import { VISIT } from '../server/visit.server';
import { pageTitle } from '../ui/format';
import { usePageData } from '../ui/page-data';
export const meta: MetaFunction = () => pageTitle('Join');

export const loader = ({
  params: { token = '' },
  context,
}: LoaderFunctionArgs): Promise<InvitationView & { token: string; provider?: string }> =>
  answering(async () => {
    const { runtime } = context.get(VISIT);
    return { ...(await viewInvitation(runtime, token)), token, provider: runtime.oidc?.name };
  });

export const action = ({ request, params, context }: ActionFunctionArgs): Promise<Response> =>
  signingIn('/', context, async (runtime) =>
    acceptInvitation(runtime, params.token ?? '', { password: '', ...(await readForm(request)) }),
  );

export default function Join(): ReactElement {
  const { email, workspace, hasAccount, token, provider } = usePageData<typeof loader>();
  return (
    <AccountPage
      title="You are invited"
      hint={`${hasAccount ? `Sign in as ${email}` : 'Choose a password'} to join ${quoted(workspace)}.`}
      action={hasAccount ? 'Join' : 'Create account'}
      provider={provider ? { name: provider, query: { invitation: token } } : undefined}
    >
      {hasAccount ? <CurrentPassword /> : <NewAccountFields email={email} />}
    </AccountPage>
  );
}
