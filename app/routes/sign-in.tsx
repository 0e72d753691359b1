import { TextInput } from '@mantine/core';
import type { ActionFunctionArgs, LoaderFunctionArgs, MetaFunction } from '@remix-run/node';
import type { ReactElement } from 'react';
import { needsSetup } from '~/services/access/setup';
import { signIn } from '~/services/access/sign-in';
import { AccountPage, CurrentPassword } from '../features/account/account-page';
import { nextOf, readForm, signingIn } from '../server/account-forms.server';
import { pageTitle } from '../ui/format';
import { usePageData } from '../ui/page-data';

export const meta: MetaFunction = () => pageTitle('Sign in');

export const loader = async ({
  request,
  context: { runtime },
}: LoaderFunctionArgs): Promise<{ needsSetup: boolean; provider?: string; next: string }> => ({
  needsSetup: await needsSetup(runtime),
  provider: runtime.oidc?.name,
  next: nextOf(request),
});

export const action = ({ request, context }: ActionFunctionArgs): Promise<Response> =>
  signingIn(nextOf(request), context, async () => {
    const { email = '', password = '' } = await readForm(request);
    return signIn(context.runtime, { email: email.trim(), password });
  });

export default function SignIn(): ReactElement {
  const { needsSetup: isNew, provider, next } = usePageData<typeof loader>();
  return (
    <AccountPage
      title="Sign in"
      action="Sign in"
      provider={provider ? { name: provider, query: { next } } : undefined}
      hint={
        isNew ? 'There is no account yet. Open the one-time link that the server printed when it started.' : undefined
      }
    >
      <TextInput
        name="email"
        type="email"
        label="Email"
        autoComplete="username"
        required
        withAsterisk={false}
        autoFocus
      />
      <CurrentPassword />
    </AccountPage>
  );
}
