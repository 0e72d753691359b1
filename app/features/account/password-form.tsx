import { Button, Group, Paper, Stack } from '@mantine/core';
import type { ReactElement, SubmitEvent } from 'react';
import { notify, send, useWork } from '../../ui/commands';
import { Problem } from '../../ui/messages';
import { CurrentPassword, NewPassword } from './account-page';

export function PasswordForm(): ReactElement {
  const work = useWork({ inline: true, reloads: false });
  const change = (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const form = event.currentTarget;
    const typed = (name: string): string => `${new FormData(form).get(name)}`;
    work.run(async () => {
      await send('changePassword', { current: typed('current'), password: typed('password') });
      form.reset();
      notify('Your password is changed, and your other sessions are signed out.');
    });
  };
  return (
    <Paper p="md">
      <form method="post" onSubmit={change}>
        <Stack gap="sm">
          <Group align="flex-end">
            <CurrentPassword name="current" label="Current password" flex="1 1 200px" />
            <NewPassword label="New password" flex="1 1 200px" />
            <Button type="submit" variant="default" loading={work.isPending}>
              Change password
            </Button>
          </Group>
          <Problem message={work.problem?.message} />
        </Stack>
      </form>
    </Paper>
  );
}
