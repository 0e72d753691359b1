import type { ReactElement } from 'react';
import type { ActionFunctionArgs, LoaderFunctionArgs, MetaFunction } from 'react-router';
import { readAccount } from '~/services/access/account-form';
import { createFirstAdmin, requireSetupToken } from '~/services/access/setup';
import { AccountPage, NewAccountFields } from '../features/account/account-page';
import { readForm, signingIn } from '../server/account-forms.server';
import { answering } from '../server/handlers.server';
import { VISIT } from '../server/visit.server';
import { pageTitle } from '../ui/format';

export const meta: MetaFunction = () => pageTitle('Set up');

export async function loader({ params, context }: LoaderFunctionArgs): Promise<null> {
  await answering(async () => requireSetupToken(context.get(VISIT).runtime, params.token ?? ''));
  return null;
}

export const action = ({ request, params, context }: ActionFunctionArgs): Promise<Response> =>
  signingIn('/', context, async (runtime) =>
    createFirstAdmin(runtime, params.token ?? '', readAccount(await readForm(request))),
  );

export default function Setup(): ReactElement {
  return (
    <AccountPage
      title="Create the first administrator"
      hint="This link works once. You can invite others afterwards."
      action="Create account"
    >
      <NewAccountFields />
    </AccountPage>
  );
}
