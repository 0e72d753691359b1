import { TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import type { ActionFunctionArgs, LoaderFunctionArgs, MetaFunction } from 'react-router';
import { completeReset, emailToReset } from '~/services/access/passwords';
import { AccountPage, NewPassword } from '../features/account/account-page';
import { readForm, signingIn } from '../server/account-forms.server';
import { answering } from '../server/handlers.server';
import { VISIT } from '../server/visit.server';
import { pageTitle } from '../ui/format';
import { usePageData } from '../ui/page-data';
export const meta: MetaFunction = () => pageTitle('New password');

export const loader = ({ params, context }: LoaderFunctionArgs): Promise<{ email: string }> =>
  answering(async () => ({ email: await emailToReset(context.get(VISIT).runtime, params.token ?? '') }));

export const action = ({ request, params, context }: ActionFunctionArgs): Promise<Response> =>
  signingIn('/', context, async (runtime) =>
    completeReset(runtime, params.token ?? '', (await readForm(request)).password),
  );

export default function Reset(): ReactElement {
  return (
    <AccountPage title="Choose a new password" hint="You will be signed out everywhere else." action="Save password">
      <TextInput label="Email" autoComplete="username" readOnly value={usePageData<typeof loader>().email} />
      <NewPassword />
    </AccountPage>
  );
}
