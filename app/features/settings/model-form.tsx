import { Autocomplete, Button, Group, Paper, PasswordInput, Stack, Text, TextInput } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { notify, send, useWork } from '~/app/ui/commands';
import { Problem } from '~/app/ui/messages';
import { counted } from '~/engine/model/wording';
import type { ModelForm as Fields, SettingsView } from '~/services/copilot/model-settings';

const BLANK: Fields = { baseUrl: '', apiKey: '', model: '' };

function describe({ model, stored }: SettingsView): string {
  if (!model)
    return 'The copilot is the built-in assistant, which needs no model and sends nothing anywhere. A language model understands more ways of asking.';
  return `The copilot uses ${model.name} at ${model.host}${stored ? '' : ', as the server’s environment says. A model saved here takes its place'}.`;
}

export function ModelForm({ settings }: { settings: SettingsView }): ReactElement {
  const { stored } = settings;
  const work = useWork({ inline: true });
  const [fields, setFields] = useState<Fields>({
    ...BLANK,
    baseUrl: stored?.baseUrl ?? '',
    model: stored?.model ?? '',
  });
  const [models, setModels] = useState<string[]>();
  const set = (change: Partial<Fields>): void => setFields({ ...fields, ...change });
  const keepsKey = stored?.hasKey && stored.baseUrl === fields.baseUrl;

  const test = (): unknown =>
    work.run(async () => {
      setModels(undefined);
      setModels(await send('testConnection', fields));
    });
  const save = (): unknown =>
    work.run(async () => {
      await send('saveModel', fields);
      set({ apiKey: '' });
      notify(`The copilot now uses ${fields.model}.`);
    });
  const remove = (): unknown => work.run(() => send('removeModel', {}).then(() => setFields(BLANK)));
  return (
    <Paper p="md">
      <Stack gap="sm" maw={560}>
        <Text>{describe(settings)}</Text>
        <TextInput
          label="Server address"
          description="Any server that speaks OpenAI’s protocol and can call tools. Leave it empty for OpenAI."
          placeholder="http://127.0.0.1:8080/v1"
          value={fields.baseUrl}
          onChange={({ target }) => set({ baseUrl: target.value })}
        />
        <PasswordInput
          label="API key"
          description="Stored encrypted, and never shown again."
          placeholder={keepsKey ? 'A key is stored. Leave this empty to keep it.' : ''}
          autoComplete="new-password"
          value={fields.apiKey}
          onChange={({ target }) => set({ apiKey: target.value })}
        />
        <Autocomplete
          label="Model"
          description="Test the connection to list the server’s models."
          data={models}
          value={fields.model}
          onChange={(model) => set({ model })}
        />
        {models && (
          <Text c="var(--mantine-color-green-light-color)" role="status">
            Connected. The server has {counted(models.length, 'model')}.
          </Text>
        )}
        <Problem message={work.problem?.message} />
        <Group gap="xs">
          <Button disabled={work.isPending || !fields.model.trim()} onClick={save}>
            Save model
          </Button>
          <Button variant="default" loading={work.isPending} onClick={test}>
            Test connection
          </Button>
          {stored && (
            <Button variant="subtle" color="red" disabled={work.isPending} onClick={remove}>
              Remove model
            </Button>
          )}
        </Group>
      </Stack>
    </Paper>
  );
}
