import type { ActionFunctionArgs, LoaderFunctionArgs, MetaFunction } from '@remix-run/node';
import type { ReactElement } from 'react';
import { acceptInvitation, invitedEmail } from '~/services/access/invitations';
import { AccountPage, NewAccountFields } from '../features/account/account-page';
import { readNewAccount, signingIn } from '../server/account-forms.server';
import { answering } from '../server/handlers.server';
import { pageTitle } from '../ui/format';
import { usePageData } from '../ui/page-data';

export const meta: MetaFunction = () => pageTitle('Join');

export const loader = ({ params, context }: LoaderFunctionArgs): Promise<{ email: string }> =>
  answering(async () => ({ email: await invitedEmail(context.runtime, params.token ?? '') }));

export const action = ({ request, params, context }: ActionFunctionArgs): Promise<Response> =>
  signingIn('/', async () => acceptInvitation(context.runtime, params.token ?? '', await readNewAccount(request)));

export default function Join(): ReactElement {
  return (
    <AccountPage title="You are invited" hint="Choose a password to join the workspace." action="Create account">
      <NewAccountFields email={usePageData<typeof loader>().email} />
    </AccountPage>
  );
}
