import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { onTestFinished } from 'vitest';

/** The protocol's own client. `call` gives a tool's result. */
export async function assistantAt(origin, headers) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', origin), { requestInit: { headers } }));
  onTestFinished(() => client.close());
  return {
    tools: async () => (await client.listTools()).tools,
    async call(name, input = {}) {
      const { content, isError } = await client.callTool({ name, arguments: input });
      return { ...JSON.parse(content[0].text), isError };
    },
  };
}
