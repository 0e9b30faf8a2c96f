// Drives `jev mcp` with the official SDK, drops the connection in mid-task, and finishes over a new one.
import assert from 'node:assert/strict';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const [program, url] = process.argv.slice(2);

async function connect() {
  const client = new Client({ name: 'reconnect', version: '1' });
  const transport = new StdioClientTransport({ command: program, args: ['mcp'], env: process.env });
  await client.connect(transport);
  const call = async (name, args) => {
    const result = await client.callTool({ name, arguments: { sessionId: 'sdk', ...args } });
    assert.ok(!result.isError, result.content[0].text);
    return result.structuredContent;
  };
  return { client, transport, call };
}

const first = await connect();
const { tools } = await first.client.listTools();
assert.equal(tools.find(({ name }) => name === 'jev_confirm').annotations.destructiveHint, true);
assert.match(first.client.getInstructions(), /needs_confirmation/);

let task = await first.call('jev_run', {
  url,
  browser: 'isolated',
  headless: true,
  waitMs: 0,
  steps: [
    { op: 'fill', target: { name: 'Name' }, text: 'typed before the drop' },
    { op: 'click', target: { name: 'Start' } },
    { op: 'click', target: { name: 'Go on' } },
    { op: 'fill', target: { name: 'Name' }, value: 'given later' },
  ],
  checks: [{ kind: 'text_contains', value: 'Finished' }],
});
const { id } = task;
while (task.steps === 0 && task.status === 'running') task = await first.call('jev_wait', { id, timeoutMs: 20 });
const [tab] = (await first.call('jev_task', { id })).browserContext.tabs;
process.kill(first.transport.pid, 'SIGKILL');

const second = await connect();
assert.equal((await second.call('jev_status', {})).currentTaskId, id);
assert.equal((await second.call('jev_wait', { id })).reason, 'needs_value');
task = await second.call('jev_resume', { id, patch: { values: [{ label: 'given later', text: 'x' }] } });
assert.equal(task.status, 'completed', task.message);
assert.equal((await second.call('jev_task', { id })).browserContext.tabs[0].id, tab.id);
await second.client.close();
