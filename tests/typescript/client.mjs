// Makes the calls given as JSON with the official TypeScript client, and prints what came back.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const { url, command, calls } = JSON.parse(process.argv[2]);
const client = new Client({ name: "check", version: "1" }, { capabilities: { elicitation: {} } });
const questions = [];
client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
  questions.push(params.message);
  return { action: "accept", content: { confirm: true } };
});
await client.connect(
  url
    ? new StreamableHTTPClientTransport(new URL(url))
    : new StdioClientTransport({ command: command[0], args: command.slice(1), env: process.env }),
);
// Listing the tools makes the client check every reply against its schema.
const { tools } = await client.listTools();
const replies = [];
for (const [name, given] of calls) replies.push(await client.callTool({ name, arguments: given }));
await client.close();
console.log(JSON.stringify({ tools: tools.map((one) => one.name), replies, questions }));
