import { own } from '~/engine/model/collections';
import { parseOrRefuse } from '~/engine/model/document';
import { orMissing } from '~/services/access/scope';
import { COMMANDS, type Command } from '../server/commands.server';
import { endpoint, readJson } from '../server/handlers.server';

export const action = endpoint(async (scope, { request, params }) => {
  const command = orMissing(own<Command>(COMMANDS, params.name ?? ''), 'command');
  return Response.json({ result: await command.run(scope, parseOrRefuse(command.input, await readJson(request))) });
});
